package adopt

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi/calls"
)

// record is one item of an answer, with the record that the call was made for.
type record struct {
	value  any
	parent *record
	region string
	// ofAWS is true for a resource that AWS made, and managed for one that Kubernetes has.
	ofAWS, managed bool
}

// text is the value at a path, or the values joined by commas. awsapi.Listing explains ^ and $.
func (r *record) text(fieldPath string) string {
	if rest, up := strings.CutPrefix(fieldPath, "^"); up {
		return r.parent.text(rest)
	}
	if rest, short := strings.CutPrefix(fieldPath, "$"); short {
		return path.Base(strings.ReplaceAll(r.text(rest), ":", "/"))
	}
	var texts []string
	for _, value := range calls.Descend(r.value, fieldPath) {
		texts = append(texts, fmt.Sprint(value))
	}
	return strings.Join(texts, ",")
}

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

// expand puts the text of each {path} into a template.
func (r *record) expand(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		return r.text(match[1 : len(match)-1])
	})
}

// matches reports whether one of some "path~regexp" conditions holds.
func (r *record) matches(conditions string) bool {
	return slices.ContainsFunc(strings.Fields(conditions), func(condition string) bool {
		fieldPath, pattern, _ := strings.Cut(condition, "~")
		return regexp.MustCompile(pattern).MatchString(r.text(fieldPath))
	})
}
