package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Hidden reports whether a walk of a folder skips an entry of that name.
func Hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// IsManifest reports whether a walk of a folder reads a file of that name.
func IsManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) ||
		slices.Contains(kustomizations, filepath.Base(name))
}

func (in *Input) walk(top Subfolder) error {
	// The slash follows a root that is a symbolic link.
	root := top.Path + string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if in.budget.Spent() {
			return fs.SkipAll
		}
		below, _ := filepath.Rel(root, path)
		here := Subfolder{Path: path, Name: filepath.Join(top.Name, below)}
		isLink := entry.Type() == fs.ModeSymlink && isFolder(path)
		switch {
		case !entry.IsDir() && !isLink && !IsManifest(path):
		case path != root && Hidden(entry.Name()):
		case path != root && in.ignorer.ignores(top.Path, path, entry.IsDir()):
			in.LeftOut.add(Ignored, path)
		case entry.IsDir():
			return in.enter(here, path != root)
		case isLink:
			in.links = append(in.links, here)
		default:
			in.file(path, true)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// enter builds a folder that has a kustomization. It returns nil if the walk is to go into the folder.
func (in *Input) enter(folder Subfolder, found bool) error {
	if in.seen[resolve(folder.Path)] {
		return fs.SkipDir
	}
	in.seen[resolve(folder.Path)] = true
	for _, name := range kustomizations {
		if file := filepath.Join(folder.Path, name); exists(file) && chartOf(file) == "" {
			in.found[file] = found
			in.build(file)
			in.built = append(in.built, folder)
			return fs.SkipDir
		}
	}
	return nil
}

// walkTheRest follows the links to folders, now that it is known which have been read under their own names.
// If the options say so, it also reads the folders that no kustomization lists.
func (in *Input) walkTheRest() error {
	for len(in.links)+len(in.built) > 0 {
		var next []Subfolder
		for _, link := range in.links {
			// A link to a folder above would lead to everything.
			if !isBelow(resolve(filepath.Dir(link.Path)), resolve(link.Path)) {
				next = append(next, link)
			}
		}
		in.links = nil
		if len(next) == 0 {
			next = in.noteBuilt()
		}
		for _, folder := range next {
			if err := in.walk(folder); err != nil {
				return err
			}
		}
	}
	return nil
}

// file reads one file. Found is true if a walk came upon it, and false if the user named it.
func (in *Input) file(path string, found bool) {
	path = filepath.Clean(path)
	if chart := chartOf(path); chart != "" {
		path = filepath.Join(chart, chartFile)
	}
	if in.seen[path] {
		in.found[path] = in.found[path] && found
		return
	}
	found = found && !IsExpectations(path)
	in.seen[path], in.found[path] = true, found
	switch {
	case StackOf(path) != "":
		in.StackFiles = append(in.StackFiles, path)
	case filepath.Base(path) == chartFile:
		in.renderChart(path)
	case found && !mayHoldObjects(path):
		in.LeftOut.add(NoObjects, path)
	default:
		data, err := yamlsafe.ReadFile(path)
		in.parse(path, data, err)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isBelow reports whether a path is a folder or in it. Both are full paths.
func isBelow(path, folder string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}
