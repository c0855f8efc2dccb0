package gitops

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/fakestack"
)

func git(t *testing.T, dir string, args ...string) {
	args = append([]string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)
	require.NoError(t, run.Do(t.Context(), "git", args...))
}

// repository has one commit, with one file.
func repository(t *testing.T, file, text string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, lab.WriteFile(filepath.Join(dir, file), []byte(text)))
	git(t, dir, "init")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "--message", "Start")
	return dir
}

func TestOnlyTheRootOfACloneWithACommitCanBeServed(t *testing.T) {
	dir := repository(t, "apps/a.txt", "")
	root, err := Root(t.Context(), dir)
	require.NoError(t, err)
	assert.Equal(t, dir, root)

	fresh, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	git(t, fresh, "init")
	git(t, dir, "worktree", "add", linked)
	for folder, says := range map[string]string{
		t.TempDir():                "is not a Git repository",
		filepath.Join(dir, "apps"): "set awslab:gitops.path to apps",
		fresh:                      "has no commit yet",
		linked:                     "is a linked work tree",
	} {
		_, err := Root(t.Context(), folder)
		assert.ErrorContains(t, err, says)
	}
}

func TestTheDiagnosisNamesTheCommitsFaultAndALostFolder(t *testing.T) {
	dir := repository(t, "apps/a.yaml",
		"apiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: app}\nspec:\n  resorces: {}\n")
	cfg := testutil.Config(t, "lab", "gitops: {repoURL: 'https://git.example.com/a.git', path: apps}")
	s, progress := fakestack.New(t, cfg, fakestack.Answers{})
	s.Lab.GitOpsDir = dir
	diagnosed := func(name string, state health.State) health.Item {
		item := health.Item{Name: name, State: state}
		Diagnose(t.Context(), s, &item)
		return item
	}

	// Argo CD sees only the commit.
	require.NoError(t, os.Remove(filepath.Join(dir, "apps", "a.yaml")))
	Warn(t.Context(), s.Out, s.Lab)
	assert.Contains(t, progress.String(), "has uncommitted changes, which are not deployed")
	item := diagnosed("application/awslab", health.Progressing)
	assert.Equal(t, health.CodeSyncRefused, item.Code)
	assert.Regexp(t, `^apps/a.yaml:5: .*resorces`, item.Cause)
	assert.Equal(t, health.Healthy, diagnosed("application/awslab", health.Healthy).State)
	assert.Equal(t, health.Progressing, diagnosed("application/team", health.Progressing).State)

	require.NoError(t, os.RemoveAll(dir))
	item = diagnosed("application/awslab", health.Healthy)
	assert.Equal(t, health.Failed, item.State)
	assert.Equal(t, health.CodeSourceBroken, item.Code)
}
