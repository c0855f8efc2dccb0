//go:build disruptive

package disruptive

import (
	"archive/zip"
	"compress/gzip"
	"context"
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// seed is a lab's objects and data. AWS chooses the IDs of its queue and its API.
type seed struct {
	env   map[string]string
	apiID string
}

func seedManifest(more string) string {
	return kit.Workload("data", "Delete", kit.Servers+", files: {engine: s3, grants: [{workload: reader, namespace: team-a}]}, "+
		"jobs: {engine: sqs}, carts: {engine: dynamodb, ttl: expiresAt}"+more)
}

func sow(t *testing.T, l *lab) seed {
	l.apply(t, "default", namespace("team-a"))
	retained := l.apply(t, "default", kit.Workload("gone", "Retain", "files: {engine: s3}"))
	api := l.apply(t, "default", kit.Resource("apigateway", "RestAPI", "api", "name: seeded"))[0]
	objects := append(l.apply(t, "default", seedManifest("")), api)
	objects = append(objects, l.apply(t, "team-a", kit.Workload("reader", "Delete", "")+
		"  uses: {theirs: {workload: data, namespace: default, resource: files}}\n")...)
	l.Wait(t, retained...)
	l.Delete(t, retained...)
	l.Wait(t, objects...)
	s := seed{env: l.Env(t, "default", "data"), apiID: api.Text("status.atProvider.id")}
	l.Put(t, s.env["FILES_BUCKET_NAME"], "note", "seeded")
	kit.Must(l.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: new(s.env["JOBS_QUEUE_URL"]), MessageBody: new("seeded")}))(t)
	kit.Must(kit.Query(t.Context(), s.env, "postgres", s.env["DB_DB_PASSWORD"], "CREATE TABLE notes AS SELECT 'seeded' AS a; SELECT 1"))(t)
	require.Equal(t, ":1", kit.Must(kit.Ask(t.Context(), s.env, s.env["CACHE_CACHE_PASSWORD"], "INCR visits"))(t))
	return s
}

// use checks that a lab is as it was sown, with no wait, and then changes all its data.
func (s seed) use(t *testing.T, l *lab) {
	t.Helper()
	ctx := t.Context()
	report := l.report(t)
	if strings.Contains(report.Tree(false), "dial tcp") {
		// A poll that began while the emulator was stopped can fail only now. The provider then reads again.
		l.waitHealthy(t)
		report = l.report(t)
	}
	require.True(t, report.Healthy, report.Tree(false))
	assert.Len(t, report.Resources, 3)
	env := l.Env(t, "default", "data")
	assert.Equal(t, s.env["DB_DB_PASSWORD"], env["DB_DB_PASSWORD"])
	assert.Equal(t, "seeded", kit.Must(kit.QueryAt(ctx, env["DB_DB_URL"], "SELECT a FROM notes"))(t))
	kit.Must(kit.Query(ctx, env, "postgres", env["DB_DB_PASSWORD"], "UPDATE notes SET a = 'used' RETURNING a"))(t)
	assert.Equal(t, ":2", kit.Must(kit.Ask(ctx, env, env["CACHE_CACHE_PASSWORD"], "INCR visits"))(t))
	assert.Equal(t, "seeded", l.Get(t, env["FILES_BUCKET_NAME"], "note"))
	l.Put(t, env["FILES_BUCKET_NAME"], "note", "used")
	assert.Equal(t, "seeded", l.Receive(t, env["JOBS_QUEUE_URL"]))

	apis := kit.Must(l.Gateway.GetRestApis(ctx, &apigateway.GetRestApisInput{}))(t).Items
	require.Len(t, apis, 1)
	assert.Equal(t, s.apiID, *apis[0].Id)
	assert.Len(t, kit.Must(l.SQS.ListQueues(ctx, &sqs.ListQueuesInput{}))(t).QueueUrls, 1)
	assert.Len(t, kit.Must(l.S3.ListBuckets(ctx, &s3.ListBucketsInput{}))(t).Buckets, 2)
	expiry := kit.Must(l.DynamoDB.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: new(env["CARTS_TABLE_NAME"])}))(t)
	assert.EqualValues(t, "ENABLED", expiry.TimeToLiveDescription.TimeToLiveStatus)
	assert.Len(t, kit.Must(l.Kube.CoreV1().PersistentVolumeClaims("default").List(ctx, metav1.ListOptions{}))(t).Items, 2)
}

