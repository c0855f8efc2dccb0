package compose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

func workload(namespace, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: %s, namespace: %s}, spec: {%s}}\n", name, namespace, spec)
}

func TestAUserGetsOnlyWhatItAsksForAndItsOwnerGrants(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, "teams: {a: {namespaces: [shop], allowedEngines: [s3]}, b: {namespaces: [bi]}}")
	context := map[string]string{"aws:SecureTransport": "true", "s3:ResourceAccount": "012345678901"}
	for _, c := range []struct {
		namespace, use, grants string
		read, write, ready     bool
	}{
		{"shop", "", "{workload: reports}", true, false, true},
		{"shop", "", "{workload: reports, access: readwrite}", true, false, true},
		{"shop", "access: readwrite", "{workload: reports, access: readwrite}, {workload: reports}", true, true, true},
		{"shop", "access: readwrite", "{workload: reports}, {workload: reports, access: readwrite}", true, true, true},
		{"shop", "access: readwrite", "{workload: reports}, {workload: other, access: readwrite}", true, false, false},
		{"shop", "", "", false, false, false},
		{"shop", "", "{workload: other}", false, false, false},
		{"shop", "", "{workload: reports, namespace: bi}", false, false, false},
		{"bi", "namespace: shop", "{workload: reports, namespace: bi}", true, false, true},
		{"bi", "namespace: shop", "{workload: reports}", false, false, false},
		{"bi", "", "{workload: reports, namespace: bi}", false, false, false},
	} {
		text := workload(c.namespace, "reports", "uses: {my-files: {workload: orders, resource: uploads, "+c.use+"}}") +
			workload("shop", "orders", "resources: {private: {engine: s3}, uploads: {engine: s3, region: eu-west-1, grants: ["+c.grants+"]}}")
		all, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, text))
		require.NoError(t, err)
		require.Zero(t, result.Failed, result.Findings)
		user, owners := all[0].Composites[0], variables(t, all[1].Objects())
		assert.Equal(t, c.ready, user.Ready, c)
		assert.Equal(t, !c.ready, strings.Contains(user.Error, "has not granted"), c)
		assert.Equal(t, !c.ready, len(result.Findings) == 1 && result.Findings[0].Path == "spec.uses.my-files", c)
		if !c.read {
			assert.ElementsMatch(t, []string{"Role", "ServiceAccount"}, kinds(user.Objects), c)
			assert.NotContains(t, asYAML(t, user.Objects), owners["UPLOADS_BUCKET_NAME"])
			continue
		}
		assert.Subset(t, variables(t, user.Objects), map[string]string{"MY_FILES_BUCKET_NAME": owners["UPLOADS_BUCKET_NAME"], "MY_FILES_AWS_REGION": "eu-west-1"})
		policy, file := policyOf(t, user.Objects, "access"), "arn:aws:s3:::"+owners["UPLOADS_BUCKET_NAME"]+"/key"
		assert.True(t, policy.Allows("s3:GetObject", file, context), c)
		assert.False(t, policy.Allows("s3:GetObject", "arn:aws:s3:::"+owners["PRIVATE_BUCKET_NAME"]+"/key", context), c)
		for _, action := range []string{"s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"} {
			assert.Equal(t, c.write, policy.Allows(action, file, context), c)
		}
	}
}

func TestAccessEndsWithTheGrantTheEntryOrTheOwnerAndTheMessageIsOne(t *testing.T) {
	cfg := stacks(t)["aws"]
	owner := func(entries string) string { return workload("shop", "orders", "resources: {"+entries+"}") }
	const granted = "jobs: {engine: sqs, deadLetter: {}, grants: [{workload: reports}]}"
	user := render(t, cfg, workload("shop", "reports", "uses: {work: {workload: orders, resource: jobs}}")+owner(granted))
	require.Contains(t, variables(t, user.Objects), "WORK_DLQ_URL")
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	deleted := parsed(t, owner(granted)).Documents[0].Unstructured
	deleted.SetDeletionTimestamp(new(metav1.Now()))
	messages := map[string]bool{}
	for _, r := range []*compose.Renderer{
		renderer, renderer.With(deleted), renderer.With(parsed(t, owner("jobs: {engine: sqs}")).Documents[0].Unstructured),
		renderer.With(parsed(t, owner("")).Documents[0].Unstructured),
	} {
		result, err := r.Step(user.Unstructured, user.Objects)
		require.NoError(t, err)
		assert.False(t, result.Ready)
		assert.NotContains(t, kinds(result.Objects), "RolePolicy")
		assert.NotContains(t, variables(t, result.Objects), "WORK_QUEUE_URL")
		messages[result.Error] = true
	}
	assert.Len(t, messages, 1)
}

func TestUsesThatCannotWorkAreRefused(t *testing.T) {
	var many []string
	for i := range 25 {
		many = append(many, fmt.Sprintf("u%d: {workload: a, resource: b}", i))
	}
	for text, want := range map[string]string{
		object("Workload", "resources: {a: {engine: s3}}, uses: {a: {workload: b, resource: c}}"): "rename the one in uses",
		object("Workload", "resources: {a: {engine: s3}}, uses: {"+strings.Join(many, ", ")+"}"):  "room for 25",
		object("Workload", "uses: {A: {workload: b, resource: c}}"):                               "name each resource with",
		object("Workload", "uses: {a: {workload: b}}"):                                            "spec.uses.a.resource: is missing",
		strings.Replace(object("Workload", "uses: {a: {workload: b, resource: c}}"), "labels",
			"annotations: {crossplane.io/paused: 'true'}, labels", 1): "cannot be paused",
		strings.Replace(object("Workload", "uses: {a: {workload: b, resource: c}}"), "labels", "finalizers: [example.com/a], labels", 1): "a finalizer of yours",
	} {
		_, result, err := check.Checker{Config: stacks(t)["aws"]}.Render(t.Context(), parsed(t, text))
		require.NoError(t, err)
		require.Len(t, result.Findings, 1, text)
		assert.Contains(t, result.Findings[0].Error(), want)
	}
}
