package health_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube/health"
)

const (
	well = "conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'True'}], "
	// The snapshots are taken at noon.
	justNow, longAgo = "'2030-01-01T11:59:55Z'", "'2030-01-01T11:00:00Z'"
)

func failing(message string) string {
	return fmt.Sprintf("conditions: [{type: Synced, status: 'False', message: %q}], ", message)
}

// resource is a managed resource of "<service>/<Kind>" whose UID is its name.
func resource(kind, name, since, metadata, spec, status string) string {
	service, kind, _ := strings.Cut(kind, "/")
	return fmt.Sprintf("{apiVersion: %s.aws.m.upbound.io/v1beta1, kind: %s, changed: %s, "+
		"metadata: {name: %s, uid: %[4]s, namespace: shop, creationTimestamp: %[3]s, %[5]s}, spec: {%s}, status: {%s}}, ",
		service, kind, since, name, metadata, spec, status)
}

// first diagnoses a snapshot, and returns its first resource or composite.
func first(t *testing.T, resources, more string) health.Item {
	t.Helper()
	var snapshot health.Snapshot
	require.NoError(t, yaml.Unmarshal([]byte("time: '2030-01-01T12:00:00Z'\nresources: ["+resources+"]\n"+more), &snapshot))
	return health.Diagnose(&snapshot, health.Expected{}).Resources[0]
}

func verdict(item health.Item) string {
	return strings.TrimSpace(string(item.State) + " " + string(item.Code))
}

func TestAReferenceToAnObjectThatExistsIsWaitedFor(t *testing.T) {
	const byName, bySelector = "forProvider: {bucketRef: {name: b}}", "forProvider: {bucketSelector: {matchLabels: {app: shop}}}"
	const notFound, noMatch = `cannot get referenced resource: Bucket.s3.aws.m.upbound.io "b" not found`, "no resources matched selector"
	for _, c := range []struct{ spec, message, target, want string }{
		{byName, "referenced field was empty (referenced resource may not yet be ready)", "", "progressing"},
		{byName, notFound, "", "failed reference"},
		{byName, notFound, resource("s3/Bucket", "b", justNow, "", "", well), "progressing"},
		{byName, notFound, resource("iam/Role", "b", justNow, "", "", well), "failed reference"},
		{bySelector, noMatch, resource("s3/Bucket", "b", justNow, "labels: {app: shop}", "", well), "progressing"},
		{bySelector, noMatch, resource("s3/Bucket", "b", justNow, "labels: {app: other}", "", well), "failed reference"},
		{bySelector, noMatch, resource("iam/Role", "b", longAgo, "labels: {app: shop}", "", well), "failed reference"},
	} {
		referrer := resource("s3/BucketPolicy", "a", justNow, "", c.spec, failing("cannot resolve references: "+c.message))
		assert.Equal(t, c.want, verdict(first(t, referrer+c.target, "")), c)
	}
}

func TestALoopIsToldFromEditsAndDrift(t *testing.T) {
	at := func(clock string) string { return "'2030-01-01T" + clock + "Z'" }
	for name, c := range map[string]struct {
		count, generation    int
		changed, first, last string
		loop                 bool
	}{
		"one every 25 seconds":               {6, 2, "11:57:00", "11:57:45", "11:59:50", true},
		"so fast that events are held back":  {25, 2, "11:56:00", "11:56:00", "11:56:10", true},
		"six edits":                          {6, 7, "11:59:49", "11:57:45", "11:59:50", false},
		"drift now and then":                 {6, 2, "10:00:00", "11:05:00", "11:59:50", false},
		"a loop that an edit has just ended": {9, 3, "11:59:40", "11:56:30", "11:59:50", false},
		"a loop that ended by itself":        {6, 2, "11:40:00", "11:47:45", "11:49:50", false},
	} {
		rule := "rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}"
		item := first(t, resource("s3/BucketServerSideEncryptionConfiguration", "a", at(c.changed), fmt.Sprint("generation: ", c.generation),
			`forProvider: {bucketRef: {name: b}, policy: '{"a":1}', `+rule+"}]}",
			well+`atProvider: {id: b, policy: '{"a": 1}', `+rule+", blockedEncryptionTypes: [SSE-C], bucketKeyEnabled: false}]}"),
			fmt.Sprintf("updates: {a: {count: %d, first: %s, last: %s}}", c.count, at(c.first), at(c.last)))
		require.Equal(t, c.loop, item.Code == health.CodeUpdateLoop, name)
		if c.loop {
			assert.Regexp(t, `one every (25s|400ms); .* in spec\.forProvider\.rule\[0\]\.blockedEncryptionTypes$`, item.Cause)
		}
	}
}

