//go:build live

package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func assertHardened(t *testing.T, s *kit.Stack, env map[string]string) {
	t.Helper()
	ctx, bucket, table := t.Context(), new(env["UPLOADS_BUCKET_NAME"]), new(env["CARTS_TABLE_NAME"])
	block := kit.Must(s.S3.GetPublicAccessBlock(ctx, &s3.GetPublicAccessBlockInput{Bucket: bucket}))(t).PublicAccessBlockConfiguration
	assert.True(t, *block.BlockPublicAcls && *block.BlockPublicPolicy && *block.IgnorePublicAcls && *block.RestrictPublicBuckets)
	rules := kit.Must(s.S3.GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: bucket}))(t).ServerSideEncryptionConfiguration.Rules
	assert.EqualValues(t, "AES256", rules[0].ApplyServerSideEncryptionByDefault.SSEAlgorithm)
	assert.EqualValues(t, "Enabled", kit.Must(s.S3.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: bucket}))(t).Status)
	for variable, fifo := range map[string]bool{"ORDERS_QUEUE_URL": false, "PAYMENTS_QUEUE_URL": true} {
		queue := kit.Must(s.SQS.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: new(env[variable]), AttributeNames: []sqstypes.QueueAttributeName{"All"}}))(t).Attributes
		assert.Equal(t, "true", queue["SqsManagedSseEnabled"])
		assert.Equal(t, fifo, queue["FifoQueue"] == "true")
		tags := kit.Must(s.SQS.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: new(env[variable])}))(t).Tags
		assert.Subset(t, tags, map[string]string{"team": "default", "namespace": "default", "cost-center": "retail"})
	}
	assert.Equal(t, "alias/aws/sns", kit.Must(s.SNS.GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: new(env["ALERTS_TOPIC_ARN"])}))(t).Attributes["KmsMasterKeyId"])
	assert.EqualValues(t, "ENABLED", kit.Must(s.DynamoDB.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: table}))(t).Table.SSEDescription.Status)
	backups := kit.Must(s.DynamoDB.DescribeContinuousBackups(ctx, &dynamodb.DescribeContinuousBackupsInput{TableName: table}))(t).ContinuousBackupsDescription
	assert.EqualValues(t, "ENABLED", backups.PointInTimeRecoveryDescription.PointInTimeRecoveryStatus)
	stream := kit.Must(s.Kinesis.DescribeStreamSummary(ctx, &kinesis.DescribeStreamSummaryInput{StreamName: new(env["EVENTS_STREAM_NAME"])}))(t).StreamDescriptionSummary
	assert.EqualValues(t, "KMS", stream.EncryptionType)
}

// assertRendered holds what Crossplane has composed against `awslab render`.
func assertRendered(t *testing.T, s *kit.Stack, manifest string, object *labtest.Object) {
	t.Helper()
	rendered := kit.Must(s.Objects("", kit.Must(awslab(t, manifest, "render", "-"))(t)))(t)
	require.Equal(t, object.GetKind(), rendered[0].GetKind())
	rendered = rendered[1:]
	require.Len(t, s.Parts(t, object), len(rendered))
	for _, want := range rendered {
		live := s.Ref(t, want.GetAPIVersion(), want.GetKind(), want.GetNamespace(), want.GetName())
		require.NoError(t, live.Refresh(t.Context()))
		// One of these is a hash of all that was composed, before the provider added to it.
		assert.Subset(t, live.GetAnnotations(), want.GetAnnotations(), want.GetKind())
		assert.Equal(t, want.Object["data"], live.Object["data"], want.GetKind())
	}
}

const useEverything = `import boto3, os
env, client = os.environ, boto3.client
client("s3").put_object(Bucket=env["UPLOADS_BUCKET_NAME"], Key="key", Body=b"object")
print(client("s3").get_object(Bucket=env["UPLOADS_BUCKET_NAME"], Key="key")["Body"].read().decode())
message = client("sqs").receive_message(QueueUrl=env["PAYMENTS_QUEUE_URL"], WaitTimeSeconds=20)["Messages"][0]
print(message["Body"])
client("sqs").send_message(QueueUrl=env["ORDERS_QUEUE_URL"], MessageBody="from a pod")
client("dynamodb").put_item(TableName=env["CARTS_TABLE_NAME"], Item={"id": {"S": "item"}})
print(client("dynamodb").get_item(TableName=env["CARTS_TABLE_NAME"], Key={"id": {"S": "item"}})["Item"]["id"]["S"])
kinesis, stream = client("kinesis"), env["EVENTS_STREAM_NAME"]
shard = kinesis.put_record(StreamName=stream, PartitionKey="a", Data=b"record")["ShardId"]
start = kinesis.get_shard_iterator(StreamName=stream, ShardId=shard, ShardIteratorType="TRIM_HORIZON")["ShardIterator"]
print(kinesis.get_records(ShardIterator=start)["Records"][0]["Data"].decode())`

