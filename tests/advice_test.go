//go:build live

package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// latest is the last output of `awslab status`, which the parallel tests share because it reads the whole lab.
var latest struct {
	sync.Mutex
	// started is when that run began, and next when the lab has had enough of a pause.
	started, next time.Time
	report        health.Report
}

// statusOf returns what a run of `awslab status` that starts after this call says of an object.
func statusOf(t *testing.T, o *labtest.Object) health.Item {
	t.Helper()
	asked := time.Now()
	latest.Lock()
	defer latest.Unlock()
	if latest.started.Before(asked) {
		time.Sleep(time.Until(latest.next))
		latest.started, latest.report = time.Now(), health.Report{}
		out, err := awslab(t, "", "status", "--json")
		require.NoError(t, json.Unmarshal([]byte(out), &latest.report), err)
		latest.next = time.Now().Add(kube.PauseAfter(time.Since(latest.started)))
	}
	name := fmt.Sprintf("%s.%s/%s -n %s", strings.ToLower(o.GetKind()), o.GroupVersionKind().Group, o.GetName(), o.GetNamespace())
	for _, item := range latest.report.Resources {
		if item.Name == name {
			return item
		}
	}
	return health.Item{Cause: "status does not list " + name}
}

// blamed waits until status reports an object with a code. The code "" is healthy.
func blamed(t *testing.T, s *kit.Stack, o *labtest.Object, code health.Code) (item health.Item) {
	t.Helper()
	s.Eventually(t, func(context.Context) error {
		if item = statusOf(t, o); item.Code != code || (code == "" && item.State != health.Healthy) {
			return fmt.Errorf("status does not say %q, but %+v", code, item)
		}
		return nil
	})
	return item
}

// follow runs the command in an item's advice.
func follow(t *testing.T, item health.Item) {
	t.Helper()
	command := item.Next
	if parts := strings.Split(command, "`"); len(parts) > 1 {
		command = parts[1]
	}
	_, _, err := kit.Run(exec.CommandContext(t.Context(), "sh", "-c", command))
	require.NoError(t, err)
}

func annotated(manifest, annotation string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {"+annotation+"}, ", 1)
}

func TestAdviceEndsAMissingConfigAPauseAndADuplicate(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("advice")
	lost := "  providerConfigRef: {kind: ClusterProviderConfig, name: absent}\n"
	bucket := s.Apply(t, namespace, kit.Resource("s3", "Bucket", name, "")+lost)[0]
	item := blamed(t, s, bucket, "no-provider-config")
	assert.Contains(t, item.Cause, `there is no ClusterProviderConfig "absent"`)
	require.NoError(t, bucket.Refresh(t.Context()))
	synced, _ := kit.Condition(bucket, "Synced")
	assert.Empty(t, synced, "the provider itself says nothing")
	follow(t, item)
	s.Wait(t, bucket)

	kit.Patch(t, bucket, `{"metadata": {"annotations": {"crossplane.io/paused": "true"}}}`)
	follow(t, blamed(t, s, bucket, "paused"))
	s.Wait(t, bucket)

	// The two write different tags, so each would undo the other's.
	twin := s.Apply(t, namespace, annotated(kit.Resource("s3", "Bucket", "twin", ""), "crossplane.io/external-name: "+name))[0]
	assert.Contains(t, blamed(t, s, twin, "duplicate").Cause, name+" -n "+namespace+" manages the same AWS resource")
	follow(t, blamed(t, s, bucket, "duplicate"))
	blamed(t, s, bucket, "")
	s.Delete(t, twin)
	kit.Must(s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name}))(t)
}

func TestAdviceDeletesAVersionedBucket(t *testing.T) {
	s := connect(t)
	name := labtest.Name("versions")
	bucket := s.ApplyAndWait(t, s.Namespace(t), kit.Resource("s3", "Bucket", name, ""))[0]
	aws(t, s, "s3api", "put-bucket-versioning", "--bucket", name, "--versioning-configuration", "Status=Enabled")
	s.Put(t, name, "key", "old")
	s.Put(t, name, "key", "new")
	follow(t, health.Item{Next: "kubectl delete --wait=false " + blamed(t, s, bucket, "").Name})
	follow(t, blamed(t, s, bucket, "delete-failed"))
	s.Delete(t, bucket)
	_, err := s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name})
	assert.ErrorContains(t, err, "NotFound")
}

