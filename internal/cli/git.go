package cli

import (
	"context"
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/run"
)

// repositoryRoot checks the value of --gitops-dir.
func repositoryRoot(ctx context.Context, dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	out, err := run.Output(ctx, "git", "-C", dir, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return "", fmt.Errorf("--gitops-dir: %s is not a Git repository; make one with `git init %s`, and commit", dir, quote(dir))
	}
	lines := strings.Split(out, "\n")
	root, gitDir, prefix := lines[0], lines[1], strings.TrimSuffix(lines[2], "/")
	switch {
	case prefix != "":
		return "", fmt.Errorf("--gitops-dir: %s is a folder inside a repository; pass %s, and set awslab:gitops.path to %s", dir, root, prefix)
	case gitDir != root+"/.git":
		return "", fmt.Errorf("--gitops-dir: %s is a linked work tree or a submodule, whose history is elsewhere; pass a clone", dir)
	case run.Do(ctx, "git", "-C", root, "rev-parse", "--verify", "HEAD") != nil:
		return "", fmt.Errorf("--gitops-dir: %s has no commit yet; make one, since only commits are deployed", dir)
	}
	return root, nil
}

func (t *target) warnUncommitted(ctx context.Context) {
	if t.lab.GitOpsDir == "" {
		return
	}
	out, _ := run.Output(ctx, "git", "--no-optional-locks", "-C", t.lab.GitOpsDir, "status", "--porcelain")
	if out != "" {
		t.ui.Warn(fmt.Sprintf("%s has uncommitted changes, which are not deployed:\n%s", t.lab.GitOpsDir, run.Tail(out, 10)))
	}
}
