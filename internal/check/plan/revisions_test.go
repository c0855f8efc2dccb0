package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/built"
	"k8s-lab.local/awslab/internal/versions"
)

const storeDefinition = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: stores.example.org}
spec:
  group: example.org
  names: {kind: Store, plural: stores}
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}]
`

// storeComposition composes one part of a <service>/<Kind>.
func storeComposition(part string) string {
	service, kind, _ := strings.Cut(part, "/")
	return `---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: stores}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Store}
  mode: Pipeline
  pipeline:
    - step: one
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: ` + service + `
            base: {apiVersion: ` + service + `.aws.m.upbound.io/v1beta1, kind: ` + kind + `, spec: {forProvider: {region: us-east-1}}}
`
}

func store(crossplane string) string {
	return "---\napiVersion: example.org/v1\nkind: Store\nmetadata: {name: a, uid: store}\nspec: {crossplane: {" + crossplane + "}}\n"
}

func TestAManualCompositeStaysOnItsRevision(t *testing.T) {
	runner := built.Runner(t, versions.PatchAndTransformName)
	cfg := testutil.Config(t, "lab", "functions: [function-patch-and-transform]")
	compare := func(before, after string) *plan.Plan {
		base, _ := read(t, check.Checker{Config: cfg, Options: render.Options{Runner: runner}}, storeDefinition+before)
		head, result := read(t, check.Checker{Config: cfg, Options: render.Options{Runner: runner, Pinned: base.Pinned}}, storeDefinition+after)
		require.Zero(t, result.Failed, result.Findings)
		return plan.Compare(base, head)
	}
	const manual = "compositionUpdatePolicy: Manual"
	bucket, topic := storeComposition("s3/Bucket"), storeComposition("sns/Topic")

	p := compare(bucket+store(manual), topic+store(manual))
	assert.Empty(t, p.Changes)
	assert.Regexp(t, "stays on its revision", p.Warnings)
	assert.Equal(t, "delete Bucket, create Topic", actions(compare(bucket+store(manual), topic+store(""))))
	assert.Regexp(t, "only the cluster has that revision", compare(topic+store(manual), topic+store("")).Unknown)

	revision := func(name, composition string) string {
		return strings.NewReplacer("kind: Composition", "kind: CompositionRevision",
			"{name: stores}", "{name: "+name+", labels: {crossplane.io/composition-name: stores}}").Replace(composition)
	}
	on := func(name string) string { return store(manual + ", compositionRevisionRef: {name: " + name + "}") }
	cluster := clusterOf(t, revision("one", bucket)+revision("two", topic)+on("one")+
		mr("s3/Bucket", "a-1", "", "", "ownerReferences: [{uid: store, controller: true}], "+
			"annotations: {crossplane.io/composition-resource-name: s3, crossplane.io/external-name: a-1}")+
		"status: {atProvider: {id: a-1}}\n")
	for composite, want := range map[string]string{store(manual): "", on("two"): "delete Bucket, create Topic"} {
		checker := check.Checker{Config: cfg, Options: render.Options{Runner: runner, Pinned: cluster.Pinned}}
		head, result := read(t, checker, storeDefinition+topic+composite)
		require.Zero(t, result.Failed, result.Findings)
		base, _ := cluster.Side(head, plan.Scope{})
		assert.Equal(t, want, actions(plan.Compare(base, head)))
	}
}
