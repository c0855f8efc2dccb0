package health_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube/health"
)

func TestWhatAnInterruptedCreateLeavesIsAFaultOnlyIfItStays(t *testing.T) {
	const (
		part    = "ownerReferences: [{apiVersion: platform.io/v1alpha1, kind: Workload, controller: true}], "
		deleted = "deletionTimestamp: " + justNow
	)
	interrupted := failing("cannot determine creation result - remove the annotation if it is safe to proceed")
	after := func(ready, reason string) string {
		return "conditions: [{type: Ready, status: '" + ready + "'}, {type: Synced, status: 'True'}, " +
			"{type: LastAsyncOperation, status: 'False', reason: " + reason + ", message: no}], "
	}
	for name, c := range map[string]struct{ metadata, status, want string }{
		"written by hand":        {"", interrupted, "failed create-interrupted"},
		"the catalog's":          {part, interrupted, "progressing"},
		"the catalog's, deleted": {part + deleted, interrupted, "failed create-interrupted"},
		"made all the same":      {"", after("True", "AsyncCreateFailure"), "healthy"},
		"not made":               {"", after("False", "AsyncCreateFailure"), "failed sync-failed"},
		"not updated":            {"", after("True", "AsyncUpdateFailure"), "failed sync-failed"},
	} {
		assert.Equal(t, c.want, verdict(first(t, resource("s3/Bucket", "b", longAgo, c.metadata, "", c.status), "")), name)
	}
}

func TestOnlyACreateThatCannotMakeASecondResourceIsRepeatable(t *testing.T) {
	for _, c := range []struct {
		kind, metadata, fields string
		want                   bool
	}{
		{"s3/Bucket", "annotations: {crossplane.io/external-name: b}", "", true},
		{"s3/BucketPolicy", "", "bucket: b", true},
		{"s3/Object", "", "bucket: b, key: k", true},
		{"sqs/Queue", "", "name: q", true},
		{"sqs/Queue", "", "", false},
		{"apigateway/RestAPI", "", "name: api", false},
		{"kms/Key", "", "", false},
	} {
		var objects []health.Object
		text := resource(c.kind, "x", longAgo, c.metadata, "forProvider: {"+c.fields+"}", "")
		require.NoError(t, yaml.Unmarshal([]byte("["+text+"]"), &objects))
		assert.Equal(t, c.want, objects[0].Repeatable(), "%s {%s}", c.kind, c.fields)
	}
}

func TestTheObserversOfATestAreNoResourcesOfTheLab(t *testing.T) {
	absent := failing("observe failed: external resource does not exist")
	observer := resource("s3/Bucket", "awslab-test-x", longAgo, "generateName: awslab-test-",
		"managementPolicies: [Observe]", absent)
	users := resource("s3/Bucket", "awslab-test-y", longAgo, "", "managementPolicies: [Observe]", absent)
	assert.Equal(t, "bucket.s3.aws.m.upbound.io/awslab-test-y -n shop", first(t, observer+users, "").Name)
}

func TestANameOrACauseCannotStartALineOfTheTree(t *testing.T) {
	const hostile = "x\x1b[2J\n::error::y"
	report := health.Report{Resources: []health.Item{
		{Name: hostile, State: health.Progressing, Detail: hostile, Cause: hostile},
		{Name: "b", State: health.Failed, Cause: hostile, Next: hostile},
	}}
	for _, text := range []string{report.Tree(true), health.Report{}.Changes(report), report.Resources[1].Err().Error()} {
		assert.NotRegexp(t, "(?m)\x1b|^ *::", text)
	}
}
