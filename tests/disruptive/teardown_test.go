//go:build disruptive

package disruptive

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func assertUninstalled(t *testing.T, l *lab) {
	t.Helper()
	for _, n := range kit.Must(l.Kube.CoreV1().Namespaces().List(t.Context(), metav1.ListOptions{}))(t).Items {
		assert.NotContains(t, []string{"crossplane-system", "localstack", "awslab-ingress", "argocd"}, n.Name)
	}
	l.Eventually(t, func(ctx context.Context) error {
		for _, crd := range kit.Must(l.Dynamic.Resource(kube.CRDs).List(ctx, metav1.ListOptions{}))(t).Items {
			if crd.GetDeletionTimestamp() != nil {
				return kit.Want("whether "+crd.GetName()+" is terminating", true, false)
			}
		}
		return nil
	})
}

func TestNothingInUseIsRemovedAndAnEmptyStackIsDestroyed(t *testing.T) {
	l := commonLab(t)
	objects := l.apply(t, "default", kit.Resource("apigateway", "RestAPI", "alive", "name: alive")+kit.Workload("alive", "Delete", "rows: {engine: dynamodb}"))
	l.Wait(t, objects...)
	for says, changes := range map[string]config{
		"cannot remove apigateway while 1 resources are in use: restapi.": {"services": "[dynamodb, iam, s3, sqs]"},
		"cannot remove dynamodb while 1 catalog objects are in use":       {"catalog": "{engines: [s3]}"},
		"cannot remove the catalog while 1 catalog objects are in use":    {"catalog": "{enabled: false}"},
		"namePrefix lab, region us-east-1, which cannot change":           {"namePrefix": "other"},
	} {
		assert.Contains(t, l.failingUp(t, changes), says)
	}
	l.set(t, nil)
	_, err := l.pulumi("destroy", "--yes", "--skip-preview")
	require.ErrorContains(t, err, "AWS resources are still in use")
	assert.ErrorContains(t, err, "RestAPI default/alive")
	assert.True(t, l.report(t).Healthy)
	assert.Contains(t, l.up(t, nil), "no changes")

	l.Delete(t, objects...)
	l.Eventually(t, func(context.Context) error {
		_, err := l.shell("kubectl", "delete", "configmap", "--namespace", kube.CrossplaneNamespace, kube.Guard, "--dry-run=server")
		return err
	})
	kit.Must(l.pulumi("destroy", "--yes", "--skip-preview"))(t)
	assertUninstalled(t, l)
	l.up(t, nil)
	l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "again", ""))
}
