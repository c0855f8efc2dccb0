package input

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Stdin is the name of standard input in messages. On a command line it is "-".
const Stdin = "<stdin>"

// Options say what to read, and how to fill it in.
type Options struct {
	// Stdin is what the path - stands for.
	Stdin io.Reader
	// Exclude has patterns as in a .gitignore in the working directory.
	Exclude []string
	// Variables fill in ${name}, in place of what a Flux Kustomization gives.
	Variables map[string]string
	// Values are the files of values for Helm charts.
	Values []string
	// Unlisted also reads the folders below a kustomization that it does not list.
	Unlisted bool
	// KeepSaved keeps the saved output that a walk comes upon.
	KeepSaved bool
	// IsUnchanged, if set, reports whether a change leaves a file as it was. Such a file is read as the old one is.
	IsUnchanged func(file string) bool
	// Old is set for the files before a change.
	Old *Old
}

// Old describes files that a cluster already has. They are read as kubectl and Argo CD read them: of a key that is
// set twice, the last value counts.
type Old struct {
	// Now returns the path that a file has after the change. Both sides leave out what is excluded there.
	Now func(path string) string
	// Committed is true if Git tracks all the files, so that no .gitignore counts.
	Committed bool
}

// Input is all that some paths hold.
type Input struct {
	Documents []Document
	// Expectations are the documents of the files that IsExpectations knows.
	Expectations []Document
	// Faults keep a file, or some of it, from being read.
	Faults []finding.Finding
	// Tolerated are the faults that an unchanged file would have had.
	Tolerated []finding.Finding
	// StackFiles are the paths of the Pulumi.<stack>.yaml files.
	StackFiles []string
	// Subfolders are those below the kustomizations.
	Subfolders []Subfolder
	LeftOut    LeftOut

	options Options
	ignorer *ignorer
	// seen has the files and folders that were read, and listed those that a kustomization has read or read in.
	seen, listed map[string]bool
	// found has the files that a walk came upon. Only those can be left out unasked.
	found map[string]bool
	// links to folders and the folders that were built wait for the end of the reading.
	links, built []Subfolder
	// wide has the faults that keep other files from being read too, as those of a kustomization do.
	wide map[finding.Finding]bool
	// foreign has the faults of the kustomizations and charts that a walk came upon, with the files of each.
	foreign map[finding.Finding][]string
	// builds has the kustomization or Chart.yaml that each of their faults belongs to.
	builds map[finding.Finding]string
	// done counts the documents that have been sifted and filled in.
	done   int
	budget yamlsafe.Budget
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

// Read reads files, folders and standard input. It builds a folder with a kustomization, and renders a Helm chart.
func Read(paths []string, options Options) (*Input, error) {
	in := &Input{
		options: options, ignorer: newIgnorer(options), LeftOut: LeftOut{},
		seen: map[string]bool{}, listed: map[string]bool{}, found: map[string]bool{},
		wide: map[finding.Finding]bool{}, foreign: map[finding.Finding][]string{}, builds: map[finding.Finding]string{},
	}
	for _, path := range paths {
		if in.budget.Spent() {
			break
		}
		if err := in.read(path); err != nil {
			return nil, err
		}
	}
	return in, in.finish()
}

// read reads a path that the user has named.
func (in *Input) read(path string) error {
	if path == "-" {
		data, err := yamlsafe.ReadAll(in.options.Stdin)
		in.parse(Stdin, data, err)
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w; name a file, a folder, or - for standard input", path, errors.Unwrap(err))
	case in.ignorer.excludes(path, info.IsDir()):
		in.LeftOut.add(Ignored, path)
	case info.IsDir():
		return in.walk(Subfolder{Path: path})
	case slices.Contains(kustomizations, filepath.Base(path)):
		in.build(path)
	default:
		in.file(path, false)
	}
	return nil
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

// finish does what had to wait until all the paths were read.
func (in *Input) finish() error {
	if err := in.walkTheRest(); err != nil {
		return err
	}
	if !in.budget.Spent() {
		in.sift()
		in.fillVariables()
	}
	if in.budget.Spent() {
		// A verdict on the part that was read could be wrong, and would take long.
		last := in.Faults[len(in.Faults)-1]
		in.Documents, in.Expectations, in.Faults, in.StackFiles, in.Subfolders = nil, nil, nil, nil, nil
		in.failWidely(last)
	}
	in.done = len(in.Documents)
	return nil
}

func (in *Input) failWidely(fault finding.Finding) {
	in.Faults = append(in.Faults, fault)
	in.wide[fault] = true
}

func (in *Input) parse(name string, data []byte, err error) {
	if err != nil {
		in.Faults = append(in.Faults, finding.Finding{File: name, Line: 1, Message: err.Error()})
		return
	}
	documents, faults := parse(&in.budget, name, data, in.options.Old != nil)
	if len(faults) > 0 && in.options.IsUnchanged != nil && in.options.IsUnchanged(name) {
		if all, left := parse(&in.budget, name, data, true); len(left) == 0 {
			documents, faults, in.Tolerated = all, nil, append(in.Tolerated, faults...)
		}
	}
	in.Faults = append(in.Faults, faults...)
	if IsExpectations(name) {
		in.Expectations = append(in.Expectations, documents...)
	} else {
		in.Documents = append(in.Documents, documents...)
	}
}

// IsExpectations reports whether a file of that name says what its author expects of the manifests.
func IsExpectations(name string) bool {
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	return stem == "expect" || strings.HasSuffix(stem, ".expect")
}
