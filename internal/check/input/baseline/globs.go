package baseline

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/input"
)

// addDeleted adds what a pattern such as apps/*.yaml matched before the change. The shell has expanded it in the work
// tree, so the paths lack what was deleted. A deleted file or folder belongs to them if some pattern matches it and
// them, and nothing else that exists.
func (b *Baseline) addDeleted(paths []string) {
	isNamed := map[string]bool{}
	groups := map[string][][]string{}
	for _, name := range paths {
		rest, _ := b.rest(name)
		rest = filepath.ToSlash(rest)
		isNamed[rest] = true
		if rest == "." || !exists(name) {
			continue
		}
		// One pattern matches paths of one depth, and is likely to keep to a folder or a name.
		elements := strings.Split(rest, "/")
		depth := strings.Repeat("/", len(elements))
		for _, key := range []string{"in " + path.Dir(rest), "called " + depth + path.Base(rest), "at " + depth} {
			groups[key] = append(groups[key], elements)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		b.addDeletedOf(groups[key], isNamed)
	}
}

func (b *Baseline) addDeletedOf(group [][]string, isNamed map[string]bool) {
	folders := !slices.ContainsFunc(group, func(elements []string) bool {
		return !isFolder(filepath.Join(b.root, path.Join(elements...)))
	})
	// One folder at the top, as in `plan apps`, is no pattern.
	if folders && len(group) == 1 && len(group[0]) == 1 {
		return
	}
	// A pattern can differ from the paths where they differ from each other, and in its last element.
	wide := patternOf(group)
	for i, element := range wide {
		if i == len(wide)-1 || element != literal(group[0][i]) {
			wide[i] = "*"
		}
	}
	counts := func(file string) bool {
		if slices.ContainsFunc(strings.Split(file, "/"), input.Hidden) && !isNamed[file] {
			return false
		}
		return isFolder(filepath.Join(b.root, file)) || isFolder(filepath.Join(b.Dir, file)) || (!folders && input.IsManifest(file))
	}
	old, _ := fs.Glob(os.DirFS(b.Dir), path.Join(wide...))
	for _, file := range old {
		was := filepath.Join(b.Dir, file)
		if exists(b.current(was)) || !counts(file) || b.covers(was) {
			continue
		}
		pattern := patternOf(append(slices.Clip(group), strings.Split(file, "/")))
		matches, _ := fs.Glob(os.DirFS(b.root), path.Join(pattern...))
		if !slices.ContainsFunc(matches, func(match string) bool { return !isNamed[match] && counts(match) }) {
			b.Paths = append(b.Paths, was)
		}
	}
}

var literal = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace

// patternOf is the narrowest pattern with at most one star in each element that matches some paths of one depth.
func patternOf(group [][]string) (pattern []string) {
	for i, first := range group[0] {
		start, end, shortest, same := first, first, len(first), true
		for _, elements := range group {
			name := elements[i]
			shortest, same = min(shortest, len(name)), same && name == first
			for !strings.HasPrefix(name, start) {
				start = start[:len(start)-1]
			}
			for !strings.HasSuffix(name, end) {
				end = end[1:]
			}
		}
		if same {
			pattern = append(pattern, literal(first))
			continue
		}
		// The two must not overlap in the shortest name.
		start = start[:min(len(start), shortest-len(end))]
		pattern = append(pattern, literal(start)+"*"+literal(end))
	}
	return pattern
}
