//go:build disruptive

package disruptive

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live/audit"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// labelledWorkload is the Workload "all". Dropping its label makes the provider remove tags.
func labelledWorkload(label, entries string) string {
	return strings.Replace(kit.Workload("all", "Delete", entries), "all", "all, labels: {"+label+"}", 1)
}

// managedResources lists all that the lab has, as the test's own.
func (l *lab) managedResources(t *testing.T) (all []audit.Resource) {
	var snapshot health.Snapshot
	require.NoError(t, snapshot.ReadResources(t.Context(), kit.Must(kube.Connect(l.Kubeconfig, l.KubeContext))(t)))
	for _, o := range snapshot.Resources {
		all = append(all, audit.Resource{Object: o, Owner: "all"})
	}
	return all
}

// `awslab test --provisioner` edits no object, so it sees none of the calls that update a resource.
func TestProvisionerPolicyAllowsEveryCallThatTheProviderMakes(t *testing.T) {
	const services = "[dynamodb, iam, kinesis, kms, rds, s3, secretsmanager, sns, sqs, ssm]"
	l := ownLab(t, config{"timeout": "5m", "services": services})
	l.up(t, nil, "--cluster", "embedded")
	fetch := func(ctx context.Context, after uint64) (trace.Page, error) {
		return trace.Fetch(ctx, l.Endpoints.External, after)
	}
	recording := kit.Must(audit.Start(t.Context(), fetch))(t)
	manifest := func(label, options string) string {
		return labelledWorkload(label, `a: {engine: s3, retentionDays: 3, cors: {enabled: true, allowedOrigins: ["*"]}, notify: [{to: b}]},
    b: {engine: sns, subscribers: [d]}, c: {engine: dynamodb, ttl: at, indexes: {byA: {partitionKey: a}}}, g: {engine: secret}, `+options) +
			"---\n{apiVersion: storage.platform.io/v1alpha1, kind: AppWorkloadBucket, metadata: {name: view, labels: {" + label + "}}, spec: {deletionPolicy: Delete, workloadRef: {name: all}}}"
	}
	objects := l.apply(t, "default", manifest("cost-center: one", "h: {engine: parameter, value: one}, d: {engine: sqs, deadLetter: {}}, e: {engine: kinesis}, f: {engine: postgres, access: readwrite}"))
	l.Wait(t, objects...)
	env := l.Variables(t, objects[0])
	l.Put(t, env["A_BUCKET_NAME"], "key", "data")
	// The edit removes some of these.
	resources := l.managedResources(t)

	l.apply(t, "default", manifest("", "h: {engine: parameter, value: two}, d: {engine: sqs, visibilityTimeoutSeconds: 9}, e: {engine: kinesis, retentionHours: 48, access: readwrite}, f: {engine: postgres, access: readwrite, storageGB: 30, passwordGeneration: 1}"))
	l.Eventually(t, func(ctx context.Context) error {
		page, err := fetch(ctx, 0)
		if err != nil {
			return err
		}
		missing := strings.Fields(`s3.UntagResource sns.UntagResource dynamodb.UntagResource sqs.SetQueueAttributes
			kinesis.IncreaseStreamRetentionPeriod rds.ModifyDBInstance iam.UntagRole iam.UntagPolicy`)
		for _, call := range page.Calls {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == call.Service+"."+call.Operation })
		}
		return kit.Want("the list of updates to come", strings.Join(missing, " "), "")
	})
	l.Wait(t, objects...)
	resources = append(resources, l.managedResources(t)...)
	l.Delete(t, objects...)

	calls := kit.Must(recording.Stop(t.Context()))(t)
	report := audit.Judge(testutil.Config(t, "lab", "localstack: {authToken: x}", "services: "+services), calls, resources)
	require.Greater(t, report.Calls, 60)
	assert.Empty(t, report.Faults, report.Missing)
}
