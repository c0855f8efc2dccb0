//go:build disruptive

package disruptive

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestALostSeedIsRestoredAndANamespaceWithoutItsOwnerStays(t *testing.T) {
	l := commonLab(t)
	seed := l.Ref(t, "v1", "Secret", kube.CrossplaneNamespace, "awslab-catalog-seed")
	require.NoError(t, seed.Refresh(t.Context()))
	value := seed.Text("data.seed")
	require.NotEmpty(t, value)
	space := l.Ref(t, "v1", "Namespace", "", "localstack")
	kit.Patch(t, space, `{"metadata": {"annotations": {"`+kube.StackAnnotation+`": null, "`+kube.StackIDAnnotation+`": null}}}`)
	uid := space.GetUID()

	for _, flags := range [][]string{nil, {"--refresh"}} {
		l.Delete(t, seed)
		assert.NotContains(t, l.up(t, nil, flags...), value)
		require.NoError(t, seed.Refresh(t.Context()))
		assert.Equal(t, value, seed.Text("data.seed"), flags)
		require.NoError(t, space.Refresh(t.Context()))
		assert.Equal(t, uid, space.GetUID())
		assert.Nil(t, space.GetDeletionTimestamp())
	}
	assert.Equal(t, "awslab/lab", space.GetAnnotations()[kube.StackAnnotation])
	assert.Contains(t, l.up(t, nil), "no changes")
}

func TestAnotherStackOfTheSameNameChangesNothing(t *testing.T) {
	l := commonLab(t)
	bucket := l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "theirs", ""))[0]
	written := func() string {
		return kit.Must(l.shell("kubectl", "get", "--all-namespaces", "namespaces,secrets,deployments,ingresses,deploymentruntimeconfigs",
			"--output", "custom-columns=:metadata.name,:metadata.uid,:metadata.generation,:metadata.annotations"))(t)
	}
	before := written()
	other := newLab(t, "lab", config{
		"kubeContext": l.KubeContext, "services": "[s3]", "timeout": "1m", "registryMirror": l.clusterValue(t, "registryMirror"),
		"crossplane": "{chart: " + l.clusterValue(t, "chart") + "}",
	})
	other.env = append(other.env, "KUBECONFIG="+l.Kubeconfig)
	other.installPlugin(t)
	assert.Contains(t, other.failingUp(t, nil), "belongs to another stack that is also called awslab/lab")
	_, _, err := other.awslab("reset", "--yes")
	assert.ErrorContains(t, err, "nothing was removed")
	other.must(t, "down", "--yes")

	assert.Equal(t, before, written())
	assert.NoError(t, bucket.Ready(t.Context()))
	assert.Contains(t, l.up(t, nil), "no changes")
}

func TestTeardownAndALostRepositoryTakeNothingOfTheUsers(t *testing.T) {
	l, dir := commonLab(t), filepath.Join(t.TempDir(), "infra")
	require.NoError(t, run.Do(t.Context(), "git", "init", dir))
	commit := kit.Commit(t, dir, map[string]string{"bucket.yaml": kit.Resource("s3", "Bucket", "from-git", "")})
	l.up(t, nil, "--gitops-dir", dir)
	app, bucket := l.Application(t), l.Ref(t, "s3.aws.m.upbound.io/v1beta1", "Bucket", "default", "from-git")
	l.Eventually(t, kit.Settled(app, commit))
	paused := func(ctx context.Context) bool {
		require.NoError(t, app.Refresh(ctx))
		return app.GetAnnotations()[kube.SkipReconcile] != ""
	}
	step := func(name string, run func(t *testing.T)) { require.True(t, t.Run(name, run)) }

	step("a Usage stops the teardown and stays", func(t *testing.T) {
		usage := l.Apply(t, "default", `{apiVersion: protection.crossplane.io/v1beta1, kind: Usage, metadata: {name: keep},
			spec: {reason: audits, of: {apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, resourceRef: {name: from-git}}}}`)[0]
		for _, command := range [][]string{{"reset", "--yes"}, {"down", "--keep-cluster", "--yes"}} {
			_, _, err := l.awslab(command...)
			assert.ErrorContains(t, err, "kubectl delete usages.protection.crossplane.io/keep -n default")
		}
		assert.NoError(t, usage.Refresh(t.Context()))
		assert.NoError(t, bucket.Ready(t.Context()))
		assert.False(t, paused(t.Context()))
	})
	step("a refused update does not sync its other folder", func(t *testing.T) {
		other := t.TempDir()
		require.NoError(t, run.Do(t.Context(), "git", "init", other))
		kit.Commit(t, other, nil)
		l.set(t, config{"services": "[apigateway, dynamodb, iam, sqs]", "teams": "{}"})
		node := l.node(t)
		_, _, err := l.awslab("up", "--gitops-dir", other)
		require.ErrorContains(t, err, "cannot remove s3")
		assert.Equal(t, node, l.node(t))
		l.set(t, nil)
	})
	step("a stopped lab starts without its repository, and prunes nothing", func(t *testing.T) {
		uid := bucket.GetUID()
		l.must(t, "stop")
		require.NoError(t, os.Rename(dir, dir+".away"))
		assert.Contains(t, l.up(t, nil), dir+", which --gitops-dir named, is gone")
		app, bucket = l.Application(t), l.Ref(t, bucket.GetAPIVersion(), "Bucket", "default", "from-git")
		kit.Patch(t, app, `{"metadata": {"annotations": {"argocd.argoproj.io/refresh": "hard"}}}`)
		l.Eventually(t, func(ctx context.Context) error {
			require.NoError(t, app.Refresh(ctx))
			return kit.Want("the sync", app.Text("status.sync.status"), "Unknown")
		})
		l.Eventually(t, func(context.Context) error {
			faults := l.report(t).Faults()
			return kit.Want("whether only the repository is blamed", len(faults) == 1 && faults[0].Code == "source-broken", true)
		})
		require.NoError(t, os.Rename(dir+".away", dir))
		l.up(t, nil)
		app, bucket = l.Application(t), l.Ref(t, bucket.GetAPIVersion(), "Bucket", "default", "from-git")
		l.Eventually(t, kit.Settled(app, kit.Commit(t, dir, nil)))
		require.NoError(t, bucket.Refresh(t.Context()))
		assert.Equal(t, uid, bucket.GetUID())
	})
	step("an interrupted reset resumes Argo CD, and a killed one is reported", func(t *testing.T) {
		// Its finalizer keeps the reset waiting.
		slow := l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "slow", ""))[0]
		kit.Patch(t, slow, `{"metadata": {"finalizers": ["finalizer.managedresource.crossplane.io", "example.com/slow"]}}`)
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
			cmd := l.command(binary, "reset", "--yes")
			require.NoError(t, cmd.Start())
			l.Eventually(t, func(ctx context.Context) error { return kit.Want("whether Argo CD is paused", paused(ctx), true) })
			require.NoError(t, cmd.Process.Signal(signal))
			require.Error(t, cmd.Wait())
			assert.Equal(t, signal == syscall.SIGKILL, paused(t.Context()), signal)
		}
		assert.True(t, slices.ContainsFunc(l.report(t).Faults(), func(item health.Item) bool { return item.Code == "sync-paused" }))
		kit.Patch(t, slow, `{"metadata": {"finalizers": null}}`)
		// The kill may have come while LocalStack was stopped to be emptied.
		l.scaleLocalStack(t, 1)
		l.up(t, nil)
		assert.False(t, paused(t.Context()))
	})
	l.up(t, nil, "--gitops-dir", "")
	l.must(t, "reset", "--yes")
}
