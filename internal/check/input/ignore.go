package input

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v6/plumbing/format/gitignore"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

// The files of patterns that a walk obeys.
const (
	gitIgnoreFile = ".gitignore"
	IgnoreFile    = ".awslabignore"
)

// ignorer knows what the user has excluded.
type ignorer struct {
	old      *Old
	excluded []gitignore.Pattern
	// patterns has, under the path of each ignore file, its own patterns after those of the folders above.
	patterns map[string][]gitignore.Pattern
	// tracked has, for the top of each walk, what Git tracks there although a .gitignore matches it.
	tracked map[string]map[string]bool
}

func newIgnorer(options Options) *ignorer {
	ig := &ignorer{old: options.Old, patterns: map[string][]gitignore.Pattern{}, tracked: map[string]map[string]bool{}}
	here := full(".")
	for _, pattern := range options.Exclude {
		dir := here
		// A path that starts with dots or at the root is meant as a path.
		if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "../") || isBelow(pattern, here) {
			dir, pattern = "/", filepath.ToSlash(full(pattern))
		}
		ig.excluded = append(ig.excluded, gitignore.ParsePattern(pattern, elements(dir)))
	}
	return ig
}

// now is the full path of a file after the change.
func (ig *ignorer) now(path string) string {
	if ig.old != nil {
		path = ig.old.Now(path)
	}
	return full(path)
}

// excludes reports whether an --exclude matches a path. That alone also counts for a path that the user has named.
func (ig *ignorer) excludes(path string, isDir bool) bool {
	return gitignore.NewMatcher(ig.excluded).Match(elements(ig.now(path)), isDir)
}

// ignores reports whether a walk from the folder top skips a path.
func (ig *ignorer) ignores(top, path string, isDir bool) bool {
	if ig.leavesOut(top, path, isDir) {
		return true
	}
	if ig.old != nil && ig.old.Committed {
		return false
	}
	return ig.matches(gitIgnoreFile, full(top), full(path), isDir) && !ig.trackedBelow(top)[full(path)]
}

// leavesOut is ignores without the .gitignore files.
func (ig *ignorer) leavesOut(top, path string, isDir bool) bool {
	return ig.excludes(path, isDir) || ig.matches(IgnoreFile, ig.now(top), ig.now(path), isDir)
}

// matches holds a path against the ignore files of one name. Whoever names an ignored folder wants it read, so then
// only the files in that folder count.
func (ig *ignorer) matches(name, top, path string, isDir bool) bool {
	patterns := ig.patternsIn(filepath.Dir(path), name)
	above := ig.patternsIn(filepath.Dir(top), name)
	if len(above) <= len(patterns) && gitignore.NewMatcher(above).Match(elements(top), true) {
		patterns = patterns[len(above):]
	}
	return gitignore.NewMatcher(patterns).Match(elements(path), isDir)
}

// patternsIn returns the patterns that hold in a folder, from the top of its repository down.
func (ig *ignorer) patternsIn(dir, name string) []gitignore.Pattern {
	file := filepath.Join(dir, name)
	if patterns, known := ig.patterns[file]; known {
		return patterns
	}
	var patterns []gitignore.Pattern
	if dir != filepath.Dir(dir) && !exists(filepath.Join(dir, ".git")) {
		patterns = append(patterns, ig.patternsIn(filepath.Dir(dir), name)...)
	}
	data, _ := yamlsafe.ReadFile(file)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, elements(dir)))
		}
	}
	ig.patterns[file] = patterns
	return patterns
}

// trackedBelow asks Git for the files that it tracks despite a .gitignore, since those reach a cluster. The result
// also has the folders above them. It is empty outside a repository.
func (ig *ignorer) trackedBelow(top string) map[string]bool {
	if tracked, known := ig.tracked[top]; known {
		return tracked
	}
	list := exec.CommandContext(context.Background(), "git", "-C", top, "-c", "core.fsmonitor=false",
		"ls-files", "-z", "--cached", "--ignored", "--exclude-per-directory="+gitIgnoreFile)
	out, _ := list.Output()
	tracked := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		for path := filepath.Join(full(top), name); !tracked[path]; path = filepath.Dir(path) {
			tracked[path] = true
		}
	}
	ig.tracked[top] = tracked
	return tracked
}

// full is a path from the root. The working directory has no links in it, and the rest keeps its names.
func full(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(resolve("."), path)
}

func elements(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == filepath.Separator })
}
