package baseline

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/input"
)

// survey is what tells whether one folder is another under a new name.
type survey struct {
	// files has the names of the manifests, and objects "<Kind> <name>" for each of their objects.
	files, objects map[string]bool
}

// eachManifest visits the manifests in a folder, until visit returns false.
func eachManifest(dir string, visit func(path string) bool) {
	root := dir + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != root && input.Hidden(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && input.IsManifest(path) && !visit(path):
			return fs.SkipAll
		}
		return nil //nolint:nilerr // what cannot be read is no sign of a rename, and reading the base reports it
	})
}

func surveyOf(dir string) survey {
	s := survey{map[string]bool{}, map[string]bool{}}
	eachManifest(dir, func(path string) bool {
		s.files[filepath.Base(path)] = true
		return true
	})
	if in, err := input.Read([]string{dir}, input.Options{Old: &input.Old{Now: filepath.Clean, Committed: true}}); err == nil {
		for _, d := range in.Documents {
			if d.GetName() != "" {
				s.objects[d.GetKind()+" "+d.GetName()] = true
			}
		}
	}
	return s
}

func overlap(a, b map[string]bool) bool {
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}

// vanished lists the highest folders below an old one that had manifests, of which the change leaves none in place.
func (b *Baseline) vanished(dir string) (all []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		old := filepath.Join(dir, entry.Name())
		if !entry.IsDir() || input.Hidden(entry.Name()) {
			continue
		}
		had, stays := false, false
		eachManifest(old, func(path string) bool {
			had, stays = true, exists(b.current(path))
			return !stays
		})
		if stays {
			all = append(all, b.vanished(old)...)
		} else if had {
			all = append(all, old)
		}
	}
	return all
}

// withSubfolders lists a folder and all that are below it.
func withSubfolders(dir string) []string {
	all := []string{dir}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && !input.Hidden(entry.Name()) {
			all = append(all, withSubfolders(filepath.Join(dir, entry.Name()))...)
		}
	}
	return all
}

// sharedEnd counts the last elements that two paths have in common.
func sharedEnd(a, b string) (n int) {
	for filepath.Base(a) == filepath.Base(b) && a != filepath.Dir(a) {
		a, b, n = filepath.Dir(a), filepath.Dir(b), n+1
	}
	return n
}

// namesakes lists those of some folders and their subfolders whose paths end most like that of dir.
func namesakes(folders []string, dir string) (best []string) {
	most := 1
	for _, top := range folders {
		for _, old := range withSubfolders(top) {
			if n := sharedEnd(old, dir); n > most {
				best, most = []string{old}, n
			} else if n == most {
				best = append(best, old)
			}
		}
	}
	return best
}

// sameLevel takes the place of a folder that only holds others by those, unless dir is such a folder too.
// So a renamed envs/prod is looked for among the environments, and is not taken for all of them.
func sameLevel(folders []string, dir string) (all []string) {
	if !hasOwnManifest(dir) {
		return folders
	}
	for _, top := range folders {
		if hasOwnManifest(top) {
			all = append(all, top)
			continue
		}
		entries, _ := os.ReadDir(top)
		for _, entry := range entries {
			if entry.IsDir() && !input.Hidden(entry.Name()) {
				all = append(all, sameLevel([]string{filepath.Join(top, entry.Name())}, dir)...)
			}
		}
	}
	return all
}

func hasOwnManifest(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && input.IsManifest(e.Name()) })
}

// formerFolder returns the old folder that a new one was renamed from, or "". That is one which is gone and has the
// same name, or else some of the same objects, or else a file of the same name.
func (b *Baseline) formerFolder(dir string) (string, error) {
	gone := slices.DeleteFunc(b.vanished(b.Dir), b.covers)
	if len(gone) == 0 {
		return "", nil
	}
	found := namesakes(gone, named(dir))
	if len(found) != 1 {
		now := surveyOf(dir)
		var byObject, byFile []string
		if found == nil {
			found = sameLevel(gone, dir)
		}
		for _, old := range found {
			was := surveyOf(old)
			if overlap(was.objects, now.objects) {
				byObject = append(byObject, old)
			} else if overlap(was.files, now.files) {
				byFile = append(byFile, old)
			}
		}
		found = byObject
		if found == nil {
			found = byFile
		}
	}
	switch len(found) {
	case 0:
		b.noteUnrelated(gone)
		return "", nil
	case 1:
		b.Notes = append(b.Notes, fmt.Sprintf("%s is new and %s is gone, so the plan takes that for a rename", dir, b.nameNow(found[0])))
		return found[0], nil
	}
	return "", b.unsure(dir, found)
}

// noteUnrelated is for a new folder that has nothing in common with those that are gone.
func (b *Baseline) noteUnrelated(gone []string) {
	for _, old := range gone {
		note := "the change also removes " + b.nameNow(old) + ", which is not among the paths"
		if input.ContentOf(old).NamesResources && !slices.Contains(b.Notes, note) {
			b.Notes = append(b.Notes, note)
		}
	}
}

// nameNow is the path by which a command line names an old folder.
func (b *Baseline) nameNow(old string) string {
	name, _ := within(absolute("."), b.current(old))
	return name
}

func (b *Baseline) unsure(dir string, candidates []string) error {
	var names []string
	for _, old := range candidates {
		names = append(names, b.nameNow(old))
	}
	return fmt.Errorf("the old files of %s cannot be known: it is new, and may take the place of %s, which the change "+
		"removes; name the removed folder among the paths too", dir, strings.Join(names, " or "))
}

// covers reports whether an old file or folder is among the old paths, or in one of them.
func (b *Baseline) covers(old string) bool {
	return slices.ContainsFunc(b.Paths, func(path string) bool {
		_, inside := within(path, old)
		return inside
	})
}

// followRenames adds the old folders of the paths that are in new ones.
func (b *Baseline) followRenames(paths []string) error {
	folders := map[string]bool{}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil && b.Locate(path) != "" && isFolder(b.Locate(path)):
			// The user has said which folder is gone.
			return nil
		case err != nil || b.Locate(path) != "":
		case info.IsDir():
			folders[path] = true
		case b.Locate(filepath.Dir(path)) == "":
			folders[filepath.Dir(path)] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		old, err := b.formerFolder(dir)
		if err != nil {
			return err
		}
		if old != "" {
			b.Paths = append(b.Paths, old)
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
