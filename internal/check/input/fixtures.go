package input

import (
	"path/filepath"
	"regexp"
	"strings"
)

// fixtures are the files of Chainsaw's and KUTTL's tests, by their full paths.
type fixtures struct {
	// assertions hold parts of objects, and applied whole ones.
	assertions, applied map[string]bool
}

// stepFile matches the names by which both tools know an assertion, as in 01-assert.yaml.
var stepFile = regexp.MustCompile(`^\d+-(assert|errors?)([-_.].*)?\.ya?ml$`)

// fileField matches the path of a file in a test, with the operation that uses it.
var fileField = regexp.MustCompile(`(\w+)(\[\d+\])?(\.file)?$`)

// fixturesOf finds the files that the tests among some documents name.
func fixturesOf(documents []Document) fixtures {
	f := fixtures{assertions: map[string]bool{}, applied: map[string]bool{}}
	for _, d := range documents {
		group := d.GroupVersionKind().Group
		if group != "chainsaw.kyverno.io" && group != "kuttl.dev" {
			continue
		}
		for _, field := range Fields("", d.Object) {
			pattern, _ := field.Value.(string)
			operation := fileField.FindStringSubmatch(field.Path)
			if operation == nil || !IsManifest(pattern) {
				continue
			}
			files, _ := filepath.Glob(filepath.Join(filepath.Dir(d.File), pattern))
			for _, file := range files {
				if operation[1] == "apply" || operation[1] == "create" {
					f.applied[resolve(file)] = true
				} else {
					f.assertions[resolve(file)] = true
				}
			}
		}
	}
	return f
}

// has is true for an assertion, and for an object that only Chainsaw can complete. A file that a test both applies
// and asserts is a manifest.
func (f fixtures) has(d Document) bool {
	if stepFile.MatchString(filepath.Base(d.File)) {
		return true
	}
	if len(f.assertions)+len(f.applied) == 0 {
		return false
	}
	if file := resolve(d.File); !f.applied[file] {
		return f.assertions[file]
	}
	for _, field := range Fields("", d.Object) {
		text, _ := field.Value.(string)
		if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") && strings.Contains(text, "$") {
			return true
		}
	}
	return false
}
