//go:build disruptive

package disruptive

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestArgoCDTellsTheTruthAndDeletesOnlyWhatGitDrops(t *testing.T) {
	l, dir := commonLab(t), t.TempDir()
	require.NoError(t, run.Do(t.Context(), "git", "init", dir))
	bucket := kit.Workload("files", "Delete", "files: {engine: s3}")
	commit := kit.Commit(t, dir, map[string]string{"bucket.yaml": bucket, "queue.yaml": kit.Workload("jobs", "Delete", "jobs: {engine: sqs}"),
		"table.yaml": kit.Resource("dynamodb", "Table", "raw", kit.TableFields+"tags: {a: b}")})
	require.NoError(t, os.WriteFile(filepath.Join(dir, "draft.yaml"), []byte(kit.Resource("s3", "Bucket", "draft", "")), 0o600))
	assert.Regexp(t, `(?s)uncommitted changes.*draft\.yaml`, l.up(t, nil, "--gitops-dir", dir))
	app := l.Application(t)
	l.Eventually(t, kit.Settled(app, commit))
	require.Error(t, l.Ref(t, "s3.aws.m.upbound.io/v1beta1", "Bucket", "default", "draft").Refresh(t.Context()))
	files := l.Ref(t, "platform.io/v1alpha1", "Workload", "default", "files")
	parts := l.Parts(t, files)
	untouched := func(t *testing.T) {
		for _, was := range parts {
			now := l.Ref(t, was.GetAPIVersion(), was.GetKind(), "default", was.GetName())
			require.NoError(t, now.Refresh(t.Context()))
			assert.Equal(t, was.GetUID(), now.GetUID())
			assert.Nil(t, now.GetDeletionTimestamp())
		}
	}
	step := func(name string, run func(t *testing.T)) { require.True(t, t.Run(name, run)) }

	step("it stays Synced over five polls and three syncs", func(t *testing.T) {
		for poll := range 5 {
			if poll < 3 {
				commit = kit.Commit(t, dir, map[string]string{"draft.yaml": ""})
				kit.Patch(t, app, `{"operation": {"sync": {"prune": true}}}`)
			}
			for range 10 {
				time.Sleep(time.Second)
				require.NoError(t, app.Refresh(t.Context()))
				require.Equal(t, "Synced", app.Text("status.sync.status"))
			}
		}
		untouched(t)
		assert.Contains(t, l.must(t, "status"), "application/awslab  Synced, Healthy "+commit[:7])
	})
	step("removing the queue deletes only the queue", func(t *testing.T) {
		l.Eventually(t, kit.Settled(app, kit.Commit(t, dir, map[string]string{"queue.yaml": ""})))
		assert.Empty(t, kit.Must(l.SQS.ListQueues(t.Context(), nil))(t).QueueUrls)
		untouched(t)
	})
	step("a broken commit changes nothing, and status names the file", func(t *testing.T) {
		for cause, text := range map[string]string{"Failed to unmarshal": kit.Resource("s3", "Bucket", "torn", "tags: ["), "did you mean": kit.Resource("s3", "Bucket", "typo", "forceDestory: true")} {
			kit.Commit(t, dir, map[string]string{"broken.yaml": text})
			l.Within(t, 90*time.Second, func(context.Context) error {
				out, _, err := l.awslab("status")
				return kit.Want(out, err != nil && strings.Contains(out, "broken.yaml") && strings.Contains(out, cause), true)
			})
			untouched(t)
		}
		l.Eventually(t, kit.Settled(app, kit.Commit(t, dir, map[string]string{"broken.yaml": ""})))
	})
	step("an outage is not Healthy, and its end is", func(t *testing.T) {
		l.scaleLocalStack(t, 0)
		commit = kit.Commit(t, dir, map[string]string{"table.yaml": "", "bucket.yaml": strings.Replace(bucket, "name: files", "name: files, labels: {cost-center: moved}", 1)})
		l.Eventually(t, func(ctx context.Context) error {
			require.NoError(t, app.Refresh(ctx))
			shown := string(kit.Must(app.MarshalJSON())(t))
			return errors.Join(kit.Fails(files, "PartsSynced", "connection refused")(ctx), kit.Want("the health", app.Text("status.health.status"), "Degraded"),
				kit.Want("whether the Application shows the error", strings.Contains(shown, "connection refused"), true))
		})
		l.scaleLocalStack(t, 1)
		l.Eventually(t, kit.Settled(app, commit))
		l.waitHealthy(t)
	})
	step("turning gitops off deletes no resource", func(t *testing.T) {
		l.up(t, nil, "--gitops-dir", "")
		require.Error(t, app.Refresh(t.Context()))
		untouched(t)
		assert.NoError(t, files.Ready(t.Context()))
	})
	step("a teardown deals with the Application first", func(t *testing.T) {
		l.up(t, nil, "--gitops-dir", dir)
		l.Eventually(t, kit.Settled(app, commit))
		assert.Contains(t, l.must(t, "reset", "--yes"), "Argo CD is paused")
		time.Sleep(10 * time.Second)
		assert.Empty(t, l.report(t).Resources)
		l.up(t, nil)
		l.Eventually(t, files.Ready)

		others := l.apply(t, "default", kit.Workload("others", "Delete", "jobs: {engine: sqs}, rows: {engine: dynamodb}")+kit.Resource("s3", "Bucket", "raw", ""))
		l.Wait(t, others...)
		l.Put(t, "raw", "key", "data")
		l.Put(t, l.Variables(t, files)["FILES_BUCKET_NAME"], "key", "data")
		l.must(t, "down", "--keep-cluster", "--yes")
		assertUninstalled(t, l)
		l.up(t, nil, "--gitops-dir", "")
		l.ApplyAndWait(t, "default", kit.Workload(labtest.Name("again"), "Delete", "files: {engine: s3}"))
	})
}
