package baseline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/run"
)

// repository is the top folder of a work tree.
type repository string

func repositoryOf(ctx context.Context, path string) (repository, error) {
	dir := absolute(path)
	for !exists(dir + string(filepath.Separator) + ".") {
		dir = filepath.Dir(dir)
	}
	top, err := repository(dir).git(ctx, nil, "rev-parse", "--show-toplevel")
	return repository(top), err
}

// projectOf is repositoryOf, but for a path in a submodule that is named from outside it, the repository around it.
func projectOf(ctx context.Context, path string) (repository, error) {
	repo, err := repositoryOf(ctx, path)
	for err == nil {
		_, inside := within(string(repo), absolute("."))
		around, _ := repo.git(ctx, nil, "rev-parse", "--show-superproject-working-tree")
		if inside || around == "" {
			break
		}
		repo = repository(around)
	}
	return repo, err
}

func (r repository) git(ctx context.Context, env []string, args ...string) (string, error) {
	out, err := run.Options{Dir: string(r), Env: append(env, "LC_ALL=C")}.Output(ctx, "git", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// commit returns the ID of a revision's commit, or "".
func (r repository) commit(ctx context.Context, revision string) string {
	id, err := r.git(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil || strings.HasPrefix(id, "^") {
		return ""
	}
	return id
}

func ofRevision(ctx context.Context, revision string, paths []string) (*Baseline, error) {
	if slices.Contains(paths, "-") {
		return nil, fmt.Errorf("%s is not a folder, and standard input has no version in Git; "+
			"write the base's manifests to a folder, and name that", revision)
	}
	repo, err := projectOf(ctx, paths[0])
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is not a folder, and git is not installed; install it, or name a folder", revision)
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, fmt.Errorf("%s is not a folder, and %s is not in a Git repository; name a folder with the old files",
			revision, paths[0])
	case err != nil:
		return nil, err
	}
	commit := repo.commit(ctx, revision)
	if commit == "" {
		return nil, repo.unknown(ctx, revision)
	}
	fork, err := repo.mergeBase(ctx, revision, commit)
	if err != nil {
		return nil, err
	}
	gitDir, err := repo.git(ctx, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "awslab-base-")
	if err != nil {
		return nil, err
	}
	b := &Baseline{root: string(repo), scratch: absolute(scratch)}
	b.Dir = filepath.Join(b.scratch, filepath.Base(string(repo)))
	if fork != commit {
		b.Notes = append(b.Notes, fmt.Sprintf("%s has commits that this branch lacks, so the plan starts from their merge base, %.12s",
			revision, fork))
	}
	if err := b.export(ctx, gitDir, fork, b.Dir); err != nil {
		b.Close()
		return nil, err
	}
	if err := b.locateAll(paths); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// mergeBase returns the commit at which the work tree's branch has left a revision. What came after is not its change.
func (r repository) mergeBase(ctx context.Context, revision, commit string) (string, error) {
	head := r.commit(ctx, "HEAD")
	if head == "" {
		return commit, nil
	}
	// A shallow clone hides the parents of a pull request's merge from `git merge-base`.
	raw, _ := r.git(ctx, nil, "cat-file", "commit", head)
	header, _, _ := strings.Cut(raw, "\n\n")
	if strings.Contains(header, "\nparent "+commit) {
		return commit, nil
	}
	args := []string{"merge-base", commit, head}
	if merging := r.commit(ctx, "MERGE_HEAD"); merging != "" {
		args = append(args, merging)
	}
	fork, err := r.git(ctx, nil, args...)
	switch {
	case err == nil || ctx.Err() != nil:
		return fork, err
	case r.isShallow(ctx):
		return "", fmt.Errorf("this clone is shallow, and lacks the commit at which this branch left %s; %s", revision, deepen)
	}
	return "", fmt.Errorf("this branch and %s have no commit in common; check that out in another folder, and name the folder", revision)
}

const deepen = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"

func (r repository) isShallow(ctx context.Context) bool {
	shallow, _ := r.git(ctx, nil, "rev-parse", "--is-shallow-repository")
	return shallow == "true"
}

func (r repository) unknown(ctx context.Context, revision string) error {
	if r.isShallow(ctx) {
		return fmt.Errorf("this clone is shallow, and has no revision %s; %s", revision, deepen)
	}
	if r.commit(ctx, "origin/"+revision) != "" {
		return fmt.Errorf("this clone has no revision %s; did you mean origin/%[1]s?", revision)
	}
	return fmt.Errorf("%s is neither a folder nor a revision of the repository %s; check its spelling, or run `git fetch`", revision, r)
}