func TestWorkloadIsHardenedUsableKeptAdoptedAndDeleted(t *testing.T) {
	s := connect(t)
	name := labtest.Name("shop")
	manifest := kit.Example(t, "catalog/workload.yaml", "example-shop", name)
	workload := s.ApplyAndWait(t, "default", manifest)[0]
	env, role := s.Variables(t, workload), path.Base(workload.Text("status.roleArn"))
	for _, part := range s.Parts(t, workload) {
		assert.NoError(t, part.Ready(t.Context()), "a Ready object has only Ready parts")
	}
	assertHardened(t, s, env)
	assertRendered(t, s, manifest, workload)

	kit.Must(s.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: new(env["PAYMENTS_QUEUE_URL"]), MessageBody: new("from outside"), MessageGroupId: new("a")}))(t)
	printed := s.InPod(t, "default", useEverything, corev1.PodSpec{ServiceAccountName: name}, corev1.Container{EnvFrom: variablesOf(name)})
	assert.Equal(t, "object\nfrom outside\nitem\nrecord", printed)
	assert.Equal(t, "from a pod", s.Receive(t, env["ORDERS_QUEUE_URL"]))
	subscription := kit.Must(s.SNS.Subscribe(t.Context(), &sns.SubscribeInput{
		TopicArn: new(env["ALERTS_TOPIC_ARN"]), Protocol: new("sqs"), Endpoint: new(env["ORDERS_QUEUE_ARN"]), Attributes: map[string]string{"RawMessageDelivery": "true"},
	}))(t)
	kit.Must(s.SNS.Publish(t.Context(), &sns.PublishInput{TopicArn: new(env["ALERTS_TOPIC_ARN"]), Message: new("alert")}))(t)
	assert.Equal(t, "alert", s.Receive(t, env["ORDERS_QUEUE_URL"]))
	kit.Must(s.SNS.Unsubscribe(t.Context(), &sns.UnsubscribeInput{SubscriptionArn: subscription.SubscriptionArn}))(t)

	s.Delete(t, workload)
	_, err := s.IAM.GetRole(t.Context(), &iam.GetRoleInput{RoleName: &role})
	assert.ErrorContains(t, err, "NoSuchEntity", "removal revokes the access")
	assertHardened(t, s, env)

	workload = s.ApplyAndWait(t, "default", manifest+"  deletionPolicy: Delete\n")[0]
	assert.Equal(t, env, s.Variables(t, workload))
	assert.Equal(t, "object", s.Get(t, env["UPLOADS_BUCKET_NAME"], "key"))
	assert.NotEmpty(t, kit.Must(s.DynamoDB.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: new(env["CARTS_TABLE_NAME"]), Key: item{"id": text("item")}}))(t).Item)

	s.Delete(t, workload)
	_, err = s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: new(env["UPLOADS_BUCKET_NAME"])})
	assert.ErrorContains(t, err, "NotFound", "a full bucket goes too")
	assert.Empty(t, kit.Must(s.SQS.ListQueues(t.Context(), &sqs.ListQueuesInput{QueueNamePrefix: new(path.Base(env["ORDERS_QUEUE_URL"]))}))(t).QueueUrls)
	assert.NotContains(t, kit.Must(s.DynamoDB.ListTables(t.Context(), nil))(t).TableNames, env["CARTS_TABLE_NAME"])
	assert.NotContains(t, kit.Must(s.Kinesis.ListStreams(t.Context(), nil))(t).StreamNames, env["EVENTS_STREAM_NAME"])
}

