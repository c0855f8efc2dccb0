package emulator_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// notice is a message from a bucket. Its times cannot be read unless they have a zone.
type notice struct {
	Event   string
	Time    time.Time
	Records []struct {
		EventName        string
		EventTime        time.Time
		ResponseElements map[string]string
		S3               struct{ Object map[string]any }
	}
}

// notices reads a queue's messages, and leaves them there.
func (s server) notices(t *testing.T, queue *string) (all []notice) {
	client := sqs.NewFromConfig(s.config)
	out := must(client.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: queue, MaxNumberOfMessages: 10}))(t)
	for _, message := range out.Messages {
		var n notice
		require.NoError(t, json.Unmarshal([]byte(*message.Body), &n))
		all = append(all, n)
	}
	return all
}

func TestABucketsEventsHaveAWSsFormAndKeepItAfterAKill(t *testing.T) {
	s := start(t, t.TempDir())
	queue := must(sqs.NewFromConfig(s.config).CreateQueue(t.Context(), &sqs.CreateQueueInput{
		QueueName: new("events"), Attributes: map[string]string{"VisibilityTimeout": "0"},
	}))(t).QueueUrl
	b := s.newBucket(t, "uploads")
	must(s.PutBucketNotificationConfiguration(t.Context(), &s3.PutBucketNotificationConfigurationInput{
		Bucket: b.name, NotificationConfiguration: &types.NotificationConfiguration{
			QueueConfigurations: []types.QueueConfiguration{{
				QueueArn: new("arn:aws:sqs:us-east-1:000000000000:events"),
				Events:   []types.Event{"s3:ObjectCreated:*", "s3:ObjectRemoved:*"},
			}},
		},
	}))(t)
	const key, encoded, etag = "new/é a+b.png", "new/%C3%A9+a%2Bb.png", "0cc175b9c0f1b6a831c399e269772661"
	b.put(key, "a")
	b.delete(key)
	s.save(t)
	b.setVersioning("Enabled")
	b.put(key, "a")
	b.delete(key)
	marker, stored := b.keys[key][0], b.keys[key][1]
	b.deleteVersion(key, stored)

	sent := s.notices(t, queue)
	require.Len(t, sent, 6)
	assert.Equal(t, "s3:TestEvent", sent[0].Event)
	s.kill(t)
	s = start(t, s.dir)
	defer s.stop(t)
	assert.Equal(t, sent, s.notices(t, queue))

	last := ""
	for i, want := range []struct {
		name   string
		object map[string]any
	}{
		{"ObjectCreated:Put", map[string]any{"key": encoded, "size": 1.0, "eTag": etag}},
		{"ObjectRemoved:Delete", map[string]any{"key": encoded}},
		{"ObjectCreated:Put", map[string]any{"key": encoded, "size": 1.0, "eTag": etag, "versionId": stored.id}},
		{"ObjectRemoved:DeleteMarkerCreated", map[string]any{
			"key": encoded, "eTag": "d41d8cd98f00b204e9800998ecf8427e", "versionId": marker.id,
		}},
		{"ObjectRemoved:Delete", map[string]any{"key": encoded, "versionId": stored.id}},
	} {
		record := sent[i+1].Records[0]
		sequencer, _ := record.S3.Object["sequencer"].(string)
		assert.Regexp(t, "^[0-9A-F]{18}$", sequencer)
		assert.Greater(t, sequencer, last)
		last = sequencer
		want.object["sequencer"] = sequencer
		assert.Equal(t, want.name, record.EventName)
		assert.Equal(t, want.object, record.S3.Object)
		assert.NotEmpty(t, record.ResponseElements["x-amz-request-id"])
	}
}
