//go:build live

package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// refused runs a shell's command as a Workload, which must fail, and returns what it and awslab complained of.
func refused(t *testing.T, namespace, workload, command string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), kit.Must(binary())(t), "run", workload, "-n", namespace, "--", "sh", "-c", command)
	cmd.Dir = testutil.Root()
	out, err := cmd.CombinedOutput()
	require.Error(t, err, string(out))
	return string(out)
}

// variablesOf gives a container what a Workload's pods should have.
func variablesOf(workload string) []corev1.EnvFromSource {
	return []corev1.EnvFromSource{
		{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: workload + "-resources"}}},
		{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: workload + "-credentials"}}},
	}
}

const sendFromAPod = `import boto3, botocore, os
print(boto3.client("sts").get_caller_identity()["Arn"])
try:
    boto3.client("sqs").send_message(QueueUrl=os.environ["JOBS_QUEUE_URL"], MessageBody="a private text")
except botocore.exceptions.ClientError as error:
    print(error)`

func TestAWorkloadMayDoOnlyWhatItsRoleAllowsAndItsCallsAreTraced(t *testing.T) {
	s := connect(t)
	if s.Outputs.IAM != "enforce" {
		t.Skip("awslab:localstack.iam is not enforce")
	}
	name := labtest.Name("limited")
	manifest := kit.Workload(name, "Delete", "files: {engine: s3, access: readwrite}, jobs: {engine: sqs, access: read}")
	workload := s.ApplyAndWait(t, "default", manifest)[0]
	env, role := s.Variables(t, workload), "assumed-role/"+path.Base(workload.Text("status.roleArn"))+"/"

	complaints := refused(t, "default", name, `aws sts get-caller-identity && aws s3api put-object --bucket "$FILES_BUCKET_NAME" --key in/plain && {
		aws s3api put-object --bucket "$FILES_BUCKET_NAME" --key in/tagged --tagging a=b
		aws sqs send-message --queue-url "$JOBS_QUEUE_URL" --message-body "a private text"; }`)
	assert.Contains(t, complaints, `"Arn": "arn:aws:sts::000000000000:`+role)
	assert.Contains(t, complaints, "denied s3:PutObjectTagging on arn:aws:s3:::"+env["FILES_BUCKET_NAME"]+"/in/tagged")
	assert.Contains(t, complaints, "add s3:PutObjectTagging to spec.resources.files.actions in Workload default/"+name)
	assert.Contains(t, complaints, "is not authorized to perform: sqs:")
	advice := "set spec.resources.jobs.access to readwrite in Workload default/" + name
	assert.Contains(t, complaints, advice)
	denials := 2
	if s.Capabilities.Gateway {
		printed := s.InPod(t, "default", sendFromAPod, corev1.PodSpec{ServiceAccountName: name}, corev1.Container{EnvFrom: variablesOf(name)})
		assert.Regexp(t, role+`.*\n.*AccessDenied.*`+role, printed)
		denials++
	}

	lines := kit.Must(awslab(t, "", "trace", name, "--denied", "--json"))(t)
	require.Len(t, strings.Split(strings.TrimSpace(lines), "\n"), denials, lines)
	for line := range strings.Lines(lines) {
		var call trace.Call
		require.NoError(t, json.Unmarshal([]byte(line), &call))
		assert.Equal(t, workload.Text("status.roleArn"), call.Caller)
		assert.Contains(t, call.Error, "AccessDenied")
	}
	all := kit.Must(awslab(t, "", "trace"))(t)
	assert.Contains(t, all, fmt.Sprintf("default/%s  s3:PutObject on arn:aws:s3:::%s/in/plain  allowed", name, env["FILES_BUCKET_NAME"]))
	assert.Contains(t, all, advice)
	assert.NotContains(t, all, "  provider  ")
	assert.NotContains(t, all+lines, "private text")
	if s.Capabilities.Gateway {
		assert.Contains(t, kit.Must(awslab(t, "", "trace", "--provider"))(t), "provider  s3:CreateBucket on arn:aws:s3:::"+env["FILES_BUCKET_NAME"])
	}
	policy := exec.CommandContext(t.Context(), kit.Must(binary())(t), "trace", name, "--policy")
	policy.Dir = testutil.Root()
	needed, unused, err := kit.Run(policy)
	require.NoError(t, err)
	assert.Contains(t, needed, `"arn:aws:s3:::`+env["FILES_BUCKET_NAME"]+`/in/*"`)
	assert.Contains(t, unused, "spec.resources.files needs {access: write, actions: [s3:PutObjectTagging]}")
	assert.Contains(t, unused, "spec.resources.jobs needs {access: write}")
	assert.Contains(t, unused, "never used on "+env["JOBS_QUEUE_ARN"]+": sqs:ReceiveMessage")

	client := sqs.NewFromConfig(s.AWSAs(t, "default", name))
	send := func(ctx context.Context) error {
		_, err := client.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: new(env["JOBS_QUEUE_URL"]), MessageBody: new("now allowed")})
		return err
	}
	require.ErrorContains(t, send(t.Context()), "AccessDenied")
	s.ApplyAndWait(t, "default", strings.Replace(manifest, "access: read}", "access: readwrite}", 1))
	s.Eventually(t, send)
}
