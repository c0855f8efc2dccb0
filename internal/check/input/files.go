package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Stdin is the name of standard input in messages. On a command line it is "-".
const Stdin = "<stdin>"

// Input is all that some paths hold.
type Input struct {
	Documents []Document
	// Faults keep a file, or some of it, from being read.
	Faults []finding.Finding
	// StackFiles are the paths of the Pulumi.<stack>.yaml files.
	StackFiles []string
	// Charts are the folders of the Helm charts, whose templates were not read.
	Charts []string
	// Subfolders are those below the kustomizations.
	Subfolders []Subfolder

	// seen has the files and folders that were read, and listed the folders in which a kustomization has read.
	seen, listed map[string]bool
	// links to folders and the folders that were built wait for the end of the reading.
	links, built []Subfolder
	// wide has the faults that keep other files from being read too, as those of a kustomization do.
	wide     map[finding.Finding]bool
	lastWins bool
	budget   yamlsafe.Budget
}

// Copy returns the input with objects of its own. Those that name no namespace get this one.
func (in *Input) Copy(namespace string) *Input {
	copied := *in
	copied.Documents = slices.Clone(in.Documents)
	for i, d := range copied.Documents {
		copied.Documents[i].Unstructured = d.DeepCopy()
	}
	copied.Place(namespace)
	return &copied
}

// Place gives a namespace to the objects that name none.
func (in *Input) Place(namespace string) {
	for _, d := range in.Documents {
		if d.GetNamespace() == "" && d.GetName() != "" {
			d.SetNamespace(namespace)
		}
	}
}

// StackOf returns the stack that a file configures, or "".
func StackOf(path string) string {
	name := filepath.Base(path)
	stack, ok := strings.CutPrefix(strings.TrimSuffix(name, filepath.Ext(name)), "Pulumi.")
	if !ok {
		return ""
	}
	return stack
}

// FileOf returns the path of a stack's file, or "" if the input has none.
func (in *Input) FileOf(stack string) string {
	for _, path := range in.StackFiles {
		if StackOf(path) == stack {
			return path
		}
	}
	return ""
}

// Read reads files, folders and standard input. A folder with a kustomization
// is built instead.
func Read(paths []string, stdin io.Reader) (*Input, error) {
	in := &Input{}
	return in, in.read(paths, stdin)
}

// ReadApplied is Read for files that a cluster already has. It takes what kubectl and Argo CD take: of a key that
// is set twice, the last value.
func ReadApplied(paths []string) (*Input, error) {
	in := &Input{lastWins: true}
	return in, in.read(paths, nil)
}

func (in *Input) read(paths []string, stdin io.Reader) error {
	in.seen, in.listed, in.wide = map[string]bool{}, map[string]bool{}, map[finding.Finding]bool{}
	for _, path := range paths {
		if in.budget.Spent() {
			break
		}
		if path == "-" {
			data, err := yamlsafe.ReadAll(stdin)
			in.parse(Stdin, data, err)
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w; name a file, a folder, or - for standard input", path, errors.Unwrap(err))
		case info.IsDir():
			err = in.walk(Subfolder{Path: path})
		case slices.Contains(kustomizations, filepath.Base(path)):
			in.build(path)
		default:
			in.file(path)
		}
		if err != nil {
			return err
		}
	}
	return in.finish()
}

// Add reads folders that were left out, within the same limits.
func (in *Input) Add(folders []Subfolder) error {
	for _, folder := range folders {
		if err := in.walk(folder); err != nil {
			return err
		}
	}
	return in.finish()
}

// finish follows the links to folders, now that it is known which have been read under their own names.
func (in *Input) finish() error {
	for len(in.links) > 0 {
		link := in.links[0]
		in.links = in.links[1:]
		target := resolve(link.Path)
		// A link to a folder above would lead to everything.
		if !strings.HasPrefix(resolve(filepath.Dir(link.Path))+"/", strings.TrimSuffix(target, "/")+"/") {
			if err := in.walk(link); err != nil {
				return err
			}
		}
	}
	for _, dir := range in.built {
		in.noteSubfolders(dir)
	}
	in.built = nil
	if in.budget.Spent() {
		// A verdict on the part that was read could be wrong, and would take long.
		last := in.Faults[len(in.Faults)-1]
		*in = Input{budget: in.budget, wide: in.wide}
		in.failWidely(last)
	}
	return nil
}

func (in *Input) failWidely(fault finding.Finding) {
	in.Faults = append(in.Faults, fault)
	in.wide[fault] = true
}

func (in *Input) walk(top Subfolder) error {
	// The slash follows a root that is a symbolic link.
	root := top.Path + string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != root && Hidden(entry.Name())
		below, _ := filepath.Rel(root, path)
		here := Subfolder{Path: path, Name: filepath.Join(top.Name, below)}
		switch {
		case err != nil:
			return err
		case in.budget.Spent():
			return fs.SkipAll
		case entry.IsDir() && (hidden || in.seen[resolve(path)]):
			return fs.SkipDir
		case hidden:
		case entry.IsDir():
			in.seen[resolve(path)] = true
			for _, name := range kustomizations {
				if _, err := os.Stat(filepath.Join(path, name)); err == nil {
					in.build(filepath.Join(path, name))
					in.built = append(in.built, here)
					return fs.SkipDir
				}
			}
		case entry.Type() == fs.ModeSymlink && isFolder(path):
			in.links = append(in.links, here)
		case IsManifest(path):
			in.file(path)
		}
		return nil
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (in *Input) file(path string) {
	path = filepath.Clean(path)
	if in.seen[path] {
		return
	}
	in.seen[path] = true
	if StackOf(path) != "" {
		in.StackFiles = append(in.StackFiles, path)
		return
	}
	if chart := chartOf(path); chart != "" {
		if !slices.Contains(in.Charts, chart) {
			in.Charts = append(in.Charts, chart)
		}
		return
	}
	data, err := yamlsafe.ReadFile(path)
	in.parse(path, data, err)
}

func (in *Input) parse(name string, data []byte, err error) {
	if err != nil {
		in.Faults = append(in.Faults, finding.Finding{File: name, Line: 1, Message: err.Error()})
		return
	}
	documents, faults := parse(&in.budget, name, data, in.lastWins)
	in.Documents, in.Faults = append(in.Documents, documents...), append(in.Faults, faults...)
}
