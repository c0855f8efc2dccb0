package kit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/platform/labtest"
)

// Commit writes files, removes those whose text is empty, and returns the commit's id.
func Commit(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	git := func(args ...string) string {
		return Must(run.Options{Dir: dir}.Output(context.Background(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...))(t)
	}
	for name, text := range files {
		if path := filepath.Join(dir, name); text == "" {
			require.NoError(t, os.RemoveAll(path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	git("add", "--all")
	git("commit", "--allow-empty", "--message", t.Name())
	return strings.TrimSpace(git("rev-parse", "HEAD"))
}

// Application is the stack's own.
func (s *Stack) Application(t testing.TB) *labtest.Object {
	t.Helper()
	return s.Ref(t, "argoproj.io/v1alpha1", "Application", s.Namespaces.ArgoCD, "awslab")
}

// Settled is a check that an Application is Synced and Healthy at a commit.
func Settled(app *labtest.Object, commit string) func(context.Context) error {
	return func(ctx context.Context) error {
		return errors.Join(app.Refresh(ctx), Want("the revision", app.Text("status.sync.revision"), commit),
			Want("the sync ("+app.Text("status.operationState.message")+")", app.Text("status.sync.status"), "Synced"),
			Want("the health", app.Text("status.health.status"), "Healthy"))
	}
}
