//go:build disruptive

package disruptive

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/provisioner"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// actions are the IAM names of the calls that have another, by AWS's service authorization reference.
var actions = map[string]string{
	"s3.HeadBucket": "s3:ListBucket", "s3.ListObjectVersions": "s3:ListBucketVersions", "s3.DeleteObjects": "s3:DeleteObjectVersion",
	"s3.GetBucketCors": "s3:GetBucketCORS", "s3.PutBucketCors": "s3:PutBucketCORS", "s3.DeleteBucketCors": "s3:PutBucketCORS",
	"s3.GetBucketAccelerateConfiguration": "s3:GetAccelerateConfiguration", "s3.GetBucketReplication": "s3:GetReplicationConfiguration",
	"s3.GetBucketLifecycleConfiguration": "s3:GetLifecycleConfiguration", "s3.PutBucketLifecycleConfiguration": "s3:PutLifecycleConfiguration",
	"s3.DeleteBucketLifecycle": "s3:PutLifecycleConfiguration", "s3.GetObjectLockConfiguration": "s3:GetBucketObjectLockConfiguration",
	"s3.GetBucketEncryption": "s3:GetEncryptionConfiguration", "s3.PutBucketEncryption": "s3:PutEncryptionConfiguration",
	"s3.DeleteBucketEncryption": "s3:PutEncryptionConfiguration", "s3.GetPublicAccessBlock": "s3:GetBucketPublicAccessBlock",
	"s3.PutBucketNotificationConfiguration": "s3:PutBucketNotification", "s3.GetBucketNotificationConfiguration": "s3:GetBucketNotification",
	"s3.PutPublicAccessBlock": "s3:PutBucketPublicAccessBlock", "s3.DeletePublicAccessBlock": "s3:PutBucketPublicAccessBlock",
}

// labelledWorkload is the Workload "all". Dropping its label makes the provider remove tags.
func labelledWorkload(label, entries string) string {
	return strings.Replace(kit.Workload("all", "Delete", entries), "all", "all, labels: {"+label+"}", 1)
}

// The emulator's log names each call, but not its resource, so that is one of the stack's.
func TestProvisionerPolicyAllowsEveryCallThatTheProviderMakes(t *testing.T) {
	const services = "[dynamodb, iam, kinesis, kms, rds, s3, secretsmanager, sns, sqs, ssm]"
	l := ownLab(t, config{"timeout": "5m", "services": services})
	l.up(t, nil, "--cluster", "embedded")
	manifest := func(label, options string) string {
		return labelledWorkload(label, `a: {engine: s3, retentionDays: 3, cors: {enabled: true, allowedOrigins: ["*"]}, notify: [{to: b}]},
    b: {engine: sns, subscribers: [d]}, c: {engine: dynamodb, ttl: at, indexes: {byA: {partitionKey: a}}}, g: {engine: secret}, `+options) +
			"---\n{apiVersion: storage.platform.io/v1alpha1, kind: AppWorkloadBucket, metadata: {name: view, labels: {" + label + "}}, spec: {deletionPolicy: Delete, workloadRef: {name: all}}}"
	}
	objects := l.apply(t, "default", manifest("cost-center: one", "h: {engine: parameter, value: one}, d: {engine: sqs, deadLetter: {}}, e: {engine: kinesis}, f: {engine: postgres, access: readwrite}"))
	l.Wait(t, objects...)
	env := l.Variables(t, objects[0])
	l.Put(t, env["A_BUCKET_NAME"], "key", "data")

	l.apply(t, "default", manifest("", "h: {engine: parameter, value: two}, d: {engine: sqs, visibilityTimeoutSeconds: 9}, e: {engine: kinesis, retentionHours: 48, access: readwrite}, f: {engine: postgres, access: readwrite, storageGB: 30, passwordGeneration: 1}"))
	calls := func() []string {
		seen := map[string]bool{}
		for _, m := range regexp.MustCompile(`AWS (\w+\.\w+) =>`).FindAllStringSubmatch(l.must(t, "logs", "localstack"), -1) {
			seen[m[1]] = true
		}
		return slices.Sorted(maps.Keys(seen))
	}
	l.Eventually(t, func(context.Context) error {
		seen := calls()
		missing := slices.DeleteFunc(strings.Fields(`s3control.UntagResource sns.UntagResource dynamodb.UntagResource sqs.SetQueueAttributes
			kinesis.IncreaseStreamRetentionPeriod rds.ModifyDBInstance iam.UntagRole iam.UntagPolicy`), func(call string) bool { return slices.Contains(seen, call) })
		return kit.Want("the list of updates to come", strings.Join(missing, " "), "")
	})
	l.Wait(t, objects...)
	l.Delete(t, objects...)

	cfg := testutil.Config(t, "prod", testutil.AWS, "services: "+services)
	policy := testutil.ParsePolicy(t, provisioner.Policies(cfg).Policy)
	request := map[string]string{"aws:RequestedRegion": "us-east-1", "iam:PermissionsBoundary": cfg.AWS.PermissionsBoundaryARN, "s3:ResourceAccount": "012345678901",
		"aws:ResourceTag/awslab-catalog": "prod", "aws:ResourceTag/awslab-prefix": "prod"}
	seen := calls()
	require.Greater(t, len(seen), 60)
	for _, call := range seen {
		service, operation, _ := strings.Cut(strings.Replace(call, "s3control", "s3", 1), ".")
		action := service + ":" + operation
		if other, ok := actions[call]; ok {
			action = other
		}
		arn := "arn:aws:" + service + ":us-east-1:012345678901:" + map[string]string{"dynamodb": "table/", "kinesis": "stream/", "rds": "db:", "kms": "key/",
			"secretsmanager": "secret:", "ssm": "parameter/catalog/"}[service] + "prod-a"
		switch {
		case service == "sts":
			// Every identity may ask who it is.
			continue
		case action == "kms:CreateKey":
			arn = "*"
		case service == "s3":
			arn = "arn:aws:s3:::prod-a"
		case service == "iam" && strings.Contains(operation, "Role"):
			arn = "arn:aws:iam::012345678901:role/awslab/prod/prod-a"
		case service == "iam":
			arn = "arn:aws:iam::012345678901:policy/awslab/prod/prod-a"
		}
		assert.True(t, policy.Allows(action, arn, request), "%s on %s", action, arn)
	}
	t.Log(len(seen), "calls:", seen)
}
