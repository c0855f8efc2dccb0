package emulator_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// services runs the client of every service, and returns the lines that it prints.
func (s server) services(t *testing.T, args ...string) []string {
	output, err := python(t, "", append([]string{"testdata/services.py", s.url}, args...)...).CombinedOutput()
	require.NoError(t, err, string(output))
	return strings.Split(string(output), "\n")
}

func (s server) put(ctx context.Context, key string, body []byte) error {
	_, err := s.PutObject(ctx, &s3.PutObjectInput{Bucket: new("files"), Key: &key, Body: bytes.NewReader(body)})
	return err
}

// saveSize is enough to make a save due.
const saveSize = 33 << 20

// save makes a save due, and waits until it has replaced the store.
func (s server) save(t testing.TB) {
	before := must(os.Stat(s.dir + "/store"))(t)
	require.NoError(t, s.put(t.Context(), "filler", make([]byte, saveSize)))
	eventually(t, "the store is saved", func() bool { return !os.SameFile(before, must(os.Stat(s.dir+"/store"))(t)) })
}

func TestAfterAKillOrAStopEveryServiceAnswersAsItDidBefore(t *testing.T) {
	s := start(t, t.TempDir())
	s.services(t, "write", "first")
	want := s.services(t, "read")
	s.kill(t)

	s = start(t, s.dir)
	require.Equal(t, want, s.services(t, "read"), "from the journal")
	s.save(t)
	s.services(t, "write", "second")
	want = s.services(t, "read")
	s.kill(t)

	s = start(t, s.dir)
	require.Equal(t, want, s.services(t, "read"), "from the store and the journal")
	s.stop(t)

	s = start(t, s.dir)
	require.Equal(t, want, s.services(t, "read"), "from the store")
	s.stop(t)
}

func TestKillsAmidWritesAndSavesLoseNothingThatWasAcknowledged(t *testing.T) {
	s, large := start(t, t.TempDir()), random(2<<20)
	var acknowledged sync.Map
	for round, writes := range []int32{10, 70, 140} {
		var writers sync.WaitGroup
		var count atomic.Int32
		for writer, body := range [][]byte{large, large, []byte("small"), []byte("other")} {
			writers.Go(func() {
				for n := 0; ; n++ {
					key := fmt.Sprint(round, "/", writer, "/", n)
					if s.put(t.Context(), key, body) != nil {
						return
					}
					acknowledged.Store(key, body)
					count.Add(1)
				}
			})
		}
		eventually(t, "enough is written", func() bool { return count.Load() >= writes })
		s.kill(t)
		writers.Wait()
		s = start(t, s.dir)
	}
	for key, body := range acknowledged.Range {
		s.has(t, key.(string), body.([]byte))
	}
	s.stop(t)
}

func TestAnHTTPSubscriberIsNotCalledAgainByARecovery(t *testing.T) {
	var calls atomic.Int32
	subscriber := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer subscriber.Close()
	s := start(t, t.TempDir())
	client := sns.NewFromConfig(s.config)
	topic := must(client.CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("news")}))(t).TopicArn
	subscription := &sns.SubscribeInput{TopicArn: topic, Protocol: new("http"), Endpoint: &subscriber.URL}
	must(client.Subscribe(t.Context(), subscription))(t)
	must(client.Publish(t.Context(), &sns.PublishInput{TopicArn: topic, Message: new("once")}))(t)
	s.kill(t)

	s = start(t, s.dir)
	assert.Len(t, must(sns.NewFromConfig(s.config).ListSubscriptions(t.Context(), nil))(t).Subscriptions, 1)
	assert.EqualValues(t, 1, calls.Load())
	s.stop(t)
}

func TestALongPollGetsALaterMessageWhoseReceiptOutlastsAKill(t *testing.T) {
	s := start(t, t.TempDir())
	client := sqs.NewFromConfig(s.config)
	queue := must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("jobs")}))(t).QueueUrl
	receive := func(seconds int32) *sqs.ReceiveMessageOutput {
		input := &sqs.ReceiveMessageInput{QueueUrl: queue, WaitTimeSeconds: seconds, VisibilityTimeout: 600}
		return must(client.ReceiveMessage(t.Context(), input))(t)
	}
	assert.Empty(t, receive(1).Messages)
	delayed := &sqs.SendMessageInput{QueueUrl: queue, MessageBody: new("a"), DelaySeconds: 1}
	must(client.SendMessage(t.Context(), delayed))(t)
	messages := receive(20).Messages
	require.Len(t, messages, 1)
	s.kill(t)

	s = start(t, s.dir)
	client = sqs.NewFromConfig(s.config)
	assert.Empty(t, receive(0).Messages, "it is still hidden")
	receipt := &sqs.DeleteMessageInput{QueueUrl: queue, ReceiptHandle: messages[0].ReceiptHandle}
	must(client.DeleteMessage(t.Context(), receipt))(t)
	s.stop(t)
}