func TestALoopOverTheSpellingOfARedrivePolicyGivesTheSpellingThatRests(t *testing.T) {
	const sorted = `{"deadLetterTargetArn":"arn","maxReceiveCount":3}`
	for written, advice := range map[string]string{
		`{"maxReceiveCount": 3, "deadLetterTargetArn": "arn"}`: "no spaces, as " + sorted, sorted: "Diff detected",
	} {
		policy := "{redrivePolicy: '" + written + "'}"
		item := first(t, resource("sqs/Queue", "a", longAgo, "", "forProvider: "+policy, well+"atProvider: "+policy),
			"updates: {a: {count: 6, first: '2030-01-01T11:57:45Z', last: '2030-01-01T11:59:50Z'}}")
		assert.Equal(t, health.CodeUpdateLoop, item.Code)
		assert.Contains(t, item.Next, advice)
	}
}

const guarded = "annotations: {platform.io/written: '{}'}"

func TestAPartOfTheCatalogsThatIsAtRestStillOwnsItsResource(t *testing.T) {
	const bucket = well + "atProvider: {id: b, arn: 'arn:aws:s3:::b'}"
	part := resource("s3/Bucket", "old", longAgo, guarded, "managementPolicies: [Observe, Create]", bucket)
	assert.Equal(t, "failed duplicate", verdict(first(t, part+resource("s3/Bucket", "new", justNow, "", "", bucket), "")))
}

func TestAPartWhoseSpecIsRewrittenWithoutEndIsALoop(t *testing.T) {
	const owned = "ownerReferences: [{apiVersion: example.org/v1, kind: Store, name: s, uid: s, controller: true}], "
	for metadata, loop := range map[string]bool{
		owned + "generation: 40": true, owned + "generation: 6": false, "generation: 40": false, owned + guarded + ", generation: 40": false,
	} {
		item := first(t, resource("s3/Bucket", "a", justNow, metadata,
			"forProvider: {region: eu-west-1}", well+"atProvider: {id: b}"), "")
		assert.Equal(t, loop, item.Code == health.CodeUpdateLoop, metadata)
	}
}

func TestOnlyObjectsThatMayChangeOneResourceAreDuplicates(t *testing.T) {
	const bucket, permission = well + "atProvider: {id: b, arn: 'arn:aws:s3:::b'}", well + "atProvider: {id: allow}"
	for name, c := range map[string][4]string{
		"failed duplicate": {"s3/Bucket", bucket, "", "managementPolicies: ['*']"},
		"healthy":          {"s3/Bucket", bucket, "", "managementPolicies: [Observe]"},
		"healthy ":         {"lambda/Permission", permission, "forProvider: {functionName: f}", "forProvider: {functionName: g}"},
	} {
		item := first(t, resource(c[0], "old", longAgo, "", c[2], c[1])+resource(c[0], "new", justNow, "", c[3], c[1]), "")
		assert.Equal(t, strings.TrimSpace(name), verdict(item))
		assert.Equal(t, item.Code != "", strings.Contains(item.Next, "/new -n shop"), "the newer one gives way")
	}
}

