//go:build disruptive

package disruptive

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// survives stores an object, an item and a message, and reads them back after each disturbance.
func survives(t *testing.T, l *lab, disturbances ...func()) {
	name := labtest.Name("kept")
	manifest := kit.Workload(name, "Delete", "files: {engine: s3}, rows: {engine: dynamodb}, jobs: {engine: sqs}") + kit.Resource("apigateway", "RestAPI", name, "name: "+name)
	objects := l.apply(t, "default", manifest)
	l.Wait(t, objects...)
	env, id := l.Variables(t, objects[0]), objects[1].Text("status.atProvider.id")
	for i, disturb := range disturbances {
		value := fmt.Sprint("value ", i)
		row := map[string]dynamotypes.AttributeValue{"id": &dynamotypes.AttributeValueMemberS{Value: value}}
		l.Put(t, env["FILES_BUCKET_NAME"], "key", value)
		kit.Must(l.DynamoDB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: new(env["ROWS_TABLE_NAME"]), Item: row}))(t)
		kit.Must(l.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: new(env["JOBS_QUEUE_URL"]), MessageBody: &value}))(t)

		disturb()
		l.waitHealthy(t)
		objects = kit.Must(l.Objects("default", manifest))(t)
		l.Wait(t, objects...)
		assert.Equal(t, value, l.Get(t, env["FILES_BUCKET_NAME"], "key"))
		assert.Equal(t, row, kit.Must(l.DynamoDB.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: new(env["ROWS_TABLE_NAME"]), Key: row}))(t).Item)
		assert.Equal(t, value, l.Receive(t, env["JOBS_QUEUE_URL"]))
		assert.Equal(t, id, objects[1].Text("status.atProvider.id"))
		kit.Must(l.Gateway.GetRestApi(t.Context(), &apigateway.GetRestApiInput{RestApiId: &id}))(t)
	}
	l.Delete(t, objects...)
}

func TestLocalStackRestartLosesNothing(t *testing.T) {
	l := commonLab(t)
	answers := map[int]bool{}
	survives(t, l, func() {
		l.scaleLocalStack(t, 0)
		ask := func(want int) func(context.Context) error {
			return func(context.Context) error {
				response, err := http.Get(l.Endpoints.External + "/_localstack/health")
				require.NoError(t, err)
				defer response.Body.Close()
				answers[response.StatusCode] = true
				return kit.Want("the status", response.StatusCode, want)
			}
		}
		l.Eventually(t, ask(http.StatusServiceUnavailable))
		l.scaleLocalStack(t, 1)
		l.Eventually(t, ask(http.StatusOK))
	})
	assert.NotContains(t, answers, http.StatusNotFound, "SDKs take a 404 for a missing key")
}

func TestRestartsOfCrossplaneProvidersAndTheClusterLoseNothing(t *testing.T) {
	l := commonLab(t)
	survives(t, l, func() { l.deletePods(t, "crossplane-system", "") }, func() {
		bindings := func() string {
			return kit.Must(l.shell("kubectl", "get", "validatingadmissionpolicybindings",
				"--output", "custom-columns=:metadata.name,:metadata.uid"))(t)
		}
		before := bindings()
		l.must(t, "stop")
		_, _, err := l.awslab("status")
		require.ErrorContains(t, err, "is stopped; run")
		assert.Contains(t, l.must(t, "up"), "no changes")
		// This policy has parameters, and lets everything through while the API server does not know their kind.
		_, err = l.shell("kubectl", "delete", "--dry-run=server", "--namespace=crossplane-system", "configmap/awslab-guard")
		assert.ErrorContains(t, err, "AWS resources are still in use")
		assert.Equal(t, before, bindings())
		l.connect(t)
	})
}

func TestProviderConfigShowsAnOutageAndItsEndWithinAMinute(t *testing.T) {
	l := commonLab(t)
	config := l.Ref(t, "aws.m.upbound.io/v1beta1", "ClusterProviderConfig", "", "default")
	l.scaleLocalStack(t, 0)
	l.Within(t, time.Minute, kit.Fails(config, "Ready", "cannot reach LocalStack"))
	l.scaleLocalStack(t, 1)
	l.Within(t, time.Minute, func(ctx context.Context) error {
		require.NoError(t, config.Refresh(ctx))
		status, _ := kit.Condition(config, "Ready")
		return kit.Want("Ready", status, "True")
	})
	l.waitHealthy(t)
}

