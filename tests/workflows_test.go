//go:build live

package tests

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

type item = map[string]dynamotypes.AttributeValue

func text(value string) dynamotypes.AttributeValue {
	return &dynamotypes.AttributeValueMemberS{Value: value}
}

func zipped(t *testing.T, source string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	header := &zip.FileHeader{Name: "index.py"}
	header.SetMode(0o644)
	kit.Must(io.WriteString(kit.Must(archive.CreateHeader(header))(t), source))(t)
	require.NoError(t, archive.Close())
	return data.String()
}

func TestQuickstartIsReadyWithARNsAndTheCLIListsItsBucket(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	name := labtest.Name("quickstart")
	for _, o := range s.ApplyAndWait(t, "default", kit.Example(t, "quickstart/resources.yaml", "quickstart", name)) {
		assert.Regexp(t, "^arn:aws:", o.Text("status.atProvider.arn"), o.GetKind())
		assert.NotEmpty(t, o.Text("status.atProvider.id"), o.GetKind())
	}
	assert.Contains(t, aws(t, s, "s3", "ls"), name+"-files")
}

func TestRESTAPIIsCreatedCalledUpdatedAndDeleted(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	namespace, name := "default", labtest.Name("api")
	objects := s.ApplyAndWait(t, namespace, kit.Example(t, "workflows/rest-api/1-api.yaml", "example-api", name))
	stage := s.ApplyAndWait(t, namespace, kit.Example(t, "workflows/rest-api/2-stage.yaml", "example-api", name))
	id := kit.Find(t, objects, "RestAPI").Text("status.atProvider.id")
	call := func() string {
		response, err := http.Get(s.Endpoints.External + "/_aws/execute-api/" + id + "/dev/hello?name=you")
		require.NoError(t, err)
		defer response.Body.Close()
		return fmt.Sprintf("%d %s", response.StatusCode, kit.Must(io.ReadAll(response.Body))(t))
	}
	assert.Equal(t, "200 Hello, you", call())
	assert.Equal(t, s.Endpoints.External+"/_aws/execute-api/"+id+"/dev/", statusOf(t, stage[1]).URL)

	s.ApplyAndWait(t, namespace, kit.Example(t, "workflows/rest-api/1-api.yaml", "example-api", name, "GREETING: Hello", "GREETING: Welcome", "Greets", "Welcomes"))
	stage = append(stage, s.ApplyAndWait(t, namespace, kit.Resource("apigateway", "Deployment", name+"-2", "restApiId: "+id))[0])
	kit.Patch(t, stage[1], `{"spec": {"forProvider": {"deploymentId": "`+stage[2].Text("status.atProvider.id")+`"}}}`)
	s.Eventually(t, func(ctx context.Context) error {
		api := kit.Must(s.Gateway.GetRestApi(ctx, &apigateway.GetRestApiInput{RestApiId: &id}))(t)
		live := kit.Must(s.Gateway.GetStage(ctx, &apigateway.GetStageInput{RestApiId: &id, StageName: new("dev")}))(t)
		return errors.Join(kit.Want("the answer", call(), "200 Welcome, you"), kit.Want("the description", *api.Description, "Welcomes its caller"),
			kit.Want("the stage's deployment", *live.DeploymentId, stage[2].Text("status.atProvider.id")))
	})

	s.Delete(t, slices.Concat(stage, objects)...)
	_, err := s.Gateway.GetRestApi(t.Context(), &apigateway.GetRestApiInput{RestApiId: &id})
	assert.ErrorContains(t, err, "NotFound")
	assert.NotContains(t, call(), "200")
}

func TestDeprecatedVersionIsServedThroughConversion(t *testing.T) {
	s := connect(t)
	name := labtest.Name("test-api")
	api := s.ApplyAndWait(t, "", fmt.Sprintf(`{apiVersion: apigateway.aws.upbound.io/v1beta1, kind: RestAPI, metadata: {name: %s}, spec: {providerConfigRef: {name: localstack},
  forProvider: {name: %[1]s, description: Test API, region: us-east-1, endpointConfiguration: [{types: [REGIONAL]}]}}}`, name))[0]
	assert.Contains(t, aws(t, s, "apigateway", "get-rest-api", "--rest-api-id", api.Text("status.atProvider.id")), `"description": "Test API"`)
	latest := s.Ref(t, "apigateway.aws.upbound.io/v1beta2", "RestAPI", "", name)
	require.NoError(t, latest.Refresh(t.Context()))
	assert.IsType(t, map[string]any{}, latest.Object["spec"].(map[string]any)["forProvider"].(map[string]any)["endpointConfiguration"])
}