// unpacked is all the text in an archive.
func unpacked(t *testing.T, path string) string {
	archive := kit.Must(zip.OpenReader(path))(t)
	defer archive.Close()
	var all strings.Builder
	for _, file := range archive.File {
		var entry io.Reader = kit.Must(file.Open())(t)
		if strings.HasSuffix(file.Name, ".gz") {
			entry = kit.Must(gzip.NewReader(entry))(t)
		}
		kit.Must(io.Copy(&all, entry))(t)
	}
	return all.String()
}

func TestASnapshotComesBackInItsLabAndInANewOne(t *testing.T) {
	l := commonLab(t)
	t.Setenv("AWSLAB_HOME", filepath.Join(l.dir, "home"))
	l.must(t, "reset", "--yes")
	s := sow(t, l)
	t.Log(l.must(t, "snapshot", "save", "seeded"))
	assert.Regexp(t, `seeded .* 2 +\d`, l.must(t, "snapshot", "list"))
	file := filepath.Join(l.dir, "home", ".snapshots", "seeded.zip")
	stackSeed := kit.Must(l.Kube.CoreV1().Secrets(kube.CrossplaneNamespace).Get(t.Context(), "awslab-catalog-seed", metav1.GetOptions{}))(t).Data["seed"]
	content := unpacked(t, file)
	assert.True(t, strings.Contains(content, base64.StdEncoding.EncodeToString([]byte(s.env["DB_DB_PASSWORD"]))))
	assert.False(t, strings.Contains(content, string(stackSeed)) || strings.Contains(content, base64.StdEncoding.EncodeToString(stackSeed)))
	s.use(t, l)

	_, _, err := l.awslab("snapshot", "restore", "seeded")
	require.ErrorContains(t, err, "answer y, or pass --yes")
	require.Equal(t, "used", l.Get(t, s.env["FILES_BUCKET_NAME"], "note"))

	// One object is edited, one deleted, and the provider is still making a new one.
	l.Wait(t, l.apply(t, "default", seedManifest(", more: {engine: redis, access: readwrite}"))...)
	l.Delete(t, l.Ref(t, "apigateway.aws.m.upbound.io/v1beta1", "RestAPI", "default", "api"))
	l.apply(t, "default", kit.Resource("sqs", "Queue", "later", "name: later"))
	l.Eventually(t, func(ctx context.Context) error {
		_, err := l.SQS.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: new("later")})
		return err
	})
	l.Restore(t, file)
	s.use(t, l)
	l.must(t, "reset", "--yes")
	l.must(t, "stop")
	l.Stack = nil

	other := ownLab(t, config{"services": l.base["services"], "timeout": "3m"})
	other.up(t, nil, "--cluster", "embedded")
	_, _, err = other.awslab("snapshot", "restore", "--file", file, "--yes")
	require.ErrorContains(t, err, "nothing was changed")
	require.ErrorContains(t, err, "namespace team-a belongs to no team")
	assert.Empty(t, other.report(t).Resources)
	other.up(t, config{"teams": l.base["teams"]})
	t.Log(other.must(t, "snapshot", "restore", "--file", file, "--yes"))
	s.use(t, other)
	assert.Contains(t, other.must(t, "status", "--retained"), "Workload default/gone")

	// The restored objects can be edited and removed as any others.
	data := other.apply(t, "default", strings.Replace(seedManifest(""), ", ttl: expiresAt", "", 1))
	other.Wait(t, data...)
	other.Delete(t, other.Ref(t, "platform.io/v1alpha1", "Workload", "team-a", "reader"))
	assert.Empty(t, kit.Must(other.Kube.CoreV1().Secrets("team-a").List(t.Context(), metav1.ListOptions{}))(t).Items)
}

// interrupt runs a command, and sends it a signal as soon as a check passes.
func (l *lab) interrupt(t *testing.T, signal os.Signal, check func(context.Context) error, args ...string) {
	cmd := l.command(l.binary, args...)
	require.NoError(t, cmd.Start())
	l.Eventually(t, check)
	require.NoError(t, cmd.Process.Signal(signal))
	require.Error(t, cmd.Wait())
}

