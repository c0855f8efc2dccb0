// Package baseline finds the files that a change is compared with: those of a Git revision, or of another folder.
package baseline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Baseline is the files before a change.
type Baseline struct {
	// Paths hold what the change's paths held. One that is new is left out.
	Paths []string
	// Dir has the old files of the folder root. Root is "" if Dir stands for no one folder.
	Dir, root string
	// twin is the one path that Dir stands for, if it has no root.
	twin string
	// Notes say how the old files were found, where that is not plain.
	Notes []string
	// scratch holds the files of a revision, but for those that are lacking.
	scratch string
	lacking []lack
}

// Open finds the old version of some paths. The base is a folder, or a revision of the paths' repository.
func Open(ctx context.Context, base string, paths []string) (*Baseline, error) {
	if !exists(base) {
		return ofRevision(ctx, base, paths)
	}
	// Git's own rule, since a folder for an environment is often named as its branch.
	if repo, err := repositoryOf(ctx, paths[0]); err == nil && !strings.HasPrefix(base, ".") && repo.commit(ctx, base) != "" {
		return nil, fmt.Errorf("%s is both a folder and a Git revision; write ./%[1]s for the folder, or %[1]s~0 for the revision", base)
	}
	return ofFolder(base, paths)
}

// ofFolder takes dir for a copy of a folder above the paths if it has the end of one, and else for the paths themselves.
func ofFolder(dir string, paths []string) (*Baseline, error) {
	b := &Baseline{Dir: dir}
	for _, path := range paths {
		if rest, inside := within(absolute(path), absolute(dir)); inside && rest != "." && !hidden(rest) {
			return nil, fmt.Errorf("%s is inside %s, so it would be read for both sides; move it out, or name narrower paths", dir, path)
		}
		b.root = cmp.Or(b.root, rootOf(named(path), dir))
	}
	if b.root == "" && exists(filepath.Join(dir, ".git")) && !exists(filepath.Join(paths[0], ".git")) {
		// It is another checkout, in which all the paths are new.
		b.root = absolute(".")
	}
	if b.root == "" {
		b.Paths = []string{dir}
		if len(paths) == 1 {
			b.twin = paths[0]
		}
		return b, nil
	}
	return b, b.locateAll(paths)
}

// rootOf returns the highest folder above path whose way down to it also exists in dir, or "".
func rootOf(path, dir string) (root string) {
	if filepath.Base(path) == filepath.Base(named(dir)) || filepath.Base(path) == filepath.Base(absolute(dir)) {
		return ""
	}
	for above := path; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if rest, _ := within(above, path); exists(filepath.Join(dir, rest)) {
			root = absolute(above)
		}
	}
	return root
}

func (b *Baseline) locateAll(paths []string) error {
	for _, path := range paths {
		if _, inside := b.rest(path); !inside || path == "-" {
			return fmt.Errorf("%s is outside %s, so the base has no version of it; plan it by itself", path, b.root)
		}
		if old := b.Locate(path); old != "" {
			b.Paths = append(b.Paths, old)
		}
	}
	b.addDeleted(paths)
	if err := b.followRenames(paths); err != nil {
		return err
	}
	return b.lackAmongPaths(paths)
}

// rest returns the way from the root to a path, and whether there is one. It keeps the names of the links
// below the root, since those may have led elsewhere in the base.
func (b *Baseline) rest(path string) (rest string, inside bool) {
	path = named(path)
	for above := path; ; above = filepath.Dir(above) {
		if absolute(above) == b.root {
			rest, inside = within(above, path)
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	if inside {
		return rest, true
	}
	return within(b.root, absolute(path))
}

// current is where an old file is, or would be, after the change.
func (b *Baseline) current(old string) string {
	rest, _ := within(b.Dir, old)
	return filepath.Join(b.root, rest)
}

// Locate returns the old version of a file or folder, or "" if there is none.
func (b *Baseline) Locate(path string) string {
	// A link that is new may lead to a folder that is not.
	for _, name := range []string{path, absolute(path)} {
		rest, inside := b.rest(name)
		old := filepath.Join(b.Dir, rest)
		if b.root == "" || !inside || !exists(old) {
			continue
		}
		_, staysOld := within(absolute(b.Dir), absolute(old))
		target, leadsToNew := within(b.root, absolute(old))
		if leadsToNew && !staysOld && exists(filepath.Join(b.Dir, target)) {
			// A copy of a link that has a full path still leads into the original.
			return filepath.Join(b.Dir, target)
		}
		return old
	}
	return ""
}

// Name is what people call one of the old files. That of a revision has the name that it has in the work tree.
func (b *Baseline) Name(old string) string {
	rest, inside := within(b.Dir, old)
	if b.scratch == "" || !inside {
		return old
	}
	name, _ := within(absolute("."), filepath.Join(b.root, rest))
	return name
}

// Reword gives the old files in a message their names.
func (b *Baseline) Reword(message string) string {
	if b.scratch == "" {
		return message
	}
	return strings.ReplaceAll(message, b.Dir+string(filepath.Separator), "")
}

// Close removes the files of a revision.
func (b *Baseline) Close() {
	if b.scratch != "" {
		_ = os.RemoveAll(b.scratch)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// hidden reports whether a walk of a folder skips a path inside it.
func hidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), func(name string) bool { return strings.HasPrefix(name, ".") })
}

// named is a full path that keeps the links in the name that the user gave.
func named(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(absolute("."), path)
}

// absolute follows symbolic links, as Git does. The end of the path need not exist.
func absolute(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(absolute(filepath.Dir(path)), filepath.Base(path))
}

// within returns the way from a folder to a path, and whether that stays in the folder.
func within(dir, path string) (string, bool) {
	rest, err := filepath.Rel(dir, path)
	return rest, err == nil && filepath.IsLocal(rest)
}
