//go:build live

package tests

import (
	"context"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestAQueueGetsAnothersTopicUntilTheGrantGoesAndItsDeadLettersCanGoBack(t *testing.T) {
	s := connect(t)
	ownerName, userName := labtest.Name("publisher"), labtest.Name("subscriber")
	owner := kit.Workload(ownerName, "Delete", "news: {engine: sns, access: write, grants: [{workload: "+userName+", subscribe: true}]}")
	user := s.ApplyAndWait(t, "default", owner+"\n---\n{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: "+userName+`}, spec: {
  deletionPolicy: Delete, uses: {news: {workload: `+ownerName+`, resource: news, subscribers: [inbox]}},
  resources: {inbox: {engine: sqs, access: readwrite, visibilityTimeoutSeconds: 1, deadLetter: {maxReceives: 1}}}}}`)[1]
	env := s.Variables(t, user)
	topic, inbox := new(env["NEWS_TOPIC_ARN"]), new(env["INBOX_QUEUE_URL"])
	kit.Must(sns.NewFromConfig(s.AWSAs(t, "default", ownerName)).Publish(t.Context(), &sns.PublishInput{TopicArn: topic, Message: new("hello")}))(t)

	client := sqs.NewFromConfig(s.AWSAs(t, "default", userName))
	s.Eventually(t, func(ctx context.Context) error {
		kit.Must(client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: inbox}))(t)
		return kit.Want("the number of dead letters", queueAttributes(t, s, env["INBOX_DLQ_URL"])["ApproximateNumberOfMessages"], "1")
	})
	_, err := client.StartMessageMoveTask(t.Context(), &sqs.StartMessageMoveTaskInput{SourceArn: new(env["INBOX_DLQ_ARN"])})
	require.NoError(t, err)
	assert.Equal(t, "hello", s.Receive(t, *inbox))

	s.Apply(t, "default", strings.Replace(owner, ", subscribe: true", "", 1))
	assert.Contains(t, blamed(t, s, user, "not-granted").Cause, "subscribe: true")
	s.Eventually(t, func(ctx context.Context) error {
		left := kit.Must(s.SNS.ListSubscriptionsByTopic(ctx, &sns.ListSubscriptionsByTopicInput{TopicArn: topic}))(t).Subscriptions
		return kit.Want("whether the topic still reaches the queue", len(left) > 0 || strings.Contains(queueAttributes(t, s, *inbox)["Policy"], *topic), false)
	})
}
