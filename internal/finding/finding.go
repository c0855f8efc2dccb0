// Package finding has the one type for a fault in a user's file, be it a stack file or a manifest.
package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s-lab.local/awslab/internal/ui"
)

// Finding is one fault, with its place and the way to correct it.
type Finding struct {
	// File is "" and Line is 0 if they are not known.
	File string
	Line int
	// Path names the field, such as spec.forProvider.region or awslab:provider.poll.
	Path    string
	Message string
	// Warning is true for what does not fail the check.
	Warning bool
	// Gist, if set, is what a warning has in common with its repeats, where its message also names a part.
	Gist string
}

// Error is one line, whatever the file's name and its keys hold.
func (f Finding) Error() string {
	start := ""
	if f.File != "" && f.Line > 0 {
		start = fmt.Sprintf("%s:%d: ", f.File, f.Line)
	} else if f.File != "" {
		start = f.File + ": "
	}
	if f.Warning {
		start += "warning: "
	}
	return ui.Line(start + f.Text())
}

// Text is the finding without its file and line.
func (f Finding) Text() string {
	if f.Path == "" {
		return f.Message
	}
	return f.Path + ": " + f.Message
}

// Sorted orders findings by their place, and drops repeats.
func Sorted(all []Finding) []Finding {
	slices.SortFunc(all, func(a, b Finding) int {
		if a.File != b.File || a.Line != b.Line {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
		}
		return cmp.Compare(a.Text(), b.Text())
	})
	return slices.Compact(all)
}

// Faults joins the findings that are no warnings. It is nil if there are none.
func Faults(all []Finding) error {
	var faults []error
	for _, f := range all {
		if !f.Warning {
			faults = append(faults, f)
		}
	}
	return errors.Join(faults...)
}

// Once returns findings with each warning that has the same message as an earlier one left out. That one says so.
func Once(all []Finding) (fewer []Finding) {
	count := map[string]int{}
	for _, f := range all {
		if f.Warning {
			count[f.gist()]++
		}
	}
	for _, f := range all {
		repeats := count[f.gist()]
		if f.Warning {
			delete(count, f.gist())
		}
		switch {
		case !f.Warning || repeats == 1:
			fewer = append(fewer, f)
		case repeats > 1:
			f.Message += fmt.Sprintf(" (here and in %d more)", repeats-1)
			fewer = append(fewer, f)
		}
	}
	return fewer
}

func (f Finding) gist() string { return cmp.Or(f.Gist, f.Message) }
