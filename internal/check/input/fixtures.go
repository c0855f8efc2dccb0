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
	// hasTests is true if there is a test of either tool.
	hasTests bool
}

// stepFile matches the names by which both tools know an assertion, as in 01-assert.yaml.
// With more words after it, such a name may be anything's.
var stepFile = regexp.MustCompile(`^\d+-(?:assert|errors?)([-_.].*)?\.ya?ml$`)

// testPath matches the path of a file that is kept for tests.
var testPath = regexp.MustCompile(`(?i)test|e2e|assert|kuttl|chainsaw`)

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
		f.hasTests = true
		for _, field := range Fields("", d.Object) {
			pattern, _ := field.Value.(string)
			operation := fileField.FindStringSubmatch(field.Path)
			if operation == nil || !IsManifest(pattern) {
				continue
			}
			files, _ := filepath.Glob(filepath.Join(filepath.Dir(d.File), pattern))
			for _, file := range files {
				// A test may also assert the manifests themselves, which are then in a folder of their own.
				if operation[1] == "apply" || operation[1] == "create" {
					f.applied[resolve(file)] = true
				} else if filepath.IsLocal(pattern) || isForTests(file) {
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
	step := stepFile.FindStringSubmatch(filepath.Base(d.File))
	if step != nil && (step[1] == "" || (f.hasTests && isForTests(d.File))) {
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

// isForTests looks at a file's name and at the two folders above it. The rest differs between two sides of a plan.
func isForTests(file string) bool {
	names := elements(file)
	return testPath.MatchString(strings.Join(names[max(len(names)-3, 0):], "/"))
}
