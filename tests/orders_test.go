//go:build live

package tests

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// startOrders runs the example's service through `awslab run`, and returns its URL. At the test's end it must stop cleanly.
func startOrders(t *testing.T, service string) string {
	cmd := exec.CommandContext(context.Background(), kit.Must(binary())(t), "run", "orders", "-n", "shop", "--", "env", "LISTEN=127.0.0.1:0", service)
	cmd.Dir = testutil.Root()
	log := bufio.NewScanner(kit.Must(cmd.StderrPipe())(t))
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		for log.Scan() {
			t.Log(log.Text())
		}
		assert.NoError(t, cmd.Wait(), "the service gets the signal, and its exit code is awslab's")
	})
	for log.Scan() {
		if _, address, found := strings.Cut(log.Text(), "listening on "); found {
			return address
		}
		t.Log(log.Text())
	}
	t.Fatal("the service has ended")
	return ""
}

// ordersPod waits for the program, since a test can push no image. It is wired as the example's README says.
const ordersPod = `
apiVersion: v1
kind: Pod
metadata: {name: orders}
spec:
  serviceAccountName: orders
  terminationGracePeriodSeconds: 1
  containers:
    - name: orders
      image: %s
      command: [python3, -c, "import os, time\nwhile not os.path.exists('/tmp/copied'): time.sleep(0.1)\nos.chmod('/tmp/orders', 0o755)\nos.execv('/tmp/orders', ['orders'])"]
      envFrom: [{configMapRef: {name: orders-resources}}, {secretRef: {name: orders-credentials}}]`

func startOrdersPod(t *testing.T, s *kit.Stack, program string) {
	s.Apply(t, "shop", fmt.Sprintf(ordersPod, s.Versions.LocalStackImage))
	s.Eventually(t, func(ctx context.Context) error {
		send := exec.CommandContext(ctx, "kubectl", "exec", "-i", "-n", "shop", "orders", "--", "sh", "-c", "cat >/tmp/orders && mkdir /tmp/copied")
		send.Stdin = bytes.NewReader(kit.Must(os.ReadFile(program))(t))
		_, _, err := kit.Run(send)
		return err
	})
	s.Eventually(t, func(ctx context.Context) error {
		log, err := s.Kube.CoreV1().Pods("shop").GetLogs("orders", &corev1.PodLogOptions{}).DoRaw(ctx)
		if !bytes.Contains(log, []byte("listening on")) {
			return errors.Join(err, fmt.Errorf("the service has logged %q", log))
		}
		return nil
	})
}

func request(t *testing.T, method, address, body string) string {
	response, err := http.DefaultClient.Do(kit.Must(http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body)))(t))
	require.NoError(t, err)
	defer response.Body.Close()
	return strings.TrimSpace(fmt.Sprintf("%d %s", response.StatusCode, kit.Must(io.ReadAll(response.Body))(t)))
}

// in runs a shell's command with a Workload's variables.
func in(t *testing.T, workload, command string) string {
	return strings.TrimSpace(kit.Must(awslab(t, "", "run", workload, "-n", "shop", "--", "sh", "-c", command))(t))
}

