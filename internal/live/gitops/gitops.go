// Package gitops looks after the local Git repository that `up --gitops-dir` serves to Argo CD.
package gitops

import (
	"context"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
)

// Root checks the value of --gitops-dir, and returns it as an absolute path. It returns "" for "".
func Root(ctx context.Context, dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	out, err := run.Output(ctx, "git", "-C", dir, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return "", fmt.Errorf("--gitops-dir: %s is not a Git repository; make one with `git init %s`, and commit",
			dir, shellescape.Quote(dir))
	}
	lines := strings.Split(out, "\n")
	root, gitDir, prefix := lines[0], lines[1], strings.TrimSuffix(lines[2], "/")
	if prefix != "" {
		return "", fmt.Errorf("--gitops-dir: %s is a folder inside a repository; pass %s, and set awslab:gitops.path to %s",
			dir, root, prefix)
	}
	if gitDir != root+"/.git" {
		return "", fmt.Errorf("--gitops-dir: %s is a linked work tree or a submodule, whose history is elsewhere; "+
			"pass a clone", dir)
	}
	if err := run.Do(ctx, "git", "-C", root, "rev-parse", "--verify", "HEAD"); err != nil {
		return "", fmt.Errorf("--gitops-dir: %s has no commit yet; make one, since only commits are deployed", dir)
	}
	return root, nil
}

// Lost fails if the lab remembers a folder that is no longer a Git repository with a commit.
func Lost(ctx context.Context, l *lab.Lab) error {
	if _, err := Root(ctx, l.GitOpsDir); err != nil {
		return fmt.Errorf("the Git repository %s, which --gitops-dir named, is gone; Argo CD changes and prunes "+
			"nothing meanwhile", l.GitOpsDir)
	}
	return nil
}

// adviceForLost is the next step after Lost. A kind cluster cannot mount another folder.
func adviceForLost(l *lab.Lab) string {
	other := ""
	if l.Cluster == driver.Embedded {
		other = "another folder, or "
	}
	return fmt.Sprintf("put it back and run `%s`, or pass --gitops-dir %s\"\" to turn GitOps off",
		lab.Command(l.Stack, "up"), other)
}

// Warn says so if the lab's repository is gone, or has changes that are not committed.
func Warn(ctx context.Context, out *ui.Printer, l *lab.Lab) {
	if l.GitOpsDir == "" {
		return
	}
	if err := Lost(ctx, l); err != nil {
		out.Warn(err.Error() + "; " + adviceForLost(l))
		return
	}
	changes, _ := run.Output(ctx, "git", "--no-optional-locks", "-C", l.GitOpsDir, "status", "--porcelain")
	if changes != "" {
		out.Warn(fmt.Sprintf("%s has uncommitted changes, which are not deployed:\n%s", l.GitOpsDir, run.Tail(changes, 10)))
	}
}
