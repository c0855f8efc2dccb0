// Package kit has what the live and the disruptive tests share.
package kit

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
)

// Stack is a lab with its AWS clients.
type Stack struct {
	*labtest.Lab
	S3       *s3.Client
	SQS      *sqs.Client
	SNS      *sns.Client
	IAM      *iam.Client
	DynamoDB *dynamodb.Client
	Lambda   *lambda.Client
	Gateway  *apigateway.Client
	Kinesis  *kinesis.Client
}

// New adds the clients.
func New(lab *labtest.Lab) *Stack {
	c := lab.AWS
	return &Stack{
		lab, s3.NewFromConfig(c, func(o *s3.Options) { o.UsePathStyle, o.DisableLogOutputChecksumValidationSkipped = true, true }),
		sqs.NewFromConfig(c), sns.NewFromConfig(c), iam.NewFromConfig(c), dynamodb.NewFromConfig(c), lambda.NewFromConfig(c),
		apigateway.NewFromConfig(c), kinesis.NewFromConfig(c),
	}
}

// Eventually leaves the lab more time than labtest's does. Many tests share it, and some checks run a command.
func (s *Stack) Eventually(t testing.TB, check func(context.Context) error) {
	t.Helper()
	s.Lab.Eventually(t, kube.Paced(check))
}

// Must is for a call that has to succeed: Must(client.Call(...))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

// Want is an error unless got equals want.
func Want[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %v, not %v", what, got, want)
	}
	return nil
}

// Build compiles the awslab command into a folder.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "awslab")
	// Go does not link a program again that is up to date. If there is none to copy, it makes one.
	_ = run.Do(context.Background(), "cp", filepath.Join(testutil.Root(), "bin", "awslab"), binary)
	_, err := run.Options{Dir: testutil.Root()}.Output(context.Background(), "make", "build", "BIN="+binary)
	return binary, err
}

// Run returns what a command prints on each stream, and its error.
func Run(cmd *exec.Cmd) (stdout, stderr string, err error) {
	var out, log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &log
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, &out, &log)
	}
	return out.String(), log.String(), err
}

// Example is a file of examples/, with each "old" of pairs replaced by its "new".
func Example(t testing.TB, path string, pairs ...string) string {
	t.Helper()
	return strings.NewReplacer(pairs...).Replace(labtest.ReadFile(t, filepath.Join(testutil.Root(), "examples", path)))
}

// Resource is a namespaced managed resource. Its fields are in YAML's flow style.
func Resource(service, kind, name, fields string) string {
	if service != "iam" {
		fields = "region: us-east-1, " + fields
	}
	return fmt.Sprintf("---\napiVersion: %s.aws.m.upbound.io/v1beta1\nkind: %s\nmetadata: {name: %q}\nspec:\n  forProvider: {%s}\n", service, kind, name, fields)
}

// Fields of resources that need some.
const (
	RoleFields  = `assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"lambda.amazonaws.com"},"Action":"sts:AssumeRole"}]}', `
	TableFields = `billingMode: PAY_PER_REQUEST, hashKey: id, attribute: [{name: id, type: S}], `
)

// Workload is a catalog object. Its entries are in YAML's flow style.
func Workload(name, deletionPolicy, entries string) string {
	return fmt.Sprintf("---\napiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: %s}\nspec:\n  deletionPolicy: %s\n  resources: {%s}\n", name, deletionPolicy, entries)
}

// Find returns the first object of a kind.
func Find(t testing.TB, objects []*labtest.Object, kind string) *labtest.Object {
	t.Helper()
	for _, o := range objects {
		if o.GetKind() == kind {
			return o
		}
	}
	t.Fatalf("there is no %s", kind)
	return nil
}

// Ref is a handle on an object, which is not read yet.
func (s *Stack) Ref(t testing.TB, apiVersion, kind, namespace, name string) *labtest.Object {
	t.Helper()
	return Must(s.Objects(namespace, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %q}}", apiVersion, kind, name)))(t)[0]
}