func TestAnInterruptedSaveOrRestoreCanBeRunAgain(t *testing.T) {
	l := commonLab(t)
	t.Setenv("AWSLAB_HOME", filepath.Join(l.dir, "home"))
	l.must(t, "reset", "--yes")
	s := sow(t, l)
	file := filepath.Join(t.TempDir(), "seeded.zip")
	emulatorHas := func(pods int32) func(context.Context) error {
		return func(ctx context.Context) error {
			emulator := kit.Must(l.Kube.AppsV1().Deployments(kube.LocalStackNamespace).Get(ctx, kube.LocalStackService, metav1.GetOptions{}))(t)
			return kit.Want("the emulator's pods", *emulator.Spec.Replicas, pods)
		}
	}
	l.interrupt(t, syscall.SIGINT, emulatorHas(0), "snapshot", "save", "--file", file)
	require.NoError(t, emulatorHas(1)(t.Context()))
	assert.Empty(t, kit.Must(os.ReadDir(filepath.Dir(file)))(t))
	l.Save(t, file)
	s.use(t, l)

	api := l.Ref(t, "apigateway.aws.m.upbound.io/v1beta1", "RestAPI", "default", "api")
	l.Delete(t, api)
	kit.Patch(t, l.Ref(t, "platform.io/v1alpha1", "Workload", "default", "data"), `{"metadata": {"labels": {"edited": "yes"}}}`)
	restore := []string{"snapshot", "restore", "--file", file, "--yes"}
	l.interrupt(t, syscall.SIGKILL, emulatorHas(0), restore...)
	_, _, err := l.awslab("snapshot", "save", "half")
	require.ErrorContains(t, err, "a restore of this lab has not ended")
	// This time it has removed the objects, and has begun to make them again.
	l.interrupt(t, syscall.SIGKILL, func(ctx context.Context) error {
		_, err := api.API.Get(ctx, "api", metav1.GetOptions{})
		return err
	}, restore...)
	t.Log(l.must(t, restore...))
	s.use(t, l)
	l.must(t, "reset", "--yes")
}

// BenchmarkSnapshot restores examples/orders. Its baseline is a reset, and then making and seeding all again.
func BenchmarkSnapshot(b *testing.B) {
	l := ownLab(b, config{
		"services": "[dynamodb, iam, s3, secretsmanager, sns, sqs, ssm]",
		"teams":    "{shop: {namespaces: [shop], allowedEngines: [dynamodb, parameter, postgres, s3, secret, sns, sqs]}}",
	})
	l.up(b, nil, "--cluster", "embedded")
	var env map[string]string
	query := func(statement string) string {
		return kit.Must(kit.Query(b.Context(), env, "postgres", env["DB_DB_PASSWORD"], statement))(b)
	}
	sowOrders := func() {
		l.Wait(b, l.apply(b, "shop", namespace("shop")+"---\n"+kit.Example(b, "orders/workloads.yaml"))...)
		env = l.Env(b, "shop", "orders")
		query("CREATE TABLE orders AS SELECT id, md5(id::text) AS item FROM generate_series(1, 10000) id; SELECT 1")
		for range 100 {
			l.Put(b, env["UPLOADS_BUCKET_NAME"], labtest.Name("new/order"), `{"item": "tea"}`)
		}
	}
	sowOrders()
	timed(b, "s/save", func() { b.Log(l.must(b, "snapshot", "save", "orders")) })
	restore := func(unit string) {
		timed(b, unit, func() { b.Log(l.must(b, "snapshot", "restore", "orders", "--yes")) })
		env = l.Env(b, "shop", "orders")
		require.Equal(b, "10000", query("SELECT count(*) FROM orders"))
		require.Len(b, kit.Must(l.S3.ListObjectsV2(b.Context(), &s3.ListObjectsV2Input{Bucket: new(env["UPLOADS_BUCKET_NAME"])}))(b).Contents, 100)
	}
	query("DELETE FROM orders; SELECT 1")
	l.Put(b, env["UPLOADS_BUCKET_NAME"], "later", "")
	restore("s/restore-data")

	reset := timed(b, "s/reset-baseline", func() { l.must(b, "reset", "--yes") })
	restore("s/restore-all")
	l.must(b, "reset", "--yes")
	b.ReportMetric(reset+timed(b, "s/seed-baseline", sowOrders), "s/baseline")
}
