package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/built"
	"k8s-lab.local/awslab/internal/versions"
)

const stores = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: stores.example.org}
spec:
  group: example.org
  names: {kind: Store, plural: stores}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                region: {type: string, default: eu-west-2}
            status: {type: object, properties: {arn: {type: string}}}
---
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
          - name: bucket
            base: {apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, spec: {forProvider: {forceDestroy: true}}}
            patches:
              - fromFieldPath: spec.region
                toFieldPath: spec.forProvider.region
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.arn}
          - name: role
            base: {apiVersion: iam.aws.m.upbound.io/v1beta1, kind: Role, spec: {forProvider: {}}}
            patches:
              - fromFieldPath: status.arn
                toFieldPath: spec.forProvider.assumeRolePolicy
                policy: {fromFieldPath: Required}
---
apiVersion: example.org/v1
kind: Store
metadata: {name: invoices}
spec: {}
`

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(stores) }

func ownPlatform(t *testing.T, c check.Checker) check.Checker {
	c.Config = testutil.Config(t, "lab", "services: [ec2, iam, kms, s3]", "functions: [function-patch-and-transform]")
	return c
}

// runner uses the real Crossplane and functions, if they are built.
func runner(t testing.TB) *pipeline.Runner {
	return built.Runner(t, versions.FunctionName, versions.PatchAndTransformName)
}

func TestFaultsOfDefinitionsAndCompositionsHaveTheirLine(t *testing.T) {
	withEachSchemas(t, faultsOfThePlatform)
}

func faultsOfThePlatform(t *testing.T, c check.Checker) {
	c = ownPlatform(t, c)
	for text, want := range map[string]string{
		edited("toFieldPath: spec.forProvider.region", "toFieldPath: spec.forProvider.regoin"):                  `:38: .*toFieldPath: Bucket has no field spec.forProvider.regoin; did you mean "region"`,
		edited("fromFieldPath: spec.region", "fromFieldPath: spec.regoin"):                                      `:37: .*Store has no field spec.regoin`,
		edited("status.atProvider.arn", "status.atProvider.arn.x"):                                              `:39: .*status.atProvider.arn is text`,
		edited("spec.forProvider.region", "metadata.labels.app.io/name"):                                        `:38: .*put a key that has dots in brackets`,
		edited("type: ToCompositeFieldPath", "type: ToComposite"):                                               `:39: .*is not a type of patch`,
		edited("forceDestroy", "forceDestory"):                                                                  `:35: .*base.spec.forProvider.forceDestory: unknown field`,
		edited("s3.aws.m.upbound.io/v1beta1", "s3.aws.upbound.io/v1beta2"):                                      `:35: .*a namespaced composite cannot compose that`,
		edited("patches:\n              - fromFieldPath: spec", "patchs:\n              - fromFieldPath: spec"): `:36: .*did you mean "patches"`,
		edited("mode: Pipeline", "mode: Resources"):                                                             ":26: .*`crossplane beta convert pipeline-composition",
		edited("  mode: Pipeline\n  pipeline:", "  resources:"):                                                 ":26: spec.resources: .*convert pipeline-composition",
		edited("{apiVersion: example.org/v1,", "{apiVersion: example.org/v2,"):                                  `:25: .*write example.org/v1`,
		edited("name: stores.example.org", "name: stores"):                                                      `:3: metadata.name: .*write stores.example.org`,
		edited("referenceable: true", "referenceable: false"):                                                   `:7: .*mark exactly one`,
		edited("{type: string, default: eu-west-2}", "{type: strnig}"):                                          `:18: .*"strnig" is not valid`,
		edited("{type: string, default: eu-west-2}", "{type: string, default: 1}"):                              `:18: .*default`,
		edited("  group: example.org", "  group: example.org\n  claimNames: {kind: A, plural: as}"):             `:6: spec.claimNames: needs apiextensions.crossplane.io/v1`,
		edited("spec: {}\n", "spec: {regoin: x}\n"):                                                             `:50: spec.regoin: unknown field; did you mean "region"`,
	} {
		result := run(t, c, text)
		assert.Equal(t, 1, result.Failed, text)
		assert.Regexp(t, want, fmt.Sprint(result.Findings))
	}
	assert.Equal(t, check.Result{Passed: 3}, run(t, c, stores))
}

