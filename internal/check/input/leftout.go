package input

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Reason is why a file or folder is not in the input.
type Reason string

// The reasons, in the words that follow a number.
const (
	Ignored    Reason = "ignored"
	NoObjects  Reason = "with no Kubernetes object"
	Unreadable Reason = "unreadable and not Crossplane's"
	Fixture    Reason = "of Chainsaw or KUTTL tests"
	Saved      Reason = "with saved output"
	NotListed  Reason = "that a kustomization does not list"
	EmptyChart Reason = "of charts that give no object without --values"
	NotFetched Reason = "that a chart depends on and lacks"
)

// LeftOut has the paths that are not in the input, or not in full.
type LeftOut map[Reason]map[string]bool

func (l LeftOut) add(reason Reason, path string) {
	if l[reason] == nil {
		l[reason] = map[string]bool{}
	}
	l[reason][filepath.Clean(path)] = true
}

// Paths returns those that one reason has left out, in order.
func (l LeftOut) Paths(reason Reason) []string { return slices.Sorted(maps.Keys(l[reason])) }

// Summary counts the paths in one line, and names up to some for each reason. It is "" if there are none.
func (l LeftOut) Summary(named int) string {
	var groups []string
	for _, reason := range slices.Sorted(maps.Keys(l)) {
		paths := l.Paths(reason)
		if len(paths) > named {
			paths = append(paths[:named], "…")
		}
		groups = append(groups, fmt.Sprintf("%d %s (%s)", len(l[reason]), reason, strings.Join(paths, ", ")))
	}
	return strings.Join(groups, "; ")
}
