//go:build disruptive

package disruptive

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/tests/internal/kit"
)

var capture = flag.Bool("capture", false, "store each fault's objects for the unit tests of internal/kube/health")

// diagnosed waits until status blames exactly these, each as "<code> <start of its name>".
func (l *lab) diagnosed(t *testing.T, name string, faults ...string) {
	t.Helper()
	client, want := kit.Must(kube.Connect(l.Kubeconfig, l.KubeContext))(t), live.Expect(l.Outputs)
	var snapshot *health.Snapshot
	l.Eventually(t, func(ctx context.Context) error {
		snapshot = kit.Must(health.Collect(ctx, client, want))(t)
		for _, report := range []health.Report{health.Diagnose(snapshot, want), l.report(t)} {
			if !slices.EqualFunc(report.Faults(), faults, func(item health.Item, fault string) bool {
				return strings.HasPrefix(string(item.Code)+" "+item.Name, fault)
			}) {
				return fmt.Errorf("status does not blame exactly %q:\n%s", faults, report.Tree(false))
			}
		}
		return nil
	})
	if *capture {
		data := kit.Must(json.Marshal(map[string]any{"faults": faults, "expected": want, "snapshot": snapshot}))(t)
		require.NoError(t, os.WriteFile(filepath.Join(testutil.Root(), "internal/kube/health/testdata", name+".json"), trim(t, data), 0o644))
	}
}

// trim drops what no diagnosis reads.
func trim(t *testing.T, data []byte) []byte {
	var value any
	require.NoError(t, json.Unmarshal(data, &value))
	var walk func(any)
	walk = func(value any) {
		switch v := value.(type) {
		case []any:
			for _, item := range v {
				walk(item)
			}
		case map[string]any:
			for key, child := range v {
				if walk(child); slices.Contains(strings.Fields(`managedFields template containers initContainers tolerations securityContext projected volumeMounts
					resources allocatedResources user containerID imageID lastProbeTime lastUpdateTime lastTransitionTime strategy hostIPs podIPs finalizers`), key) && v["time"] == nil ||
					strings.Contains(key, "last-applied") || strings.HasPrefix(key, "meta.") {
					delete(v, key)
				}
			}
		}
	}
	walk(value)
	return kit.Must(json.Marshal(value))(t)
}

func TestUpStopsAtAFaultThatCannotHealAndStatusNamesItsRoot(t *testing.T) {
	l := commonLab(t)
	l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "bystander", ""))
	for _, c := range []struct {
		name    string
		changes config
		says    string
		fault   string
	}{
		{"unschedulable", config{"crossplane": "{resources: {requests: {cpu: '60'}}}"}, "Insufficient cpu", "unschedulable crossplane"},
		{"out-of-memory", config{"localstack": l.localstack("resources: {limits: {memory: 24Mi}}", "")}, "raise awslab:localstack.resources.limits.memory", "out-of-memory localstack"},
	} {
		log := l.failingUp(t, c.changes)
		assert.Contains(t, log, c.says)
		assert.NotContains(t, log, "awslab:timeout", "it does not wait for the timeout")
		l.diagnosed(t, c.name, c.fault)
		l.up(t, nil)
		l.waitHealthy(t)
	}
}

func TestStatusNamesFaultsOfThePlatform(t *testing.T) {
	l := commonLab(t)
	l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "bystander", ""))

	// A store that cannot be read makes the emulator exit, and is left as it is.
	l.scaleLocalStack(t, 0)
	l.deletePods(t, "localstack", "")
	stores := kit.Must(filepath.Glob(l.path("node/data/volumes/*/persisted/store")))(t)
	require.Len(t, stores, 1)
	good := kit.Must(os.ReadFile(stores[0]))(t)
	require.NoError(t, os.WriteFile(stores[0], good[:len(good)/2], 0o644))
	l.scaleLocalStack(t, 1)
	l.diagnosed(t, "crash", "crash localstack")
	assert.Contains(t, l.report(t).Faults()[0].Cause, "The file is kept")
	assert.Equal(t, good[:len(good)/2], kit.Must(os.ReadFile(stores[0]))(t))
	require.NoError(t, os.WriteFile(stores[0], good, 0o644))
	l.deletePods(t, "localstack", "")
	l.waitHealthy(t)

	kit.Patch(t, l.Ref(t, "aws.m.upbound.io/v1beta1", "ClusterProviderConfig", "", "default"), `{"spec": {"endpoint": {"url": {"static": "http://nowhere.localstack:4566"}}}}`)
	l.Delete(t, l.Ref(t, "networking.k8s.io/v1", "Ingress", "localstack", "localstack"))
	l.diagnosed(t, "unreachable", "ingress-unreachable ingress", "cannot-connect providerconfig/default")
	l.up(t, nil, "--refresh")
	l.waitHealthy(t)
}

func TestStatusNamesFaultsOfResources(t *testing.T) {
	l := commonLab(t)
	good := l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "full", "")+kit.Resource("dynamodb", "Table", "rekeyed", kit.TableFields))
	l.Put(t, "full", "key", "data")
	kit.Must(l.shell("kubectl", "delete", "bucket.s3.aws.m.upbound.io/full", "--wait=false"))(t)
	kit.Patch(t, good[1], `{"spec": {"forProvider": {"rangeKey": "at", "attribute": [{"name": "id", "type": "S"}, {"name": "at", "type": "S"}]}}}`)
	pending := "interrupted\", annotations: {crossplane.io/external-create-pending: '" + time.Now().UTC().Format(time.RFC3339) + "'}"
	bad := l.Apply(t, "default", strings.Replace(kit.Resource("apigateway", "RestAPI", "interrupted", "name: api"), `interrupted"`, pending, 1)+
		kit.Resource("dynamodb", "GlobalTable", "global", "replica: [{regionName: us-east-1}]")+
		kit.Resource("iam", "RolePolicyAttachment", "refused", "role: absent, policyArn: 'arn:aws:iam::aws:policy/ReadOnlyAccess'")+
		kit.Resource("s3", "BucketVersioning", "dangling", "bucketRef: {name: absent}, versioningConfiguration: {status: Enabled}"))
	l.diagnosed(t, "resources", "delete-failed bucket.", "reference bucketversioning.", "not-emulated globaltable.",
		"create-interrupted restapi.", "create-failed rolepolicyattachment.", "update-failed table.")

	kit.Must(l.S3.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: new("full"), Key: new("key")}))(t)
	faults := l.report(t).Faults()
	advice := faults[slices.IndexFunc(faults, func(item health.Item) bool { return item.Code == "create-interrupted" })].Next
	kit.Must(l.shell(strings.Fields(strings.Split(advice, "`")[1])...))(t)
	l.Wait(t, bad[0])
}