// The emulators enforce no IAM policy, so what IAM holds is evaluated here.
func TestReadCannotWriteAndNoWorkloadReachesAnothers(t *testing.T) {
	s := connect(t)
	objects := s.ApplyAndWait(t, "default", kit.Workload(labtest.Name("reader"), "Delete", "files: {engine: s3}, rows: {engine: dynamodb}")+
		kit.Workload(labtest.Name("writer"), "Delete", "files: {engine: s3, access: readwrite}, rows: {engine: dynamodb, access: readwrite}"))
	ours := map[string]string{"s3:ResourceAccount": s.AccountID}
	for i, o := range objects {
		policy := kit.Must(rolePolicy(t, s, o))(t)
		for j, owner := range objects {
			env := s.Variables(t, owner)
			object, table := "arn:aws:s3:::"+env["FILES_BUCKET_NAME"]+"/key", fmt.Sprintf("arn:aws:dynamodb:%s:%s:table/%s", s.Region, s.AccountID, env["ROWS_TABLE_NAME"])
			assert.Equal(t, i == j, policy.Allows("s3:GetObject", object, ours))
			assert.False(t, policy.Allows("s3:GetObject", object, map[string]string{"s3:ResourceAccount": "999999999999"}))
			assert.Equal(t, i == j, policy.Allows("dynamodb:Query", table, nil))
			assert.Equal(t, i == j && i == 1, policy.Allows("s3:PutObject", object, ours))
			assert.Equal(t, i == j && i == 1, policy.Allows("dynamodb:DeleteItem", table, nil))
			assert.False(t, policy.Allows("s3:PutBucketPolicy", path.Dir(object), ours))
		}
	}
}

func TestBucketViewHasItsRulesAndShowsAPartsError(t *testing.T) {
	s := connect(t)
	name, owner := labtest.Name("uploads"), labtest.Name("owner")
	manifest := kit.Example(t, "catalog/bucket.yaml", "example-uploads", name) + "  deletionPolicy: Delete\n  workloadRef: {name: " + owner + "}\n"
	bucket := s.Apply(t, "default", manifest)[0]
	s.Eventually(t, kit.Fails(bucket, "PartsSynced", "NoSuchEntity"))
	status, _ := kit.Condition(bucket, "Ready")
	assert.Equal(t, "False", status)

	workload := s.ApplyAndWait(t, "default", kit.Workload(owner, "Retain", ""))[0]
	s.Wait(t, bucket)
	assertRendered(t, s, manifest, bucket)
	aws := new(bucket.Text("status.awsName"))
	assert.EqualValues(t, 30, *kit.Must(s.S3.GetBucketLifecycleConfiguration(t.Context(), &s3.GetBucketLifecycleConfigurationInput{Bucket: aws}))(t).Rules[0].Expiration.Days)
	assert.Equal(t, []string{"https://app.example.com"}, kit.Must(s.S3.GetBucketCors(t.Context(), &s3.GetBucketCorsInput{Bucket: aws}))(t).CORSRules[0].AllowedOrigins)
	attached := kit.Must(s.IAM.ListAttachedRolePolicies(t.Context(), &iam.ListAttachedRolePoliciesInput{RoleName: new(path.Base(workload.Text("status.roleArn")))}))(t).AttachedPolicies
	require.Len(t, attached, 1)
	assert.Equal(t, bucket.Text("status.policyArn"), *attached[0].PolicyArn)

	_, err := s.TryApply(t, "default", strings.Replace(manifest, "us-east-1", "eu-west-1", 1))
	assert.ErrorContains(t, err, "region cannot be changed")
}

func TestDatabaseIsHardenedKeepsItsPasswordAndIsDeletedWithASnapshot(t *testing.T) {
	s := connect(t)
	needDatabases(t, s)
	name := labtest.Name("db")
	manifest := fmt.Sprintf("apiVersion: storage.platform.io/v1alpha1\nkind: AppWorkloadDatabase\nmetadata: {name: %s}\nspec:\n  storageGB: 30\n", name)
	both := s.ApplyAndWait(t, "default", manifest+"---\n"+strings.Replace(manifest, name, labtest.Name("other"), 1)+"  deletionPolicy: Delete\n")
	database, other := both[0], both[1]
	identifier, id := database.Text("status.awsName"), kit.Find(t, s.Parts(t, database), "Instance").Text("status.atProvider.resourceId")
	connection := func() map[string][]byte {
		return kit.Must(s.Kube.CoreV1().Secrets("default").Get(t.Context(), name+"-conn", metav1.GetOptions{}))(t).Data
	}
	hardened := func() {
		var out struct{ DBInstances []map[string]any }
		require.NoError(t, json.Unmarshal([]byte(aws(t, s, "rds", "describe-db-instances", "--db-instance-identifier", identifier)), &out))
		assert.Subset(t, out.DBInstances[0], map[string]any{
			"StorageEncrypted": true, "StorageType": "gp3", "BackupRetentionPeriod": 7.0, "DeletionProtection": true, "PubliclyAccessible": false,
			"MultiAZ": true, "IAMDatabaseAuthenticationEnabled": true, "AllocatedStorage": 30.0, "DBInstanceClass": "db.t3.medium",
		})
	}
	hardened()
	before := connection()
	assert.Len(t, before["password"], 40)
	assert.NotEmpty(t, before["host"])
	assert.Equal(t, string(before["host"]), database.Text("status.endpoint"))
	assert.Contains(t, kit.Find(t, s.Parts(t, database), "Policy").Text("spec.forProvider.policy"), ":dbuser:"+id+"/app")
	assert.NotContains(t, kit.Find(t, s.Parts(t, other), "Policy").Text("spec.forProvider.policy"), id, "each database has an id of its own")

	s.Delete(t, database, other)
	hardened()
	database = s.ApplyAndWait(t, "default", manifest)[0]
	assert.Equal(t, id, kit.Find(t, s.Parts(t, database), "Instance").Text("status.atProvider.resourceId"), "it is adopted")
	after := connection()
	// A lab's server gets a new certificate with its object.
	delete(before, "ca.crt")
	delete(after, "ca.crt")
	assert.Equal(t, before, after)

	s.Apply(t, "default", manifest+"  deletionPolicy: Delete\n")
	s.Delete(t, database)
	assert.NotContains(t, aws(t, s, "rds", "describe-db-instances"), identifier)
	assert.Contains(t, aws(t, s, "rds", "describe-db-snapshots"), identifier+"-final-")
}

