//go:build live

package tests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// waitGone waits until the cluster has none of some objects.
func waitGone(t *testing.T, s *kit.Stack, objects ...*labtest.Object) {
	t.Helper()
	s.Eventually(t, func(ctx context.Context) error {
		for _, o := range objects {
			if err := o.Refresh(ctx); err == nil || kube.IgnoreNotFound(err) != nil {
				return errors.Join(err, fmt.Errorf("%s %s has not gone", o.GetKind(), o.GetName()))
			}
		}
		return nil
	})
}

func expiryIs(s *kit.Stack, table, want string) func(context.Context) error {
	return func(ctx context.Context) error {
		out, err := s.DynamoDB.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: &table})
		if err != nil {
			return err
		}
		return kit.Want("the expiry", string(out.TimeToLiveDescription.TimeToLiveStatus), want)
	}
}

func TestTheCatalogRepairsItsOwnSettingsAndLeavesOthersAlone(t *testing.T) {
	s := connect(t)
	name := labtest.Name("shared")
	workload := s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", "jobs: {engine: sqs}"))[0]
	queue := new(s.Variables(t, workload)["JOBS_QUEUE_URL"])
	kit.Must(s.SQS.TagQueue(t.Context(), &sqs.TagQueueInput{QueueUrl: queue, Tags: map[string]string{"backup": "daily", "team": "another"}}))(t)
	kit.Must(s.SQS.SetQueueAttributes(t.Context(), &sqs.SetQueueAttributesInput{
		QueueUrl: queue, Attributes: map[string]string{"MessageRetentionPeriod": "1209600", "VisibilityTimeout": "1"},
	}))(t)
	visibilityIs := func(want string) func(context.Context) error {
		return func(ctx context.Context) error {
			tags := kit.Must(s.SQS.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: queue}))(t).Tags
			attributes := kit.Must(s.SQS.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
				QueueUrl: queue, AttributeNames: []sqstypes.QueueAttributeName{"All"},
			}))(t).Attributes
			require.Equal(t, "1209600", attributes["MessageRetentionPeriod"], "not even for a moment")
			require.Equal(t, "daily", tags["backup"], "not even for a moment")
			return errors.Join(kit.Want("the timeout", attributes["VisibilityTimeout"], want), kit.Want("the team", tags["team"], "default"))
		}
	}
	s.Eventually(t, visibilityIs("30"))
	s.Apply(t, "default", kit.Workload(name, "Delete", "jobs: {engine: sqs, visibilityTimeoutSeconds: 60}"))
	s.Eventually(t, visibilityIs("60"))
	s.Wait(t, workload)
}

func TestOneEditThatRetainsAndDropsEntriesKeepsThemWhole(t *testing.T) {
	s := connect(t)
	if !slices.Contains(s.Services, "kms") {
		t.Skip("the stack lacks kms")
	}
	const entries = "files: {engine: s3, notify: [{to: events}]}, events: {engine: sns}, rows: {engine: dynamodb, ttl: at}"
	name := labtest.Name("folded")
	workload := s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", entries))[0]
	env, parts := s.Variables(t, workload), s.Parts(t, workload)
	topicKey := func() string {
		return kit.Must(s.SNS.GetTopicAttributes(t.Context(), &sns.GetTopicAttributesInput{TopicArn: new(env["EVENTS_TOPIC_ARN"])}))(t).Attributes["KmsMasterKeyId"]
	}
	key := kit.Find(t, parts, "Key").Text("status.atProvider.id")
	keyState := func() string {
		return strings.TrimSpace(aws(t, s, "kms", "describe-key", "--key-id", key, "--output", "text", "--query", "KeyMetadata.KeyState"))
	}
	s.Put(t, env["FILES_BUCKET_NAME"], "key", "data")
	s.Eventually(t, expiryIs(s, env["ROWS_TABLE_NAME"], "ENABLED"))

	s.Apply(t, "default", kit.Workload(name, "Retain", ""))
	waitGone(t, s, kit.Find(t, parts, "Bucket"), kit.Find(t, parts, "Topic"), kit.Find(t, parts, "Key"), kit.Find(t, parts, "Table"))
	assert.Equal(t, "data", s.Get(t, env["FILES_BUCKET_NAME"], "key"))
	assert.Equal(t, key, topicKey())
	assert.Equal(t, "Enabled", keyState())
	s.Eventually(t, expiryIs(s, env["ROWS_TABLE_NAME"], "DISABLED"))

	s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", entries))
	s.Eventually(t, expiryIs(s, env["ROWS_TABLE_NAME"], "ENABLED"))
	assert.Equal(t, key, topicKey(), "the retained key is found again")
	s.Delete(t, workload)
	assert.Equal(t, "PendingDeletion", keyState())
}

