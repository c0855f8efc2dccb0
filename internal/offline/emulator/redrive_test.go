package emulator_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDeadLettersGoBackToTheirQueueAndStayThereAfterAKill(t *testing.T) {
	s := start(t, t.TempDir())
	client := sqs.NewFromConfig(s.config)
	const arns = "arn:aws:sqs:us-east-1:000000000000:"
	bodies := func(queue *string) (all []string) {
		for _, message := range must(client.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: queue}))(t).Messages {
			all = append(all, *message.Body)
		}
		return all
	}
	var queues, deadQueues []*string
	for _, ending := range []string{"", ".fifo"} {
		attributes := map[string]string{"VisibilityTimeout": "0"}
		send := sqs.SendMessageInput{MessageBody: new("poison")}
		if ending != "" {
			attributes["FifoQueue"], attributes["ContentBasedDeduplication"], send.MessageGroupId = "true", "true", new("a")
		}
		dead := must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("dead" + ending), Attributes: attributes}))(t).QueueUrl
		attributes["RedrivePolicy"] = `{"maxReceiveCount": 1, "deadLetterTargetArn": "` + arns + "dead" + ending + `"}`
		send.QueueUrl = must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("jobs" + ending), Attributes: attributes}))(t).QueueUrl
		must(client.SendMessage(t.Context(), &send))(t)
		require.Len(t, bodies(send.QueueUrl), 1)
		require.Empty(t, bodies(send.QueueUrl))

		_, err := client.StartMessageMoveTask(t.Context(), &sqs.StartMessageMoveTaskInput{SourceArn: new(arns + "jobs" + ending)})
		require.ErrorContains(t, err, "must be configured as a Dead Letter Queue")
		task := must(client.StartMessageMoveTask(t.Context(), &sqs.StartMessageMoveTaskInput{SourceArn: new(arns + "dead" + ending)}))(t)
		_, err = client.CancelMessageMoveTask(t.Context(), &sqs.CancelMessageMoveTaskInput{TaskHandle: task.TaskHandle})
		var over *types.ResourceNotFoundException
		require.ErrorAs(t, err, &over)
		queues, deadQueues = append(queues, send.QueueUrl), append(deadQueues, dead)
	}

	s.kill(t)
	s = start(t, s.dir)
	defer s.stop(t)
	client = sqs.NewFromConfig(s.config)
	for i := range queues {
		assert.Empty(t, bodies(deadQueues[i]))
		assert.Equal(t, []string{"poison"}, bodies(queues[i]))
	}
	tasks := must(client.ListMessageMoveTasks(t.Context(), &sqs.ListMessageMoveTasksInput{SourceArn: new(arns + "dead")}))(t).Results
	require.Len(t, tasks, 1)
	assert.Equal(t, "COMPLETED", *tasks[0].Status)
	assert.EqualValues(t, 1, tasks[0].ApproximateNumberOfMessagesMoved)
}
