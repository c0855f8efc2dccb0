package emulator_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// handler adds its event's first source to a file of calls. It then waits while a file named "hold" exists.
const handler = `
import os, time
def handler(event, context):
    with open(os.environ["FOLDER"] + "/calls", "a") as calls:
        print(event["Records"][0]["eventSource"], file=calls)
    while os.path.exists(os.environ["FOLDER"] + "/hold"):
        time.sleep(0.01)
`

// function has that handler.
type function struct {
	arn    *string
	folder string
}

func (s server) newFunction(t *testing.T) function {
	var code bytes.Buffer
	archive := zip.NewWriter(&code)
	must(fmt.Fprint(must(archive.Create("index.py"))(t), handler))(t)
	require.NoError(t, archive.Close())
	role := must(iam.NewFromConfig(s.config).CreateRole(t.Context(), &iam.CreateRoleInput{
		RoleName: new("role"), AssumeRolePolicyDocument: new("{}"),
	}))(t).Role
	f := function{folder: t.TempDir()}
	f.arn = must(lambda.NewFromConfig(s.config).CreateFunction(t.Context(), &lambda.CreateFunctionInput{
		FunctionName: new("f"), Role: role.Arn, Runtime: "python3.12", Handler: new("index.handler"),
		Timeout:     new(int32(300)),
		Code:        &lambdatypes.FunctionCode{ZipFile: code.Bytes()},
		Environment: &lambdatypes.Environment{Variables: map[string]string{"FOLDER": f.folder}},
	}))(t).FunctionArn
	return f
}

func (f function) calls() []string {
	text, _ := os.ReadFile(filepath.Join(f.folder, "calls"))
	return strings.Fields(string(text))
}

func TestACallForAnAcknowledgedUploadIsMadeAfterAKillAndASave(t *testing.T) {
	s := start(t, t.TempDir())
	f := s.newFunction(t)
	hold := filepath.Join(f.folder, "hold")
	require.NoError(t, os.WriteFile(hold, nil, 0o600))
	must(s.PutBucketNotificationConfiguration(t.Context(), &s3.PutBucketNotificationConfigurationInput{
		Bucket: new("files"), NotificationConfiguration: &types.NotificationConfiguration{
			LambdaFunctionConfigurations: []types.LambdaFunctionConfiguration{
				{LambdaFunctionArn: f.arn, Events: []types.Event{"s3:ObjectCreated:*"}},
			},
		},
	}))(t)
	s.save(t)
	require.NoError(t, s.put(t.Context(), "later", nil))
	eventually(t, "the first call has begun", func() bool { return len(f.calls()) == 1 })
	s.kill(t)
	require.NoError(t, os.Remove(hold))

	s = start(t, s.dir)
	eventually(t, "it is repeated, and the second is made", func() bool { return len(f.calls()) == 3 })
	s.stop(t)
}

func TestAMessageThatATriggerHasHandledStaysDeletedAfterAKill(t *testing.T) {
	s := start(t, t.TempDir())
	f, client := s.newFunction(t), sqs.NewFromConfig(s.config)
	queue := must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("jobs")}))(t).QueueUrl
	must(lambda.NewFromConfig(s.config).CreateEventSourceMapping(t.Context(), &lambda.CreateEventSourceMappingInput{
		FunctionName: f.arn, EventSourceArn: new("arn:aws:sqs:us-east-1:000000000000:jobs"),
	}))(t)
	must(client.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: queue, MessageBody: new("job")}))(t)
	empty := func() bool {
		counts := must(sqs.NewFromConfig(s.config).GetQueueAttributes(t.Context(), &sqs.GetQueueAttributesInput{
			QueueUrl: queue, AttributeNames: []sqstypes.QueueAttributeName{"All"},
		}))(t).Attributes
		return counts["ApproximateNumberOfMessages"] == "0" && counts["ApproximateNumberOfMessagesNotVisible"] == "0"
	}
	eventually(t, "the queue is empty", empty)
	s.kill(t)

	s = start(t, s.dir)
	assert.True(t, empty())
	assert.Equal(t, []string{"aws:sqs"}, f.calls())
	s.stop(t)
}

func TestASecretKeepsItsValueUntilItsRotationHasFinished(t *testing.T) {
	assert.Equal(t, "old\nnew\n", patched(t, withTrigger+`
from moto.secretsmanager.models import secretsmanager_backends
backend = secretsmanager_backends[ACCOUNT]["us-east-1"]
functions.get_function = functions.invoke = lambda *_, **__: None
backend.create_secret("s", "old", None, None, None, None, "a" * 32, [], False)
value = lambda: print(backend.get_secret_value("s", None, None)["SecretString"])
backend.rotate_secret("s", "b" * 32, "function")
value()
backend.put_secret_value("s", "new", None, "b" * 32, ["AWSPENDING"])
backend.update_secret_version_stage("s", "AWSCURRENT", "a" * 32, "b" * 32)
value()`))
}