func TestATableThatOutlivesItsWorkloadStopsExpiringItems(t *testing.T) {
	s := connect(t)
	workload := s.ApplyAndWait(t, "default", kit.Workload(labtest.Name("expiring"), "Retain", "rows: {engine: dynamodb, ttl: at, sortKey: day}"))[0]
	table, arn := s.Variables(t, workload)["ROWS_TABLE_NAME"], kit.Find(t, s.Parts(t, workload), "Table").Text("status.atProvider.arn")
	aws(t, s, "dynamodb", "tag-resource", "--resource-arn", arn, "--tags", "Key=backup,Value=daily")
	aws(t, s, "dynamodb", "update-table", "--table-name", table, "--deletion-protection-enabled")
	tags := func() map[string]string {
		all := map[string]string{}
		for _, tag := range kit.Must(s.DynamoDB.ListTagsOfResource(t.Context(), &dynamodb.ListTagsOfResourceInput{ResourceArn: &arn}))(t).Tags {
			all[*tag.Key] = *tag.Value
		}
		return all
	}
	before := tags()
	require.NoError(t, expiryIs(s, table, "ENABLED")(t.Context()))

	s.Delete(t, workload)
	s.Eventually(t, expiryIs(s, table, "DISABLED"))
	waitGone(t, s, s.Ref(t, "dynamodb.aws.m.upbound.io/v1beta1", "Table", kube.CrossplaneNamespace, table))
	assert.Equal(t, before, tags())
	assert.True(t, *kit.Must(s.DynamoDB.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &table}))(t).Table.DeletionProtectionEnabled)

	aws(t, s, "dynamodb", "update-table", "--table-name", table, "--no-deletion-protection-enabled")
	kit.Must(s.DynamoDB.DeleteTable(t.Context(), &dynamodb.DeleteTableInput{TableName: &table}))(t)
}

// A provider that dies as it starts a create leaves the time of that start, and no outcome.
func TestAPartWhoseCreateWasInterruptedGoesOnByItself(t *testing.T) {
	s := connect(t)
	workload := s.ApplyAndWait(t, "default", kit.Workload(labtest.Name("resumed"), "Delete", "events: {engine: sns}"))[0]
	topic := kit.Find(t, s.Parts(t, workload), "Topic")
	started := time.Now().Add(time.Second).UTC().Format(time.RFC3339)
	kit.Patch(t, topic, fmt.Sprintf(`{"metadata": {"annotations": {"crossplane.io/external-create-pending": %q, %q: "1"}}}`, started, kube.RetryAnnotation))
	s.Eventually(t, func(ctx context.Context) error {
		return errors.Join(topic.Ready(ctx), kit.Want("the outcome", topic.GetAnnotations()["crossplane.io/external-create-failed"], started))
	})
	s.Wait(t, workload)
}

func TestAFailureFromBeforeTheProviderStartedIsCleared(t *testing.T) {
	s := connect(t)
	name := labtest.Name("cleared")
	kit.Must(s.SNS.CreateTopic(t.Context(), &sns.CreateTopicInput{Name: &name}))(t)
	// It has nothing to create or update, so like a provider that has just started, it knows of no operation.
	topic := s.ApplyAndWait(t, "default", kit.Resource("sns", "Topic", name, "")+"  managementPolicies: [Observe]\n")[0]
	failure := `[{"op": "add", "path": "/status/conditions/-", "value": {"type": "LastAsyncOperation", "status": "False",
		"reason": "AsyncCreateFailure", "message": "connection refused", "lastTransitionTime": "2027-01-01T00:00:00Z"}}]`
	if i := slices.IndexFunc(topic.Object["status"].(map[string]any)["conditions"].([]any), func(c any) bool {
		return c.(map[string]any)["type"] == "LastAsyncOperation"
	}); i >= 0 {
		failure = strings.NewReplacer(`"add"`, `"replace"`, "conditions/-", fmt.Sprint("conditions/", i)).Replace(failure)
	}
	kit.Must(topic.API.Patch(t.Context(), name, types.JSONPatchType, []byte(failure), metav1.PatchOptions{}, "status"))(t)
	s.Eventually(t, func(ctx context.Context) error {
		err := topic.Refresh(ctx)
		status, _ := kit.Condition(topic, "LastAsyncOperation")
		return errors.Join(err, kit.Want("LastAsyncOperation", status, "True"))
	})
	kit.Must(s.SNS.DeleteTopic(t.Context(), &sns.DeleteTopicInput{TopicArn: new(topic.Text("status.atProvider.arn"))}))(t)
}
