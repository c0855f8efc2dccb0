package emulator_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestQueuesFollowAWSsRulesThroughRandomCallsAndSaves(t *testing.T) {
	output, err := python(t, "", "-m", "testdata.queue_model").CombinedOutput()
	require.NoError(t, err, string(output))
}

type queue struct {
	client *sqs.Client
	url    *string
	// group is set for a FIFO queue.
	group *string
}

func (s server) queue(t testing.TB, name string, fifo bool) queue {
	q := queue{client: sqs.NewFromConfig(s.config)}
	input := sqs.CreateQueueInput{QueueName: &name}
	if fifo {
		q.group, input.QueueName = new("all"), new(name+".fifo")
		input.Attributes = map[string]string{"FifoQueue": "true", "ContentBasedDeduplication": "true"}
	}
	q.url = must(q.client.CreateQueue(t.Context(), &input))(t).QueueUrl
	return q
}

func (q queue) send(t testing.TB, body string) {
	input := sqs.SendMessageInput{QueueUrl: q.url, MessageBody: &body, MessageGroupId: q.group}
	must(q.client.SendMessage(t.Context(), &input))(t)
}

// receive hides the next message for an hour. Its body is empty if there is none.
func (q queue) receive(t testing.TB) (body string, receipt *string) {
	input := sqs.ReceiveMessageInput{QueueUrl: q.url, VisibilityTimeout: 3600}
	messages := must(q.client.ReceiveMessage(t.Context(), &input))(t).Messages
	if len(messages) == 0 {
		return "", nil
	}
	return *messages[0].Body, messages[0].ReceiptHandle
}

func (q queue) delete(t testing.TB, receipt *string) {
	must(q.client.DeleteMessage(t.Context(), &sqs.DeleteMessageInput{QueueUrl: q.url, ReceiptHandle: receipt}))(t)
}

func TestAQueueKeepsItsOrderReceiptsAndRepeatsThroughAKillAndAStop(t *testing.T) {
	s := start(t, t.TempDir())
	q := s.queue(t, "jobs", true)
	bodies := []string{"first", "second", "third"}
	for _, body := range bodies {
		q.send(t, body)
	}
	for i, end := range []func(server, testing.TB){server.kill, server.stop, server.kill} {
		body, receipt := q.receive(t)
		require.Equal(t, bodies[i], body)
		end(s, t)
		s = start(t, s.dir)
		q = s.queue(t, "jobs", true)
		body, _ = q.receive(t)
		assert.Empty(t, body, "a message of the group is in flight")
		q.delete(t, receipt)
		q.send(t, "first")
	}
	body, _ := q.receive(t)
	assert.Empty(t, body, "a repeat is dropped, although the first has been deleted")

	must(q.client.PurgeQueue(t.Context(), &sqs.PurgeQueueInput{QueueUrl: q.url}))(t)
	q.send(t, "first")
	body, _ = q.receive(t)
	assert.Equal(t, "first", body)
	s.stop(t)
}

// BenchmarkAQueue sends, receives and deletes one message at a time, by turns in an empty queue and in one that
// holds 2,000. It reports the median of each call, and the ratio between the two queues.
func BenchmarkAQueue(b *testing.B) {
	const backlog, turns = 2000, 300
	for _, fifo := range []bool{false, true} {
		b.Run(fmt.Sprint("fifo=", fifo), func(b *testing.B) {
			s := start(b, b.TempDir())
			defer s.stop(b)
			empty, full := s.queue(b, "empty", fifo), s.queue(b, "full", fifo)
			for n := range backlog {
				full.send(b, fmt.Sprint("old ", n))
			}
			times := map[string][]time.Duration{}
			timed := func(name string, call func()) {
				began := time.Now()
				call()
				times[name] = append(times[name], time.Since(began))
			}
			turn := func(q queue, name string) {
				var receipt *string
				timed("send-"+name, func() { q.send(b, fmt.Sprint("new ", len(times["send-"+name]))) })
				timed("receive-"+name, func() { _, receipt = q.receive(b) })
				timed("delete-"+name, func() { q.delete(b, receipt) })
			}
			for b.Loop() {
				for range turns {
					turn(empty, "empty")
					turn(full, "full")
				}
			}
			for _, call := range []string{"send", "receive", "delete"} {
				few, many := medianMillis(times[call+"-empty"]), medianMillis(times[call+"-full"])
				b.ReportMetric(few, call+"-empty-ms")
				b.ReportMetric(many, call+"-full-ms")
				b.ReportMetric(many/few, call+"-ratio")
			}
		})
	}
}

func medianMillis(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