func TestFunctionRunsAndThenRunsNewCode(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	namespace, name := "default", labtest.Name("function")
	s.ApplyAndWait(t, namespace, kit.Example(t, "workflows/function.yaml", "example-function", name))
	invoke := func() string {
		return string(kit.Must(s.Lambda.Invoke(t.Context(), &lambda.InvokeInput{FunctionName: &name, Payload: []byte(`{"n": 20}`)}))(t).Payload)
	}
	assert.JSONEq(t, `{"version": 1, "event": {"n": 20}}`, invoke())

	s.Put(t, name, "v2.zip", zipped(t, "def handler(event, context):\n    return event['n'] * 2 + 2\n"))
	s.ApplyAndWait(t, namespace, kit.Example(t, "workflows/function.yaml", "example-function", name, "s3Key: v1.zip", "s3Key: v2.zip"))
	s.Eventually(t, func(context.Context) error { return kit.Want("the answer", strings.TrimSpace(invoke()), "42") })
	kit.Must(s.S3.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: &name, Key: new("v2.zip")}))(t)
}

func TestTableWithASortKeyAndAnIndexStaysSyncedKeepsItemsAndIsDeleted(t *testing.T) {
	s := connect(t)
	name := labtest.Name("orders")
	objects := s.ApplyAndWait(t, "default", kit.Example(t, "workflows/table.yaml", "example-orders", name))
	table := kit.Must(s.DynamoDB.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &name}))(t).Table
	assert.Equal(t, []dynamotypes.KeySchemaElement{{AttributeName: new("customer"), KeyType: "HASH"}, {AttributeName: new("order"), KeyType: "RANGE"}}, table.KeySchema)
	require.Len(t, table.GlobalSecondaryIndexes, 1)
	assert.Equal(t, "by-state", *table.GlobalSecondaryIndexes[0].IndexName)

	number := &dynamotypes.AttributeValueMemberN{Value: "7"}
	row := item{"customer": text("é"), "order": number, "state": text("paid")}
	kit.Must(s.DynamoDB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &name, Item: row}))(t)
	assert.Equal(t, row, kit.Must(s.DynamoDB.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: &name, Key: item{"customer": text("é"), "order": number}}))(t).Item)
	found := kit.Must(s.DynamoDB.Query(t.Context(), &dynamodb.QueryInput{
		TableName: &name, IndexName: new("by-state"), KeyConditionExpression: new("#state = :state"),
		ExpressionAttributeNames: map[string]string{"#state": "state"}, ExpressionAttributeValues: item{":state": text("paid")},
	}))(t)
	assert.Len(t, found.Items, 1)

	// Such a table has stayed unsynced, or been updated without end, for the real provider's users.
	s.ApplyAndWait(t, objects[0].GetNamespace(), kit.Example(t, "workflows/table.yaml", "example-orders", name,
		"forProvider:\n", "forProvider:\n    tags: {edited: once}\n"))
	for end := time.Now().Add(2 * poll(t, s)); time.Now().Before(end); time.Sleep(time.Second) {
		require.NoError(t, objects[0].Ready(t.Context()))
	}
	s.AtRest(t, objects...)
	s.Delete(t, objects...)
	_, err := s.DynamoDB.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &name})
	assert.ErrorContains(t, err, "ResourceNotFound")
}

func TestTopicFeedsAQueueThatTriggersAFunction(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	name := labtest.Name("events")
	topic := s.ApplyAndWait(t, "default", kit.Example(t, "workflows/topic.yaml", "example-events", name))[0]
	kit.Must(s.SNS.Publish(t.Context(), &sns.PublishInput{TopicArn: new(topic.Text("status.atProvider.arn")), Message: new("order 17")}))(t)
	s.Eventually(t, func(ctx context.Context) error {
		stored := kit.Must(s.DynamoDB.GetItem(ctx, &dynamodb.GetItemInput{TableName: &name, Key: item{"id": text("order 17")}}))(t).Item
		return kit.Want("the number of stored attributes", len(stored), 1)
	})
}

