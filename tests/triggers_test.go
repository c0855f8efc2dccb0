//go:build live

package tests

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

const pickyHandler = `def handler(event, context):
    for record in event["Records"]:
        if record["body"] == "poison":
            raise ValueError("attempt " + record["attributes"]["ApproximateReceiveCount"])
        print("handled", record["body"])
`

func TestATriggerDrainsABacklogRetriesAndLogs(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	namespace, name := "default", labtest.Name("picky")
	arn := fmt.Sprintf("arn:aws:sqs:%s:%s:%s", s.Region, s.AccountID, name)
	queue := kit.Must(s.SQS.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new(name + "-dead")}))(t).QueueUrl
	dead := *queue
	queue = kit.Must(s.SQS.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: &name, Attributes: map[string]string{
		"VisibilityTimeout": "5", "RedrivePolicy": `{"maxReceiveCount": 2, "deadLetterTargetArn": "` + arn + `-dead"}`,
	}}))(t).QueueUrl
	t.Cleanup(func() {
		for _, url := range []string{*queue, dead} {
			kit.Must(s.SQS.DeleteQueue(context.Background(), &sqs.DeleteQueueInput{QueueUrl: &url}))(t)
		}
	})
	for _, body := range []string{"poison", "<a>", "b", "c"} {
		kit.Must(s.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: queue, MessageBody: &body}))(t)
	}
	code := "contentBase64: " + base64.StdEncoding.EncodeToString([]byte(zipped(t, pickyHandler))) + " #"
	s.ApplyAndWait(t, namespace, kit.Example(t, "workflows/function.yaml", "example-function", name, "contentBase64:", code, "timeout: 30", "timeout: 5"))
	s.ApplyAndWait(t, namespace, kit.Resource("lambda", "EventSourceMapping", name, "batchSize: 1, functionNameRef: {name: "+name+"}, eventSourceArn: '"+arn+"'"))

	assert.Len(t, kit.Must(s.Lambda.ListEventSourceMappings(t.Context(), &lambda.ListEventSourceMappingsInput{FunctionName: &name}))(t).EventSourceMappings, 1)
	s.Eventually(t, func(context.Context) error {
		left := queueAttributes(t, s, *queue)
		return errors.Join(kit.Want("what is left", left["ApproximateNumberOfMessages"]+left["ApproximateNumberOfMessagesNotVisible"], "00"),
			kit.Want("the number of dead letters", queueAttributes(t, s, dead)["ApproximateNumberOfMessages"], "1"))
	})
	assert.Equal(t, "poison", s.Receive(t, dead))
	log := kit.Must(awslab(t, "", "logs", "lambda/"+name))(t)
	for _, line := range []string{"handled <a>", "handled b", "handled c", "ValueError: attempt 1", "ValueError: attempt 2"} {
		assert.Equal(t, 1, strings.Count(log, line), "%s in:\n%s", line, log)
	}
	assert.Contains(t, log, `index.py", line 4, in handler`)
	assert.Equal(t, 1, strings.Count(kit.Must(awslab(t, "", "logs", "lambda/"+name, "--tail", "1"))(t), "\n"))
	_, err := awslab(t, "", "logs", "lambda/"+name+"x")
	assert.ErrorContains(t, err, `did you mean "`+name)
}