func TestAdviceSuppliesAPasswordAndAdoptsADatabase(t *testing.T) {
	s := connect(t)
	needDatabases(t, s)
	namespace, name := s.Namespace(t), labtest.Name("taken")
	aws(t, s, "rds", "create-db-instance", "--db-instance-identifier", name, "--engine", "postgres", "--engine-version", "16",
		"--db-instance-class", "db.t3.micro", "--allocated-storage", "20", "--master-username", "postgres",
		"--master-user-password", "by-hand-1")
	database := s.Apply(t, namespace, kit.Resource("rds", "Instance", name, "identifier: "+name+", engine: postgres, "+
		"instanceClass: db.t3.micro, allocatedStorage: 20, username: postgres, skipFinalSnapshot: true, "+
		"applyImmediately: true, passwordSecretRef: {name: absent, key: password}"))[0]
	item := blamed(t, s, database, "missing-secret")
	assert.Contains(t, item.Cause, `key "password" of Secret `+namespace+"/absent")
	item.Next = strings.Replace(item.Next, "VALUE", "by-hand-1", 1)
	follow(t, item)
	item = blamed(t, s, database, "create-failed")
	require.Contains(t, item.Cause, "DBInstanceAlreadyExists")
	follow(t, item)
	s.Wait(t, database)
}

func TestACorrectApplyOnlyWaitsAndAMisspeltFunctionIsNamed(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	namespace, name := s.Namespace(t), labtest.Name("greeter")
	objects := s.Apply(t, namespace, kit.Example(t, "workflows/function.yaml", "example-function", name))
	function := kit.Find(t, objects, "Function")
	s.Eventually(t, func(context.Context) error {
		item := statusOf(t, function)
		assert.NotEqual(t, health.CodeReference, item.Code, item.Cause)
		return item.Err()
	})

	typo := strings.Replace(name, "greeter", "greter", 1)
	permission := s.Apply(t, namespace, kit.Resource("lambda", "Permission", name,
		"functionName: "+typo+", action: 'lambda:InvokeFunction', principal: sns.amazonaws.com"))[0]
	assert.Contains(t, blamed(t, s, permission, "no-target").Cause, fmt.Sprintf("did you mean %q?", name))
	made := s.ApplyAndWait(t, namespace, kit.Resource("lambda", "Function", typo, fmt.Sprintf(
		"runtime: python3.12, handler: index.handler, roleRef: {name: %s}, s3Bucket: %[1]s, s3Key: v1.zip", name)))
	s.Wait(t, permission)
	s.Delete(t, permission)
	s.Delete(t, made...)
}

func TestAnUpdateLoopIsReportedWithItsFieldAndEndsWithTheAdvice(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("loop")
	// LocalStack never returns a REST API's changed tags.
	manifest := func(team string) string {
		return kit.Resource("apigateway", "RestAPI", name, "name: "+name+", tags: {team: "+team+"}")
	}
	api := s.ApplyAndWait(t, namespace, manifest("a"))[0]
	s.AtRest(t, api)
	s.Apply(t, namespace, manifest("b"))
	item := blamed(t, s, api, "update-loop")
	assert.Regexp(t, `\d+ updates, one every .*; .* in spec\.forProvider\.tags\.team$`, item.Cause)
	s.Eventually(t, func(ctx context.Context) error {
		return kit.Want("whether the loop fails AtRest", s.Rests(ctx, api) != nil, true)
	})
	s.ApplyAndWait(t, namespace, manifest("a"))
	blamed(t, s, api, "")
	// Past 20 updates, events are too rare to show rest, so the cleanup must not ask.
	s.MustRest = false
}

func TestAQueueWithACompactRedrivePolicyComesToRest(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("redrive")
	dead := s.ApplyAndWait(t, namespace, kit.Resource("sqs", "Queue", name+"-dead", "name: "+name+"-dead"))[0]
	policy := `{"maxReceiveCount":3,"deadLetterTargetArn":"` + dead.Text("status.atProvider.arn") + `"}`
	if !slices.Contains(s.StandIns, "LocalStack (on moto)") {
		// LocalStack returns the policy as it was written, where AWS sorts its keys.
		policy = `{"deadLetterTargetArn":"` + dead.Text("status.atProvider.arn") + `","maxReceiveCount":3}`
	}
	s.AtRest(t, s.ApplyAndWait(t, namespace, kit.Resource("sqs", "Queue", name, "name: "+name+", redrivePolicy: '"+policy+"'"))...)
}
