package input

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Subfolder is a folder below a kustomization.
type Subfolder struct {
	// Path is as on the command line, and Name leads there from the path that was named.
	Path, Name string
	// Listed is true if a kustomization reads a file in it. Otherwise nothing of it is in the input.
	Listed bool
}

// Hidden reports whether a walk of a folder skips an entry of that name.
func Hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// IsManifest reports whether a walk of a folder reads a file of that name.
func IsManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) ||
		slices.Contains(kustomizations, filepath.Base(name))
}

// noteSubfolders lists the folders below one that was built, down to the first that no kustomization reads.
func (in *Input) noteSubfolders(dir Subfolder) {
	entries, _ := os.ReadDir(dir.Path)
	for _, entry := range entries {
		if !entry.IsDir() || Hidden(entry.Name()) {
			continue
		}
		below := Subfolder{Path: filepath.Join(dir.Path, entry.Name()), Name: filepath.Join(dir.Name, entry.Name())}
		below.Listed = in.listed[resolve(below.Path)]
		in.Subfolders = append(in.Subfolders, below)
		if below.Listed {
			in.noteSubfolders(below)
		}
	}
}

// noteListed marks the folders above a file that a kustomization reads.
func (in *Input) noteListed(file string) {
	for dir := filepath.Dir(file); !in.listed[dir]; dir = filepath.Dir(dir) {
		in.listed[dir] = true
	}
}

// ourGroups matches the API groups of the provider and of the catalog.
var ourGroups = regexp.MustCompile(`upbound\.io|platform\.io`)

// Content sums up the files of a folder without parsing them.
type Content struct {
	// Digest is the same for folders with the same files.
	Digest string
	// NamesResources is true if a file names the API group of a managed resource or of the catalog.
	NamesResources bool
}

// ContentOf reads the files of a folder that pass a test of their name. One that cannot be read counts as its error.
func ContentOf(dir string, wanted func(name string) bool) (c Content) {
	sum := sha256.New()
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			fmt.Fprintln(sum, err)
		case entry.IsDir() && path != dir && Hidden(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && wanted(entry.Name()):
			data, err := yamlsafe.ReadFile(path)
			name, _ := filepath.Rel(dir, path)
			fmt.Fprintf(sum, "%q %x %v\n", name, sha256.Sum256(data), err)
			c.NamesResources = c.NamesResources || ourGroups.Match(data)
		}
		return nil
	})
	c.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	return c
}

// objectWords matches what any text has that holds an object.
var objectWords = regexp.MustCompile(`\b(kind|apiVersion)\b`)

// MayHideObjects reports whether the file of a fault may have objects that are not in the input.
func (in *Input) MayHideObjects(fault finding.Finding) bool {
	if in.wide[fault] {
		return true
	}
	data, err := yamlsafe.ReadFile(fault.File)
	return err != nil || objectWords.Match(data)
}