func TestOddKeysComeBackUnchangedByEveryHostName(t *testing.T) {
	s := connect(t)
	name := labtest.Name("keys")
	s.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", name, "forceDestroy: true"))
	address := kit.Must(url.Parse(s.Endpoints.External))(t).Host
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	through := func(host string) *kit.Stack {
		return &kit.Stack{S3: s3.New(s.S3.Options(), func(o *s3.Options) {
			o.BaseEndpoint, o.HTTPClient = new("http://"+host), &http.Client{Transport: &http.Transport{DialContext: dial}}
		})}
	}
	keys := []string{"a//b", "a/../b", "a%2Fb", "é ü+.txt", "a/b", "b"}
	for _, host := range []string{s.Endpoints.IngressHost, "localhost", "127.0.0.1", "host.docker.internal", "localhost.localstack.cloud", "s3.localhost.localstack.cloud"} {
		for _, key := range keys {
			through(host).Put(t, name, key, host+key)
		}
		var listed []string
		for _, object := range kit.Must(through(host).S3.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: &name}))(t).Contents {
			listed = append(listed, *object.Key)
			assert.Equal(t, host+*object.Key, through(host).Get(t, name, *object.Key))
		}
		assert.ElementsMatch(t, keys, listed, host)
	}
	byHost := through("s3.localhost.localstack.cloud")
	byHost.S3 = s3.New(byHost.S3.Options(), func(o *s3.Options) { o.UsePathStyle = false })
	assert.Equal(t, "s3.localhost.localstack.clouda/b", byHost.Get(t, name, "a/b"), "the host may name the bucket")
	_, err := through("other.example.com").S3.ListBuckets(t.Context(), nil)
	assert.ErrorContains(t, err, "404", "the Ingress answers to no other host")
}

func TestFiftyMegabytesPassTheIngressWholeAndInParts(t *testing.T) {
	s := connect(t)
	name, data := labtest.Name("large"), make([]byte, 50_000_000)
	s.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", name, "forceDestroy: true"))
	kit.Must(rand.NewChaCha8([32]byte{}).Read(data))(t)
	s.Put(t, name, "whole", string(data))

	upload := kit.Must(s.S3.CreateMultipartUpload(t.Context(), &s3.CreateMultipartUploadInput{Bucket: &name, Key: new("parts")}))(t)
	var parts s3types.CompletedMultipartUpload
	for chunk := range slices.Chunk(data, 8<<20) {
		number := int32(len(parts.Parts) + 1)
		part := kit.Must(s.S3.UploadPart(t.Context(), &s3.UploadPartInput{Bucket: &name, Key: upload.Key, UploadId: upload.UploadId, PartNumber: &number, Body: bytes.NewReader(chunk)}))(t)
		parts.Parts = append(parts.Parts, s3types.CompletedPart{ETag: part.ETag, PartNumber: &number})
	}
	kit.Must(s.S3.CompleteMultipartUpload(t.Context(), &s3.CompleteMultipartUploadInput{Bucket: &name, Key: upload.Key, UploadId: upload.UploadId, MultipartUpload: &parts}))(t)
	for _, key := range []string{"whole", "parts"} {
		assert.Equal(t, sha256.Sum256(data), sha256.Sum256([]byte(s.Get(t, name, key))), key)
	}
}

func TestOneQueueURLWorksInsideAndOutsideTheCluster(t *testing.T) {
	s := connect(t)
	namespace, name := "default", labtest.Name("both-ways")
	queue := s.ApplyAndWait(t, namespace, kit.Resource("sqs", "Queue", name, "name: "+name))[0]
	address := queue.Text("status.atProvider.url")
	kit.Must(s.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: &address, MessageBody: new("from outside")}))(t)
	script := fmt.Sprintf(`import boto3
url = %q
sqs = boto3.client("sqs", %q, endpoint_url=url.rsplit("/", 2)[0], aws_access_key_id="test", aws_secret_access_key="test")
message = sqs.receive_message(QueueUrl=url, WaitTimeSeconds=20)["Messages"][0]
sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
sqs.send_message(QueueUrl=url, MessageBody="from a pod")
print(message["Body"])`, address, "us-east-1")
	assert.Equal(t, "from outside", s.InPod(t, namespace, script, corev1.PodSpec{}, corev1.Container{}))
	assert.Equal(t, "from a pod", s.Receive(t, address))
	assert.NoError(t, queue.Ready(t.Context()))
}

func TestGlobalTableIsMade(t *testing.T) {
	s := connect(t)
	if !s.Capabilities.Serves("dynamodb", "GlobalTable") {
		t.Skip("capabilities.missingKinds has dynamodb/GlobalTable")
	}
	namespace, name := "default", labtest.Name("global")
	s.ApplyAndWait(t, namespace, kit.Resource("dynamodb", "Table", name, kit.TableFields+"streamEnabled: true, streamViewType: NEW_AND_OLD_IMAGES"))
	global := s.ApplyAndWait(t, namespace, kit.Resource("dynamodb", "GlobalTable", name, "replica: [{regionName: us-east-1}]"))[0]
	assert.Contains(t, global.Text("status.atProvider.arn"), "global-table/"+name)
}