func TestTheOrdersExampleRunsSharesAndIsFoundOnceRemoved(t *testing.T) {
	s := connect(t)
	if !slices.Contains(s.Engines, "secret") || !slices.Contains(s.Engines, "parameter") {
		t.Skip("the stack needs the services and the team that examples/orders/README.md lists")
	}
	s.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
	manifest := kit.Example(t, "orders/workloads.yaml")
	objects := s.ApplyAndWait(t, "shop", manifest)
	orders, reports := objects[0], objects[1]
	env := s.Env(t, "shop", "orders")

	denials := func() string {
		return kit.Must(awslab(t, "", "trace", "orders", "-n", "shop", "--denied", "--json"))(t)
	}
	earlierDenials := denials()
	program := filepath.Join(t.TempDir(), "orders")
	kit.Must(run.Options{Dir: testutil.Root()}.Output(t.Context(), "go", "build", "-buildvcs=false", "-o", program, "./examples/orders"))(t)
	t.Run("the service", func(t *testing.T) {
		service := startOrders(t, program) + "/orders/"
		assert.Equal(t, "202", request(t, http.MethodPut, service+"17", `{"item": "tea"}`))
		assert.Equal(t, "ordered 17", s.Receive(t, env["AUDIT_QUEUE_URL"]))
		assert.Equal(t, `200 {"id":"17","item":"tea"}`, request(t, http.MethodGet, service+"17", ""))

		s.Put(t, env["UPLOADS_BUCKET_NAME"], "elsewhere", "not an order either")
		assert.Equal(t, "202", request(t, http.MethodPut, service+"poison", "not an order"))
		s.Eventually(t, func(ctx context.Context) error {
			return kit.Want("the number of dead letters", queueAttributes(t, s, env["INCOMING_DLQ_URL"])["ApproximateNumberOfMessages"], "1")
		})
		assert.Contains(t, s.Receive(t, env["INCOMING_DLQ_URL"]), "poison")
	})
	t.Run("the service as a pod", func(t *testing.T) {
		if len(s.StandIns) == 0 {
			t.Skip("only the embedded cluster's images have this machine's C library, which the program needs")
		}
		startOrdersPod(t, s, program)
		s.Put(t, env["UPLOADS_BUCKET_NAME"], "new/19", `{"item": "tea"}`)
		assert.Equal(t, "ordered 19", s.Receive(t, env["AUDIT_QUEUE_URL"]))
	})
	assert.Equal(t, "dark", in(t, "orders", `aws ssm get-parameter --name "$THEME_PARAMETER_NAME" --query Parameter.Value --output text`))
	aws(t, s, "secretsmanager", "put-secret-value", "--secret-id", env["API_KEY_SECRET_NAME"], "--secret-string", "set-by-hand")
	assert.JSONEq(t, `{"item": "tea"}`, in(t, "reports", `aws s3 cp "s3://$FILES_BUCKET_NAME/new/17" -`))

	assert.Contains(t, refused(t, "shop", "reports", `echo 1 | aws s3 cp - "s3://$FILES_BUCKET_NAME/new/18"`),
		"set spec.uses.files.access to readwrite in Workload shop/reports (or to write, if it never reads), and have {workload: reports, access: readwrite}")
	assert.Equal(t, earlierDenials, denials(), "the service needs no more than it has")
	asReports := s3.NewFromConfig(s.AWSAs(t, "shop", "reports"))
	read := func(ctx context.Context) error {
		_, err := asReports.HeadObject(ctx, &s3.HeadObjectInput{Bucket: new(env["UPLOADS_BUCKET_NAME"]), Key: new("new/17")})
		return err
	}
	require.NoError(t, read(t.Context()))
	assert.ErrorContains(t, reports.API.Delete(t.Context(), "reports", metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}),
		"cannot leave its parts behind")
	s.Apply(t, "shop", strings.Replace(manifest, ", grants: [{workload: reports, access: read}]", "", 1))
	assert.Contains(t, blamed(t, s, reports, "not-granted").Cause, "add {workload: reports, access: read} to spec.resources.uploads.grants")
	s.Eventually(t, func(ctx context.Context) error {
		return errors.Join(kit.Want("whether a read is denied", strings.Contains(fmt.Sprint(read(ctx)), "403"), true),
			kit.Want("the variable", s.Variables(t, reports)["FILES_BUCKET_NAME"], ""))
	})

	s.Delete(t, orders, reports)
	retained := kit.Must(awslab(t, "", "status", "--retained"))(t)
	for _, entry := range []string{"uploads: {engine: s3}", "incoming: {engine: sqs, deadLetter: {}}", "api-key: {engine: secret}", "theme: {engine: parameter}",
		"events: {engine: sns}", "carts: {engine: dynamodb}", "db: {engine: postgres, access: readwrite}"} {
		assert.Contains(t, retained, "add `"+entry+"` to Workload shop/orders")
	}
	orders = s.ApplyAndWait(t, "shop", strings.ReplaceAll(manifest, "spec:\n", "spec:\n  deletionPolicy: Delete\n"))[0]
	assert.NotContains(t, kit.Must(awslab(t, "", "status", "--retained"))(t), "shop/orders")
	assert.Equal(t, "set-by-hand", in(t, "orders", `aws secretsmanager get-secret-value --secret-id "$API_KEY_SECRET_NAME" --query SecretString --output text`))
	for _, part := range s.Parts(t, orders) {
		assert.NotContains(t, fmt.Sprint(part.Object), "set-by-hand")
	}
	again := s.Env(t, "shop", "orders")
	assert.Equal(t, "tea", kit.Must(kit.Query(t.Context(), again, "postgres", env["DB_DB_PASSWORD"], "SELECT item FROM orders"))(t))
	s.Delete(t, orders)
	s.Eventually(t, func(context.Context) error {
		return kit.Want("whether something is left", strings.Contains(kit.Must(awslab(t, "", "status", "--retained"))(t), "shop/orders"), false)
	})
}

