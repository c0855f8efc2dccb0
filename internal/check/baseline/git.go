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
	repo, err := repositoryOf(ctx, paths[0])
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
	scratch, err := os.MkdirTemp("", "awslab-base-")
	if err != nil {
		return nil, err
	}
	b := &Baseline{root: string(repo), scratch: scratch, Dir: filepath.Join(absolute(scratch), filepath.Base(string(repo)))}
	if err = repo.export(ctx, commit, b.Dir); err == nil {
		err = b.locateAll(paths)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (r repository) unknown(ctx context.Context, revision string) error {
	if shallow, _ := r.git(ctx, nil, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return fmt.Errorf("this clone is shallow, and has no revision %s; run `git fetch --unshallow`, "+
			"or give actions/checkout `fetch-depth: 0`", revision)
	}
	if r.commit(ctx, "origin/"+revision) != "" {
		return fmt.Errorf("this clone has no revision %s; did you mean origin/%[1]s?", revision)
	}
	return fmt.Errorf("%s is neither a folder nor a revision of the repository %s; check its spelling, or run `git fetch`", revision, r)
}

// export writes all the files of a commit to dir, since a kustomization may use any. With an index of its own,
// it changes nothing in the repository. `git archive` would leave out the files that are marked export-ignore.
func (r repository) export(ctx context.Context, commit, dir string) error {
	env := []string{"GIT_INDEX_FILE=" + dir + ".index", "GIT_LFS_SKIP_SMUDGE=1"}
	var settings []string
	for _, setting := range []string{"sparseCheckout=false", "splitIndex=false", "fsmonitor=false", "hooksPath=" + os.DevNull} {
		settings = append(settings, "-c", "core."+setting)
	}
	_, err := r.git(ctx, env, slices.Concat(settings, []string{"read-tree", commit})...)
	if err == nil {
		_, err = r.git(ctx, env, slices.Concat(settings, []string{"checkout-index", "--all", "--prefix=" + dir + "/"})...)
	}
	return err
}
