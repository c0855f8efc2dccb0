//go:build live

package tests

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "objects.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func gone(t *testing.T, o *labtest.Object) {
	t.Helper()
	err := o.Refresh(t.Context())
	assert.True(t, err != nil && kube.IgnoreNotFound(err) == nil, "%s has not gone: %v", o.GetName(), err)
}

func TestOwnPlatformExampleValidatesRendersAndPassesTest(t *testing.T) {
	s := connect(t)
	if !slices.Contains(s.Services, "ec2") || !slices.Contains(s.Services, "kms") {
		t.Skip("the stack lacks what examples/own-platform/definition.yaml asks for")
	}
	kit.Must(awslab(t, "", "validate", "examples/own-platform"))(t)
	assert.Contains(t, kit.Must(awslab(t, "", "render", "examples/own-platform"))(t), "cidrBlock: 10.20.1.0/24")
	report := filepath.Join(t.TempDir(), "report.xml")
	out := kit.Must(awslab(t, "", "test", "--junit", report, "--namespace", labtest.Name("test"), "examples/own-platform"))(t)
	assert.Regexp(t, `✔ environment.example.org/payments -n test-\w+  Ready and at rest`, out)
	assert.Contains(t, labtest.ReadFile(t, report), `tests="4" failures="0"`)
	gone(t, s.Ref(t, "apiextensions.crossplane.io/v2", "CompositeResourceDefinition", "", "environments.example.org"))
}

func TestProveRunsAFolderFromAGoTestAndRemovesEvenWhatPolicyRetains(t *testing.T) {
	s := connect(t)
	deleted, retained := labtest.Name("deleted"), labtest.Name("retained")
	s.Prove(t, labtest.ProveOptions{Namespace: s.Namespace(t)}, file(t, kit.Resource("s3", "Bucket", deleted, "")+
		kit.Resource("s3", "Bucket", retained, "")+"  managementPolicies: [Observe, Create, Update, LateInitialize]\n"))
	for _, name := range []string{deleted, retained} {
		_, err := s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name})
		assert.ErrorContains(t, err, "NotFound")
	}
}

func TestTestEndsAtAFaultThatCannotHealAndCleansUp(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("fine")
	out, err := awslab(t, "", "test", "--namespace", namespace, file(t, kit.Resource("s3", "Bucket", name, "")+
		kit.Resource("s3", "BucketVersioning", "lost", "bucketRef: {name: absent}, versioningConfiguration: {status: Enabled}")))
	require.ErrorContains(t, err, "1 failed")
	assert.NotContains(t, err.Error(), "within 10m")
	assert.Regexp(t, `✗ bucketversioning.s3.aws.m.upbound.io/lost .*\[reference\].*\n +next: `, out)
	gone(t, s.Ref(t, "s3.aws.m.upbound.io/v1beta1", "Bucket", namespace, name))
	_, err = s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name})
	assert.ErrorContains(t, err, "NotFound")
}

func TestTestTouchesNothingThatItDidNotMake(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("mine")
	path := file(t, kit.Resource("s3", "Bucket", name, "tags: {by: test}"))
	kit.Must(s.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &name}))(t)
	_, err := awslab(t, "", "test", "--namespace", namespace, path)
	require.ErrorContains(t, err, "AWS already has the Bucket "+name)

	mine := s.ApplyAndWait(t, namespace, kit.Resource("s3", "Bucket", name, "tags: {by: me}"))[0]
	_, err = awslab(t, "", "test", "--namespace", namespace, path)
	require.ErrorContains(t, err, "exists, and a test never changes or deletes what it did not make")
	require.NoError(t, mine.Ready(t.Context()))
	assert.Equal(t, "me", mine.Text("spec.forProvider.tags.by"))

	queue := kit.Must(s.SQS.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: &name}))(t)
	s.Put(t, name, "mine", "kept")
	const enabled = ", versioningConfiguration: {status: Enabled}"
	for manifest, says := range map[string]string{
		kit.Resource("sqs", "Queue", "q", "name: "+name):                                   "AWS already has the Queue " + name,
		kit.Resource("s3", "BucketVersioning", "v", "bucket: "+name+enabled):               "this would change Bucket " + name,
		kit.Resource("s3", "BucketVersioning", "v", "bucketRef: {name: "+name+"}"+enabled): "this would change Bucket " + name,
		kit.Resource("s3", "Object", "o", "key: mine, content: new, bucket: "+name):        "AWS already has the Object",
	} {
		_, err = awslab(t, "", "test", "--namespace", namespace, file(t, manifest))
		assert.ErrorContains(t, err, says)
	}
	assert.Equal(t, "kept", s.Get(t, name, "mine"))
	kit.Must(s.S3.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: &name, Key: new("mine")}))(t)
	kit.Must(s.SQS.DeleteQueue(t.Context(), &sqs.DeleteQueueInput{QueueUrl: queue.QueueUrl}))(t)
}

func TestTestCleansUpAfterCtrlC(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("cut")
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), kit.Must(binary())(t), "test", "--namespace", namespace,
		file(t, kit.Resource("s3", "Bucket", name, "")+kit.Resource("sqs", "Queue", name, "name: "+name)))
	cmd.Dir, cmd.Stderr = testutil.Root(), &log
	require.NoError(t, cmd.Start())
	bucket := s.Ref(t, "s3.aws.m.upbound.io/v1beta1", "Bucket", namespace, name)
	s.Within(t, 5*time.Minute, func(ctx context.Context) error { return bucket.Refresh(ctx) })
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Contains(t, log.String(), "interrupted")
	gone(t, bucket)
	gone(t, s.Ref(t, "sqs.aws.m.upbound.io/v1beta1", "Queue", namespace, name))
}