func queueAttributes(t *testing.T, s *kit.Stack, queue string) map[string]string {
	return kit.Must(s.SQS.GetQueueAttributes(t.Context(), &sqs.GetQueueAttributesInput{QueueUrl: &queue, AttributeNames: []sqstypes.QueueAttributeName{"All"}}))(t).Attributes
}

func TestWiringIsAddedToWhatExistsDeliversAndIsRemovedAgain(t *testing.T) {
	s := connect(t)
	if !slices.Contains(s.Services, "kms") {
		t.Skip("a bucket can notify a topic only if awslab:services has kms")
	}
	name := labtest.Name("wired")
	plain := kit.Workload(name, "Delete", "files: {engine: s3}, news: {engine: sns}, inbox: {engine: sqs}, "+
		"rows: {engine: dynamodb, indexes: {byDay: {partitionKey: day}}}")
	workload := s.ApplyAndWait(t, "default", plain)[0]
	s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", `files: {engine: s3, notify: [{to: news, suffix: .csv}]},
    news: {engine: sns, subscribers: [inbox]}, inbox: {engine: sqs, deadLetter: {}},
    rows: {engine: dynamodb, ttl: expiresAt, indexes: {byUser: {partitionKey: userId}}}`))
	env := s.Env(t, "default", name)
	bucket, topic, table := new(env["FILES_BUCKET_NAME"]), new(env["NEWS_TOPIC_ARN"]), new(env["ROWS_TABLE_NAME"])
	// inAWS describes all that the wiring sets.
	inAWS := func(ctx context.Context) string {
		attributes := kit.Must(s.SNS.GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: topic}))(t).Attributes
		queue := queueAttributes(t, s, env["INBOX_QUEUE_URL"])
		return fmt.Sprintln(
			len(kit.Must(s.S3.GetBucketNotificationConfiguration(ctx, &s3.GetBucketNotificationConfigurationInput{Bucket: bucket}))(t).TopicConfigurations),
			len(kit.Must(s.SNS.ListSubscriptionsByTopic(ctx, &sns.ListSubscriptionsByTopicInput{TopicArn: topic}))(t).Subscriptions),
			len(kit.Must(s.DynamoDB.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: table}))(t).Table.GlobalSecondaryIndexes),
			kit.Must(s.DynamoDB.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: table}))(t).TimeToLiveDescription.TimeToLiveStatus,
			attributes["KmsMasterKeyId"] != "alias/aws/sns", strings.Contains(attributes["Policy"], *bucket),
			strings.Contains(queue["Policy"], *topic), queue["RedrivePolicy"] != "")
	}
	s.Eventually(t, func(ctx context.Context) error {
		return kit.Want("AWS", inAWS(ctx), "1 1 1 ENABLED true true true true\n")
	})
	s.Put(t, *bucket, "a.txt", "")
	s.Put(t, *bucket, "b.csv", "")
	message := s.Receive(t, env["INBOX_QUEUE_URL"])
	if strings.Contains(message, "s3:TestEvent") {
		message = s.Receive(t, env["INBOX_QUEUE_URL"])
	}
	assert.Contains(t, message, "b.csv")
	kit.Must(s.DynamoDB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: table, Item: item{"id": text("1"), "userId": text("ann")}}))(t)
	assert.Len(t, kit.Must(s.DynamoDB.Query(t.Context(), &dynamodb.QueryInput{
		TableName: table, IndexName: new("byUser"), KeyConditionExpression: new("userId = :u"), ExpressionAttributeValues: item{":u": text("ann")},
	}))(t).Items, 1)
	s.AtRest(t, workload)

	s.Apply(t, "default", strings.Replace(plain, ", indexes: {byDay: {partitionKey: day}}", "", 1))
	s.Eventually(t, func(ctx context.Context) error {
		return kit.Want("AWS", inAWS(ctx), "0 0 0 DISABLED false false false false\n")
	})
	s.Wait(t, workload)
}
