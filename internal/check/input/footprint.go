package input

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// pathUp matches a path that leads out of a kustomization's or a chart's folder.
var pathUp = regexp.MustCompile(`(?m)^[^#\n]*?(\.\./[^\s"',\]}]*)|, *["']?(\.\./[^\s"',\]}]*)`)

// filesBehind lists the files that a kustomization or chart may use: those in its folder, and in each path outside
// that those name. A build that has failed has not read them all. Complete is false if such a path does not exist.
func filesBehind(file string) (files []string, complete bool) {
	seen := map[string]bool{}
	complete = true
	for next := []string{filepath.Dir(file)}; len(next) > 0; next = next[1:] {
		_ = filepath.WalkDir(next[0], func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				complete = false
			case entry.IsDir() && path != next[0] && Hidden(entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && !seen[resolve(path)]:
				seen[resolve(path)] = true
				files, next = append(files, path), append(next, pathsUpIn(path)...)
			}
			return nil
		})
	}
	return files, complete
}

func pathsUpIn(file string) (paths []string) {
	if name := filepath.Base(file); !slices.Contains(kustomizations, name) && name != chartFile {
		return nil
	}
	data, _ := yamlsafe.ReadFile(file)
	for _, found := range pathUp.FindAllStringSubmatch(string(data), -1) {
		paths = append(paths, filepath.Join(filepath.Dir(file), found[1]+found[2]))
	}
	return paths
}

// Footprint is the same for two faults if all that has led to them is. It is "" if that cannot be told.
func (in *Input) Footprint(fault finding.Finding) string {
	file, ofBuild := in.builds[fault]
	if in.budget.Spent() || fault.File == Stdin || (in.wide[fault] && !ofBuild) {
		return ""
	}
	files := []string{fault.File}
	if ofBuild {
		files, _ = filesBehind(file)
		files = append(files, in.options.Values...)
	}
	sum := sha256.New()
	for _, path := range files {
		data, err := yamlsafe.ReadFile(path)
		if err != nil {
			return ""
		}
		fmt.Fprintf(sum, "%q %x\n", filepath.Base(path), sha256.Sum256(data))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
