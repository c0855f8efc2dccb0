//go:build disruptive

package disruptive

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestATestGoesOnWhenTheLabRestartsUnderIt(t *testing.T) {
	l := commonLab(t)
	name := labtest.Name("restart")
	var log strings.Builder
	run := l.command(l.binary, "test", "-")
	run.Stdin, run.Stdout, run.Stderr = strings.NewReader(kit.Resource("sqs", "Queue", name, "name: "+name)), &log, &log
	require.NoError(t, run.Start())
	l.Eventually(t, l.Ref(t, "sqs.aws.m.upbound.io/v1beta1", "Queue", "default", name).Refresh)
	l.must(t, "stop")
	l.up(t, nil)
	require.NoError(t, run.Wait(), &log)
}

func TestResetPassesAnInterruptedCreateAndSurvivesAKill(t *testing.T) {
	l := commonLab(t)
	bucket := l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", labtest.Name("interrupted"), ""))[0]
	later := time.Now().Add(time.Second).Format(time.RFC3339)
	require.NoError(t, kube.AnnotateAll(t.Context(), bucket.API, bucket.GetName(),
		map[string]*string{"crossplane.io/external-create-pending": &later, kube.RetryAnnotation: &later}))
	l.Eventually(t, kit.Fails(bucket, "Synced", "cannot determine creation result"))

	deployments := l.Kube.AppsV1().Deployments(kube.LocalStackNamespace)
	before := kit.Must(deployments.Get(t.Context(), kube.LocalStackService, metav1.GetOptions{}))(t)
	reset := l.command(l.binary, "reset", "--yes")
	require.NoError(t, reset.Start())
	l.Eventually(t, func(ctx context.Context) error {
		now := kit.Must(deployments.Get(ctx, kube.LocalStackService, metav1.GetOptions{}))(t)
		assert.EqualValues(t, 1, *now.Spec.Replicas)
		return kit.Want("whether the wipe has begun", now.Generation > before.Generation, true)
	})
	require.NoError(t, reset.Process.Kill())
	require.Error(t, reset.Wait())

	l.up(t, nil)
	l.must(t, "reset", "--yes")
	assert.Empty(t, l.report(t).Resources)
}
