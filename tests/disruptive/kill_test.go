//go:build disruptive

package disruptive

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/offline/node"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestAKillOfTheNodeUnderWritesLosesNoneThatWasAcknowledged(t *testing.T) {
	l := commonLab(t)
	manifest := kit.Workload(labtest.Name("killed"), "Delete",
		"files: {engine: s3}, rows: {engine: dynamodb}, jobs: {engine: sqs}")
	objects := l.apply(t, "default", manifest)
	l.Wait(t, objects...)
	env := l.Variables(t, objects[0])
	bucket, table, queue := env["FILES_BUCKET_NAME"], env["ROWS_TABLE_NAME"], env["JOBS_QUEUE_URL"]
	row := func(id string) map[string]dynamotypes.AttributeValue {
		return map[string]dynamotypes.AttributeValue{"id": &dynamotypes.AttributeValueMemberS{Value: id}}
	}
	// An object of this size has a file of its own.
	content := func(id string) string { return id + strings.Repeat(".", 100<<10) }
	write := func(ctx context.Context, id string) error {
		_, err := l.S3.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &id, Body: strings.NewReader(content(id))})
		if err != nil {
			return err
		}
		_, err = l.DynamoDB.PutItem(ctx, &dynamodb.PutItemInput{TableName: &table, Item: row(id)})
		if err != nil {
			return err
		}
		_, err = l.SQS.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: &id})
		return err
	}

	var writers sync.WaitGroup
	var acknowledged sync.Map
	var count atomic.Int32
	writing, stop := context.WithCancel(t.Context())
	defer stop()
	for writer := range 4 {
		writers.Go(func() {
			for n := 0; writing.Err() == nil; n++ {
				id := fmt.Sprint(writer, "-", n)
				if write(writing, id) == nil {
					acknowledged.Store(id, true)
					count.Add(1)
				}
			}
		})
	}
	l.Eventually(t, func(context.Context) error { return kit.Want("whether 300 are written", count.Load() >= 300, true) })
	// The end of the node's first process takes every other one with it.
	require.NoError(t, syscall.Kill(l.node(t).PID, syscall.SIGKILL))
	l.Eventually(t, func(context.Context) error {
		_, running := node.Running(l.path("node"))
		return kit.Want("whether the node runs", running, false)
	})
	stop()
	writers.Wait()

	l.up(t, nil)
	l.waitHealthy(t)
	messages := map[string]bool{}
	for more := true; more; {
		input := &sqs.ReceiveMessageInput{QueueUrl: &queue, MaxNumberOfMessages: 10, VisibilityTimeout: 600}
		batch := kit.Must(l.SQS.ReceiveMessage(t.Context(), input))(t).Messages
		for _, message := range batch {
			messages[*message.Body] = true
		}
		more = len(batch) > 0
	}
	for key := range acknowledged.Range {
		id := key.(string)
		item := kit.Must(l.DynamoDB.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: &table, Key: row(id)}))(t).Item
		assert.Equal(t, row(id), item)
		assert.True(t, messages[id], "the message %s", id)
		assert.True(t, content(id) == l.Get(t, bucket, id), "the object %s", id)
	}
	l.Delete(t, kit.Must(l.Objects("default", manifest))(t)...)
}
