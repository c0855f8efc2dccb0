package input

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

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

// noteBuilt looks below the folders that were built. It returns those of their subfolders that are to be read.
func (in *Input) noteBuilt() (unlisted []Subfolder) {
	first := len(in.Subfolders)
	for _, dir := range in.built {
		in.noteSubfolders(dir.Path, dir)
	}
	in.built = nil
	for _, folder := range in.Subfolders[first:] {
		if !folder.Listed && in.options.Unlisted {
			unlisted = append(unlisted, folder)
		}
	}
	return unlisted
}

// noteSubfolders lists the folders below one that was built, down to the first that no kustomization reads.
func (in *Input) noteSubfolders(top string, dir Subfolder) {
	entries, _ := os.ReadDir(dir.Path)
	for _, entry := range entries {
		below := Subfolder{Path: filepath.Join(dir.Path, entry.Name()), Name: filepath.Join(dir.Name, entry.Name())}
		below.Listed = in.listed[resolve(below.Path)]
		switch {
		case Hidden(entry.Name()) || (!entry.IsDir() && (below.Listed || !IsManifest(entry.Name()))):
		case !below.Listed && in.ignorer.ignores(top, below.Path, entry.IsDir()):
			in.LeftOut.add(Ignored, below.Path)
		case entry.IsDir():
			in.Subfolders = append(in.Subfolders, below)
			if below.Listed {
				in.noteSubfolders(top, below)
			}
		case IsExpectations(below.Path) || (StackOf(below.Path) != "" && in.options.Unlisted):
			in.file(below.Path, true)
		case !in.seen[below.Path] && !slices.Contains(kustomizations, entry.Name()) && mayHoldObjects(below.Path):
			in.leaveUnlisted(below.Path)
		}
	}
}

// leaveUnlisted leaves out a file beside a kustomization that does not list it, since it may be a patch for another.
// People keep there what a Composition needs in order to be tried, so that is taken.
func (in *Input) leaveUnlisted(file string) {
	var documents []Document
	if in.options.Unlisted {
		data, _ := yamlsafe.ReadFile(file)
		documents, _ = Parse(file, data)
	}
	isOther := func(d Document) bool { return !d.Is(EnvironmentKind) && !d.Is(FunctionKind) }
	if len(documents) == 0 || slices.ContainsFunc(documents, isOther) {
		in.LeftOut.add(NotListed, file)
		return
	}
	in.file(file, true)
}

// noteListed marks a file that a kustomization reads, and the folders above it.
func (in *Input) noteListed(file string) {
	for path := file; !in.listed[path]; path = filepath.Dir(path) {
		in.listed[path] = true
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

// ContentOf reads the manifests of a folder. One that cannot be read counts as its error.
func ContentOf(dir string) (c Content) {
	sum := sha256.New()
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			fmt.Fprintln(sum, err)
		case entry.IsDir() && path != dir && Hidden(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && IsManifest(entry.Name()):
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

// MayHideObjects reports whether the file of a fault may have objects that are not in the input.
func (in *Input) MayHideObjects(fault finding.Finding) bool {
	return in.wide[fault] || mayHoldObjects(fault.File)
}