// Variables is a Workload's ConfigMap.
func (s *Stack) Variables(t testing.TB, o *labtest.Object) map[string]string {
	t.Helper()
	return Must(s.Kube.CoreV1().ConfigMaps(o.GetNamespace()).Get(t.Context(), o.GetName()+"-resources", metav1.GetOptions{}))(t).Data
}

// Patch merges JSON into an object, as `kubectl patch` does.
func Patch(t testing.TB, o *labtest.Object, patch string) {
	t.Helper()
	o.Unstructured = Must(o.API.Patch(t.Context(), o.GetName(), types.MergePatchType, []byte(patch), metav1.PatchOptions{}))(t)
}

// Condition returns the status and message of a condition, as last read.
func Condition(o *labtest.Object, kind string) (status, message string) {
	conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
	for _, item := range conditions {
		if c := item.(map[string]any); c["type"] == kind {
			message, _ = c["message"].(string)
			return c["status"].(string), message
		}
	}
	return "", ""
}

// Fails is a check that a condition is False, with a message that has cause.
func Fails(o *labtest.Object, condition, cause string) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := o.Refresh(ctx); err != nil {
			return err
		}
		if status, message := Condition(o, condition); status != "False" || !strings.Contains(message, cause) {
			return fmt.Errorf("%s of %s is %q with message %q, not False with %q", condition, o.GetName(), status, message, cause)
		}
		return nil
	}
}

// Put stores an object.
func (s *Stack) Put(t testing.TB, bucket, key, body string) {
	t.Helper()
	Must(s.S3.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(body)}))(t)
}

// Get reads an object.
func (s *Stack) Get(t testing.TB, bucket, key string) string {
	t.Helper()
	object := Must(s.S3.GetObject(t.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: &key}))(t)
	defer object.Body.Close()
	return string(Must(io.ReadAll(object.Body))(t))
}

// Receive returns a queue's next message, and deletes it.
func (s *Stack) Receive(t testing.TB, url string) string {
	t.Helper()
	got := Must(s.SQS.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: &url, WaitTimeSeconds: 20}))(t)
	require.Len(t, got.Messages, 1)
	Must(s.SQS.DeleteMessage(t.Context(), &sqs.DeleteMessageInput{QueueUrl: &url, ReceiptHandle: got.Messages[0].ReceiptHandle}))(t)
	return *got.Messages[0].Body
}

// InPod runs Python on the emulator's image, and returns what it prints.
func (s *Stack) InPod(t testing.TB, namespace, script string, spec corev1.PodSpec, container corev1.Container) string {
	t.Helper()
	container.Name, container.Image = "test", s.Versions.LocalStackImage
	// The real image has boto3 in LocalStack's own environment.
	container.Command = []string{"sh", "-c", `PATH=/opt/code/localstack/.venv/bin:$PATH exec python3 -c "$0"`, script}
	spec.Containers, spec.RestartPolicy = []corev1.Container{container}, corev1.RestartPolicyNever
	pods, pod := s.Kube.CoreV1().Pods(namespace), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: labtest.Name("test")}, Spec: spec}
	s.Eventually(t, func(ctx context.Context) error {
		_, err := pods.Create(ctx, pod, metav1.CreateOptions{})
		return err
	})
	defer func() { require.NoError(t, pods.Delete(context.Background(), pod.Name, metav1.DeleteOptions{})) }()
	s.Eventually(t, func(ctx context.Context) error {
		pod = Must(pods.Get(ctx, pod.Name, metav1.GetOptions{}))(t)
		return Want("the pod's end", pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed, true)
	})
	log := string(Must(pods.GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(t.Context()))(t))
	require.Equal(t, corev1.PodSucceeded, pod.Status.Phase, log)
	return strings.TrimSpace(log)
}
