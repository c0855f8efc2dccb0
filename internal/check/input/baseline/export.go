package baseline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The modes that Git gives these entries of a tree.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// entry is a line of `git ls-files --stage`.
type entry struct{ mode, id, path string }

func (r repository) entries(ctx context.Context, env []string, options ...string) (all []entry, _ error) {
	out, err := r.git(ctx, env, append(slices.Clone(options), "ls-files", "--stage", "-z")...)
	for line := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		if words := strings.Fields(about); len(words) == 3 {
			all = append(all, entry{words[0], words[1], filepath.FromSlash(path)})
		}
	}
	return all, err
}

// export writes all the files of a commit to dir, since a kustomization may use any. With an index of its own,
// it changes nothing in the repository. `git archive` would leave out the files that are marked export-ignore.
func (b *Baseline) export(ctx context.Context, gitDir, commit, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	index := filepath.Join(b.scratch, commit+".index")
	env := []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + index, "GIT_LFS_SKIP_SMUDGE=1"}
	var settings []string
	for _, setting := range []string{"sparseCheckout=false", "splitIndex=false", "fsmonitor=false", "hooksPath=" + os.DevNull} {
		settings = append(settings, "-c", "core."+setting)
	}
	tree := repository(dir)
	for _, command := range [][]string{{"read-tree", commit}, {"checkout-index", "--all"}} {
		if _, err := tree.git(ctx, env, slices.Concat(settings, command)...); err != nil {
			return err
		}
	}
	entries, err := tree.entries(ctx, env, settings...)
	for i := 0; i < len(entries) && err == nil; i++ {
		switch e := entries[i]; e.mode {
		case linkMode:
			err = b.relink(filepath.Join(dir, e.path))
		case submoduleMode:
			err = b.exportSubmodule(ctx, gitDir, dir, e)
		}
	}
	return err
}

// relink makes an exported link lead where it did: to the old version of a file of the work tree, or out of it.
func (b *Baseline) relink(link string) error {
	target, err := os.Readlink(link)
	if err != nil {
		return nil //nolint:nilerr // with core.symlinks off, Git has written a file
	}
	if !filepath.IsAbs(target) {
		if _, inside := within(b.Dir, filepath.Join(filepath.Dir(link), target)); inside {
			return nil
		}
		target = filepath.Join(filepath.Dir(b.current(link)), target)
	}
	if rest, inside := b.rest(target); inside {
		target = filepath.Join(b.Dir, rest)
	}
	if err := os.Remove(link); err != nil {
		return err
	}
	return os.Symlink(target, link)
}

// exportSubmodule writes the commit that a tree in dir has for a submodule, or notes why it cannot.
func (b *Baseline) exportSubmodule(ctx context.Context, gitDir, dir string, e entry) error {
	old := filepath.Join(dir, e.path)
	now := b.current(old)
	checkedOut := exists(filepath.Join(now, ".git"))
	if files, err := os.ReadDir(now); err == nil && len(files) == 0 {
		// Both sides lack its files, which is right only if both have the same commit.
		staged, _ := repository(filepath.Dir(now)).git(ctx, nil, "rev-parse", ":./"+filepath.Base(now))
		if staged != e.id {
			b.lacking = append(b.lacking, lack{old, "the submodule " + e.path + " has changed, and is not checked out; " +
				"run `git submodule update --init --recursive`"})
		}
		return nil
	}
	// One that was removed or moved is still among the repository's own, under its name.
	candidates := []string{filepath.Join(gitDir, "modules", submoduleName(ctx, dir, e.path))}
	if checkedOut {
		own, _ := repository(now).git(ctx, nil, "rev-parse", "--absolute-git-dir")
		candidates = append(candidates, own)
	}
	for _, candidate := range candidates {
		env := []string{"GIT_DIR=" + candidate, "GIT_WORK_TREE=" + dir}
		if _, err := repository(dir).git(ctx, env, "cat-file", "-e", e.id+"^{commit}"); err == nil {
			return b.export(ctx, candidate, e.id, old)
		}
	}
	b.lacking = append(b.lacking, lack{old, fmt.Sprintf("this clone lacks commit %.12s of the submodule %s; "+
		"fetch it there, or give actions/checkout `fetch-depth: 0`", e.id, e.path)})
	return ctx.Err()
}

// submoduleName looks a path up in the .gitmodules of a folder.
func submoduleName(ctx context.Context, dir, path string) string {
	out, _ := repository(dir).git(ctx, nil, "config", "--file", ".gitmodules", "--null", "--get-regexp", `\.path$`)
	for setting := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if filepath.FromSlash(value) == path && filepath.IsLocal(name) {
			return name
		}
	}
	return path
}

// lack is a folder of the base whose files could not be written.
type lack struct{ dir, why string }

// lackAmongPaths says why some old files of the paths are missing, if any are.
func (b *Baseline) lackAmongPaths(paths []string) error {
	wanted := slices.Clone(b.Paths)
	for _, path := range paths {
		rest, _ := b.rest(path)
		wanted = append(wanted, filepath.Join(b.Dir, rest))
	}
	for _, l := range b.lacking {
		for _, path := range wanted {
			_, above := within(absolute(path), l.dir)
			_, below := within(l.dir, absolute(path))
			if above || below {
				return fmt.Errorf("the old files cannot be known, because %s", l.why)
			}
		}
	}
	return nil
}