func TestClusterAndValidateRefuseWithTheSameMessage(t *testing.T) {
	s := connect(t)
	stranger := s.Namespace(t)
	cases := map[string][2]string{
		"namespace " + stranger + " belongs to no team": {stranger, "a: {engine: s3}"},
		"region mars-1 is not allowed":                  {"default", "a: {engine: s3, region: mars-1}"},
		"the kind of engine s3 is bucket":               {"default", "a: {engine: s3, kind: stream}"},
		"fifo is an option of sqs only":                 {"default", "a: {engine: s3, fifo: true}"},
		"a.notify names b, which is not an entry":       {"default", "a: {engine: s3, notify: [{to: b}]}"},
		"names a, whose engine is not sqs;":             {"default", "a: {engine: sns, subscribers: [a]}"},
		"names b, which is a FIFO queue":                {"default", "a: {engine: sns, subscribers: [b]}, b: {engine: sqs, fifo: true}"},
		"should match":                                  {"default", "a: {engine: dynamodb, partitionKey: '${file(\"x\")}'}"},
	}
	for message, c := range cases {
		manifest := strings.Replace(kit.Workload("refused", "Retain", c[1]), "refused", "refused, namespace: "+c[0], 1)
		_, err := s.TryApply(t, "", manifest)
		assert.ErrorContains(t, err, message)
		_, err = awslab(t, manifest, "validate", "-")
		assert.ErrorContains(t, err, message)
	}
}

func TestEntryCannotChangeItsEngine(t *testing.T) {
	s := connect(t)
	name := labtest.Name("frozen")
	s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", "a: {engine: sns}"))
	_, err := s.TryApply(t, "default", kit.Workload(name, "Delete", "a: {engine: sqs}"))
	assert.ErrorContains(t, err, "engine cannot be changed")
}

func TestTeamRoleWritesCatalogObjectsButNoRawResources(t *testing.T) {
	s := connect(t)
	namespace := s.Namespace(t)
	kit.Must(s.Kube.RbacV1().RoleBindings(namespace).Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "team"}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "awslab-team"}, Subjects: []rbacv1.Subject{{Kind: "User", Name: "developer"}},
	}, metav1.CreateOptions{}))(t)
	may := func(verb, group, resource string) bool {
		return allowed(t, s, "developer", authorizationv1.ResourceAttributes{Namespace: namespace, Verb: verb, Group: group, Resource: resource})
	}
	s.Eventually(t, func(context.Context) error {
		return errors.Join(kit.Want("creating a Workload", may("create", "platform.io", "workloads"), true), kit.Want("reading a Bucket", may("get", "s3.aws.m.upbound.io", "buckets"), true))
	})
	for _, verb := range []string{"create", "patch", "delete"} {
		assert.False(t, may(verb, "s3.aws.m.upbound.io", "buckets") || may(verb, "iam.aws.m.upbound.io", "roles") || may(verb, "aws.m.upbound.io", "providerconfigs"), verb)
	}
}

func rolePolicy(t *testing.T, s *kit.Stack, workload *labtest.Object) (testutil.Policy, error) {
	stored, err := s.IAM.GetRolePolicy(t.Context(), &iam.GetRolePolicyInput{RoleName: new(path.Base(workload.Text("status.roleArn"))), PolicyName: new("resources")})
	if err != nil {
		return testutil.Policy{}, err
	}
	return testutil.ParsePolicy(t, kit.Must(url.PathUnescape(*stored.PolicyDocument))(t)), nil
}