func TestProvidersKilledWhileCreatingMakeEachResourceOnce(t *testing.T) {
	l := commonLab(t)
	prefix, manifest := labtest.Name("killed"), ""
	for i := range 10 {
		name := fmt.Sprint(prefix, "-", i)
		manifest += kit.Resource("s3", "Bucket", name, "") + kit.Resource("sqs", "Queue", name, "name: "+name)
	}
	objects := l.Apply(t, "default", manifest)
	l.Eventually(t, func(ctx context.Context) error {
		require.NoError(t, objects[1].Refresh(ctx))
		return kit.Want("whether a create has begun", objects[1].GetAnnotations()["crossplane.io/external-create-pending"] != "", true)
	})
	l.deletePods(t, "crossplane-system", "pkg.crossplane.io/provider in (provider-aws-s3, provider-aws-sqs)", 0)
	l.Eventually(t, func(context.Context) error {
		report := l.report(t)
		for _, item := range report.Resources {
			if item.Code == "create-interrupted" {
				t.Log("following the advice for", item.Name)
				kit.Must(l.shell(strings.Fields(strings.Split(item.Next, "`")[1])...))(t)
			}
		}
		return kit.Want(report.Tree(false), report.Healthy, true)
	})
	assert.Len(t, kit.Must(l.SQS.ListQueues(t.Context(), &sqs.ListQueuesInput{QueueNamePrefix: &prefix}))(t).QueueUrls, 10)
	buckets := 0
	for _, bucket := range kit.Must(l.S3.ListBuckets(t.Context(), nil))(t).Buckets {
		if strings.HasPrefix(*bucket.Name, prefix) {
			buckets++
		}
	}
	assert.Equal(t, 10, buckets)
}

func TestAProviderKilledWhileCreatingADatabaseFindsItAgain(t *testing.T) {
	l := commonLab(t)
	l.up(t, config{"services": "[apigateway, dynamodb, iam, rds, s3, sqs]"})
	database := l.apply(t, "default", "{apiVersion: platform.example.com/v1alpha1, kind: PostgresInstance, metadata: {name: killed}, spec: {deletionPolicy: Delete}}")[0]
	databases := func() []string {
		return strings.Fields(kit.Must(l.shell("aws", "rds", "describe-db-instances", "--output", "text", "--query", "DBInstances[].DbiResourceId"))(t))
	}
	l.Eventually(t, func(context.Context) error { return kit.Want("the number of databases", len(databases()), 1) })
	begun := databases()
	require.NoError(t, database.Refresh(t.Context()))
	require.Empty(t, kit.Find(t, l.Parts(t, database), "Instance").Text("status.atProvider.id"), "the creation is over too soon")
	l.deletePods(t, "crossplane-system", "pkg.crossplane.io/provider=provider-aws-rds", 0)
	l.Wait(t, database)
	assert.Equal(t, begun, databases())
	l.Delete(t, database)
	l.up(t, nil)
}

func TestResetEmptiesTheLabAndLeavesItRunning(t *testing.T) {
	l := commonLab(t)
	objects := l.apply(t, "default", kit.Resource("s3", "Bucket", "full", "")+kit.Workload("retained", "Retain", "files: {engine: s3}"))
	l.Wait(t, objects...)
	l.Put(t, "full", "key", "data")
	kit.Must(l.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("by-hand")}))(t)
	_, _, err := l.awslab("reset")
	require.ErrorContains(t, err, "nothing was changed")
	assert.Equal(t, "data", l.Get(t, "full", "key"))

	l.must(t, "reset", "--yes")
	assert.Empty(t, kit.Must(l.S3.ListBuckets(t.Context(), nil))(t).Buckets)
	assert.Empty(t, l.report(t).Resources)
	l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "full", ""))
	assert.Contains(t, l.up(t, nil), "no changes")
}

func TestTeamsGetOnlyTheirEnginesAndTheirNamespacesCanGo(t *testing.T) {
	l := commonLab(t)
	l.apply(t, "default", namespace("team-a")+namespace("team-b"))
	const message = "team a may not use engine dynamodb; add it to awslab:teams.a.allowedEngines"
	refused := strings.Replace(kit.Workload("app", "Delete", "rows: {engine: dynamodb}"), "app", "app, namespace: team-a, labels: {team: b}", 1)
	_, err := l.TryApply(t, "", refused)
	assert.ErrorContains(t, err, message)
	validate := l.command(binary, "validate", "-")
	validate.Stdin = strings.NewReader(refused)
	_, _, err = kit.Run(validate)
	assert.ErrorContains(t, err, message)

	manifest := kit.Workload("app", "Delete", "files: {engine: s3}, jobs: {engine: sqs}")
	a, b := l.apply(t, "team-a", manifest)[0], l.apply(t, "team-b", manifest)[0]
	l.Wait(t, a, b)
	kept := l.Variables(t, b)
	l.Put(t, l.Variables(t, a)["FILES_BUCKET_NAME"], "key", "data")
	l.Delete(t, l.Ref(t, "v1", "Namespace", "", "team-a"))
	buckets := kit.Must(l.S3.ListBuckets(t.Context(), nil))(t).Buckets
	require.Len(t, buckets, 1)
	assert.Equal(t, kept["FILES_BUCKET_NAME"], *buckets[0].Name)
	assert.NoError(t, b.Ready(t.Context()))

	l.Delete(t, b)
	assert.Empty(t, kit.Must(l.S3.ListBuckets(t.Context(), nil))(t).Buckets)
	assert.Empty(t, kit.Must(l.SQS.ListQueues(t.Context(), nil))(t).QueueUrls)
}