func TestWhatTheProviderDoesNotReportIsLookedFor(t *testing.T) {
	const creating = "conditions: [{type: Synced, status: 'True'}, {type: Ready, status: 'False'}]"
	const ownConfig = "namespacedConfigs: [{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: mine, namespace: shop}}]"
	permission := func(since string) string {
		return resource("lambda/Permission", "a", since, "", "forProvider: {functionName: helo}", creating)
	}
	for _, c := range [][3]string{
		{"failed no-provider-config", resource("s3/Bucket", "a", justNow, "", "providerConfigRef: {kind: ClusterProviderConfig, name: mine}", ""), ownConfig},
		{"healthy", resource("s3/Bucket", "a", justNow, "", "providerConfigRef: {kind: ProviderConfig, name: mine}", well), ownConfig},
		{"failed missing-secret", resource("rds/Instance", "a", justNow, "", "forProvider: {passwordSecretRef: {name: s, key: k}}", well), "missingSecrets: [shop/s/k]"},
		{"progressing", permission(justNow), ""},
		{"failed no-target", permission(longAgo) + resource("lambda/Function", "hello", longAgo, "", "", well), ""},
		{"progressing", permission(longAgo) + resource("lambda/Function", "helo", longAgo, "", "", well), ""},
	} {
		assert.Equal(t, c[0], verdict(first(t, c[1], c[2])), c[1])
	}
}

func TestAdviceForAPartNamesItsWorkloadAndAChangingPolicyIsNotHealthy(t *testing.T) {
	const owner = "ownerReferences: [{apiVersion: platform.io/v1alpha1, kind: Workload, name: app, uid: w, controller: true}]"
	workload := func(policy string) string {
		return "composites: [{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: app, namespace: shop, uid: w}, " +
			"spec: {deletionPolicy: Delete}, status: {" + well + "deletionPolicy: " + policy + "}}]"
	}
	table := resource("dynamodb/Table", "a", longAgo, owner, "", failing("update failed: requires replacing it"))
	assert.Regexp(t, "kubectl edit workload.platform.io/app -n shop$", first(t, table, workload("Delete")).Children[0].Next)
	assert.Equal(t, "healthy", verdict(first(t, "", workload("Delete"))))

	var snapshot health.Snapshot
	require.NoError(t, yaml.Unmarshal([]byte(workload("Changing")), &snapshot))
	assert.Contains(t, health.Resource(&snapshot.Composites[0]).Cause, "deletionPolicy Delete is not in force yet")
}

func TestASidecarThatDoesNotStartIsNamed(t *testing.T) {
	var snapshot health.Snapshot
	require.NoError(t, yaml.Unmarshal([]byte(`
deployments: [{metadata: {name: localstack, namespace: localstack}, spec: {replicas: 1, selector: {}}}]
pods:
  - metadata: {namespace: localstack}
    spec: {initContainers: [{name: reset}, {name: docker, restartPolicy: Always}], containers: [{name: localstack}]}
    status:
      initContainerStatuses: [{name: reset, state: {terminated: {exitCode: 0}}}, {name: docker, started: false, restartCount: 1}]
`), &snapshot))
	assert.Equal(t, "failed sidecar", verdict(snapshot.Workload(health.LocalStack)))
	assert.Equal(t, "docker", health.Holding(&snapshot.Pods[0]))
	snapshot.Pods[0].Status.InitContainerStatuses[1].Started = new(true)
	assert.Equal(t, "localstack", health.Holding(&snapshot.Pods[0]))
}

// Crossplane stamps its conditions with the newest generation, even one that it has not composed.
func TestACatalogObjectEditedDuringAReconcileIsNotReadyYet(t *testing.T) {
	for _, c := range []struct {
		composed            int
		synced, parts, want string
	}{
		{1, "True", "True", "progressing"},
		{1, "True", "False", "progressing"},
		{1, "False", "True", "failed sync-failed"},
		{2, "True", "True", "healthy"},
		{2, "True", "False", "failed sync-failed"},
		// The catalog of an earlier release does not say.
		{0, "True", "True", "healthy"},
	} {
		var o health.Object
		require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: a, generation: 2}, "+
			"status: {observedGeneration: %d, conditions: [{type: Ready, status: 'True', observedGeneration: 2}, "+
			"{type: Synced, status: '%s', observedGeneration: 2}, {type: PartsSynced, status: '%s', observedGeneration: 2}]}}",
			c.composed, c.synced, c.parts), &o))
		assert.Equal(t, c.want, verdict(health.Resource(&o)), c)
	}
}