func TestOfTwoDefinitionsOfAKindTheClosestIsUsed(t *testing.T) {
	dir := t.TempDir()
	for folder, text := range map[string]string{"a": stores, "b": edited("spec.region", "spec.place", "region: {", "place: {")} {
		require.NoError(t, os.Mkdir(filepath.Join(dir, folder), 0o700))
		for i, document := range strings.Split(text, "---\n") {
			require.NoError(t, os.WriteFile(filepath.Join(dir, folder, fmt.Sprint(i, ".yaml")), []byte(document), 0o600))
		}
	}
	result := run(t, ownPlatform(t, checker(t)), "", dir)
	assert.Equal(t, 6, result.Passed)
	require.Len(t, result.Findings, 1)
	assert.Contains(t, result.Findings[0].Message, "defines Store too")
}

func TestWhatACompositeComposesIsRenderedAndChecked(t *testing.T) { withEachSchemas(t, composedParts) }

func composedParts(t *testing.T, c check.Checker) {
	c = ownPlatform(t, c)
	c.Runner = runner(t)
	renderAll := func(text string) ([]render.Tree, check.Result) {
		in, err := input.Read([]string{"-"}, input.Options{Stdin: strings.NewReader(text)})
		require.NoError(t, err)
		all, result, err := c.Render(t.Context(), in)
		require.NoError(t, err)
		return all, result
	}
	all, result := renderAll(stores)
	require.Equal(t, check.Result{Passed: 3, Resources: 2}, result)
	require.Len(t, all[2].Objects(), 2, "the role follows once the bucket has an ARN")
	assert.Contains(t, fmt.Sprint(all[2].Objects()[0]), "region:eu-west-2")
	assert.Contains(t, fmt.Sprint(all[2].Objects()[1]), "assumeRolePolicy:"+managed.Unknown)

	templated := func(template string) string {
		head, _, _ := strings.Cut(stores, "      functionRef")
		return head + "      functionRef: {name: function-go-templating}\n      input: {apiVersion: gotemplating.fn.crossplane.io/v1beta1, " +
			"kind: GoTemplate, source: Inline, inline: {template: '" + template + "'}}\n" +
			"    - {step: ready, functionRef: {name: function-patch-and-transform}, input: {apiVersion: pt.fn.crossplane.io/v1beta1, " +
			"kind: Resources, resources: [], environment: {patches: [{fromFieldPath: metadata.name, toFieldPath: name}]}}}\n" + stores[strings.LastIndex(stores, "---"):]
	}
	const part = `{apiVersion: %s, kind: %s, metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: a}}, spec: %s}`
	wantFindings(t, c, map[string]string{
		edited("spec: {}\n", "spec: {region: mars}\n"):                                             `:50: spec: renders to Bucket "bucket", whose spec.forProvider.region: "mars" is not an AWS region`,
		templated(`{{ fail "no way" }}`):                                                           `fails in step "one" .*: no way`,
		templated(fmt.Sprintf(part, "s3.aws.m.upbound.io/v1beta1", "Bucket", "{forProvider: {}}")): "whose spec.forProvider.region: is missing",
		templated(fmt.Sprintf(part, "example.org/v1", "Store", "{}")):                              "compose its own kind",
	})

	const observed = `{{ if .observed.resources }}{{ $a := .observed.resources.a.resource }}%s{{ end }}`
	bucket := func(fields string) string {
		return fmt.Sprintf(part, "s3.aws.m.upbound.io/v1beta1", "Bucket", "{forProvider: {region: eu-west-1, "+fields+"}}")
	}
	wantFindings(t, c, map[string]string{
		templated(bucket(fmt.Sprintf(observed, "tgas: {{ $a.status.atProvider.id }}"))): "tgas: unknown field",
		templated(fmt.Sprintf(part, "s3.aws.m.upbound.io/v1beta1", "BucketNotification",
			"{forProvider: {region: eu-west-1, bucket: abc, queue: [{queueArnRef: {name: q, policy: {resolution: Optional}}}]}}")): "warning: .*is inside a list",
		edited("status.atProvider.arn", "'status.atProvider.tags.owner'"):              "",
		stores[:strings.LastIndex(stores, "---")]:                                      "warning: .*templates and transforms are not checked",
		stores + "---\n{apiVersion: example.org/v1, kind: Stoer, metadata: {name: a}}": `warning: .*did you mean "Store"`,
	})
	assert.Equal(t, 1, run(t, c, templated(bucket(fmt.Sprintf(observed, `{{ fail "later" }}`)))).Unchecked)

	kcl := edited("function-patch-and-transform", "function-kcl")
	_, result = renderAll(kcl)
	assert.Equal(t, 1, result.Failed)
	assert.Contains(t, fmt.Sprint(result.Findings), "what package function-kcl is")
	assert.Equal(t, 1, run(t, c, kcl).Failed, "it does not pass")
	assert.Equal(t, check.Result{Passed: 3, Resources: 5}, run(t, c, "", filepath.Join(testutil.Root(), "examples", "own-platform")))
}
