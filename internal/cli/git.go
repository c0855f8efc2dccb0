package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/run"
)

// repositoryRoot checks the value of --gitops-dir.
func repositoryRoot(ctx context.Context, dir string) (string, error) {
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
	switch {
	case prefix != "":
		return "", fmt.Errorf("--gitops-dir: %s is a folder inside a repository; pass %s, and set awslab:gitops.path to %s",
			dir, root, prefix)
	case gitDir != root+"/.git":
		return "", fmt.Errorf("--gitops-dir: %s is a linked work tree or a submodule, whose history is elsewhere; "+
			"pass a clone", dir)
	case run.Do(ctx, "git", "-C", root, "rev-parse", "--verify", "HEAD") != nil:
		return "", fmt.Errorf("--gitops-dir: %s has no commit yet; make one, since only commits are deployed", dir)
	}
	return root, nil
}

// lostRepository says so if the remembered folder is no longer a Git repository with a commit.
func (t *target) lostRepository(ctx context.Context) error {
	if _, err := repositoryRoot(ctx, t.lab.GitOpsDir); err != nil {
		return fmt.Errorf("the Git repository %s, which --gitops-dir named, is gone; Argo CD changes and prunes "+
			"nothing meanwhile", t.lab.GitOpsDir)
	}
	return nil
}

func (t *target) repositoryAdvice() string {
	other := ""
	if t.kind == driver.Embedded {
		other = "another folder, or "
	}
	return fmt.Sprintf("put it back and run `%s`, or pass --gitops-dir %s\"\" to turn GitOps off", t.command("up"), other)
}

func (t *target) warnAboutRepository(ctx context.Context) {
	if t.lab.GitOpsDir == "" {
		return
	}
	if err := t.lostRepository(ctx); err != nil {
		t.ui.Warn(err.Error() + "; " + t.repositoryAdvice())
		return
	}
	out, _ := run.Output(ctx, "git", "--no-optional-locks", "-C", t.lab.GitOpsDir, "status", "--porcelain")
	if out != "" {
		t.ui.Warn(fmt.Sprintf("%s has uncommitted changes, which are not deployed:\n%s", t.lab.GitOpsDir, run.Tail(out, 10)))
	}
}

// locate adds file and line to the fault of an Application that syncs the local
// repository. Argo CD names only the object that the API server refused.
func (t *target) locate(ctx context.Context, client *kube.Client, item *health.Item) {
	if t.lab.GitOpsDir == "" || item.Name != "application/awslab" {
		return
	}
	if err := t.lostRepository(ctx); err != nil {
		item.State, item.Code, item.Cause, item.Next = health.Failed, "source-broken", err.Error(), t.repositoryAdvice()
		return
	}
	if item.Code != "sync-refused" && item.State != health.Progressing {
		return
	}
	clone, err := os.MkdirTemp("", "awslab-commit-")
	if err != nil {
		return
	}
	defer os.RemoveAll(clone)
	if run.Do(ctx, "git", "clone", "--shared", t.lab.GitOpsDir, clone) != nil ||
		run.Do(ctx, "git", "-C", clone, "checkout", t.cfg.GitOps.Revision) != nil {
		return
	}
	in, err := input.Read([]string{filepath.Join(clone, t.cfg.GitOps.Path)}, nil)
	if err != nil {
		return
	}
	result, _ := (&validate.Checker{Config: t.cfg, Schemas: validate.FromCluster(client)}).Check(ctx, in)
	var found []string
	for _, f := range result.Findings {
		if !f.Warning && len(found) < 3 {
			found = append(found, strings.TrimPrefix(f.String(), clone+"/"))
		}
	}
	if found != nil {
		item.State, item.Code = health.Failed, "sync-refused"
		item.Cause, item.Next = strings.Join(found, "; "), "correct it and commit"
	}
}
