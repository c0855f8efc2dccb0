package health_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube/health"
)

const absent = "observe failed: external resource does not exist"

// part is one of the Workload that workloadSaying makes.
func part(kind, name, key, annotations, status string) string {
	return resource(kind, name, longAgo,
		"ownerReferences: [{apiVersion: platform.io/v1alpha1, kind: Workload, name: app, uid: w, controller: true}], "+
			"annotations: {crossplane.io/composition-resource-name: "+key+", "+annotations+"}", "forProvider: {}", status)
}

func workloadSaying(message string) string {
	status := well
	if message != "" {
		status = fmt.Sprintf("conditions: [{type: Synced, status: 'True'}, "+
			"{type: PartsSynced, status: 'False', message: %q}]", message)
	}
	return "composites: [{apiVersion: platform.io/v1alpha1, kind: Workload, " +
		"metadata: {name: app, namespace: shop, uid: w}, status: {" + status + "}}]"
}

func TestAnEntryThatLacksItsResourceSaysWhyAndWhatToDo(t *testing.T) {
	for _, c := range []struct{ says, code, next string }{
		{"it is only read, because the catalog would replace policy (a policy)", "adoption-held", "add the replace line"},
		{"it already has an owner, Workload old", "other-owner", "deletionPolicy: Retain"},
		{"it is gone from AWS", "gone", "docs/restoring.md.*whenGone: StartEmpty"},
		{"it was not found in AWS", "not-found", "check the name"},
	} {
		var snapshot health.Snapshot
		require.NoError(t, yaml.Unmarshal([]byte(workloadSaying("Bucket b: "+c.says)), &snapshot))
		item := health.Resource(&snapshot.Composites[0])
		assert.Equal(t, "failed "+c.code, verdict(item))
		assert.Contains(t, item.Cause, c.says)
		assert.Regexp(t, c.next+".*kubectl edit workload.platform.io/app -n shop$", item.Next)
	}
}

func TestThePartsOfAResourceThatIsGoneAreNoFaultsOfTheirOwn(t *testing.T) {
	item := first(t, part("s3/Bucket", "b", "files.main", "", failing(absent))+
		part("s3/BucketPolicy", "p", "files.tls", "", failing("create failed: NoSuchBucket"))+
		part("sqs/Queue", "q", "jobs.main", "", failing("create failed: no")),
		workloadSaying("Bucket b: it is gone from AWS"))
	var verdicts []string
	for _, child := range item.Children {
		verdicts = append(verdicts, verdict(child))
	}
	assert.Equal(t, []string{"blocked", "blocked", "failed create-failed"}, verdicts)
}

func TestFindingNothingIsAFaultUnlessThePartOnlyPeeks(t *testing.T) {
	peek := func(status string) health.Item {
		return first(t, part("s3/BucketPolicy", "p", "files.had-policy", "platform.io/peek: 'true'", status),
			workloadSaying(""))
	}
	assert.Equal(t, "healthy", verdict(peek(failing(absent))))
	assert.Equal(t, "failed access-denied", verdict(peek(failing("observe failed: AccessDenied")).Children[0]))

	item := first(t, resource("s3/Bucket", "b", longAgo, "", "forProvider: {}", failing(absent)), "")
	assert.Equal(t, "failed not-found", verdict(item))
	assert.True(t, item.NotInAWS())
}

func TestACacheThatTakesASnapshotIsNoFault(t *testing.T) {
	cache := func(ready, cause string) string {
		message := "observe failed: failed to observe the resource: [{0 waiting for ElastiCache Replication Group " +
			"(arn:aws:elasticache:us-east-1:111111111111:replicationgroup:c) create: " + cause + "  []}]"
		status := fmt.Sprintf("conditions: [{type: Ready, status: %q}, {type: Synced, status: 'False', message: %q}]",
			ready, message)
		return verdict(first(t, resource("elasticache/ReplicationGroup", "c", longAgo, "", "", status), ""))
	}
	assert.Equal(t, "healthy", cache("True", "context deadline exceeded"))
	assert.Equal(t, "progressing", cache("False", "context deadline exceeded"))
	assert.Equal(t, "failed sync-failed", cache("True", "unexpected state 'create-failed'"))
}
