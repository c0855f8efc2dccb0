package check

import (
	"cmp"
	"slices"

	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/ui"
)

// Result counts documents, and lists what is wrong with them.
type Result struct {
	Findings []finding.Finding
	// Skipped counts the documents that are none of awslab's business, and Unchecked those that are and that could
	// not be checked in full.
	Passed, Failed, Skipped, Unchecked int
	// Resources counts the AWS resources that were looked at, as documents or as parts.
	Resources int
	// Unfilled is a variable with no value that kept some field from being checked, or "".
	Unfilled string
}

func (r *Result) add(more Result) {
	r.Findings = append(r.Findings, more.Findings...)
	r.Passed += more.Passed
	r.Failed += more.Failed
	r.Skipped += more.Skipped
	r.Unchecked += more.Unchecked
	r.Resources += more.Resources
}

// addOne counts one more check, which has passed if it has no faults.
func (r *Result) addOne(faults []finding.Finding) {
	r.Findings = append(r.Findings, faults...)
	if len(faults) > 0 {
		r.Failed++
	} else {
		r.Passed++
	}
}

// Refuse is for a command that needs valid input. It prints the warnings, and returns the faults as an error.
func (r Result) Refuse(out *ui.Printer) error {
	for _, f := range finding.Once(r.Findings) {
		if f.Warning {
			out.Say("%s", f)
		}
	}
	return finding.Faults(r.Findings)
}

func tally(faults []finding.Finding, trees []render.Tree) Result {
	result := Result{Failed: len(faults)}
	findings := slices.Clone(faults)
	for _, tree := range trees {
		switch {
		case tree.Failed():
			result.Failed++
		case tree.Unchecked:
			result.Unchecked++
		case tree.Skipped:
			result.Skipped++
		default:
			result.Passed++
		}
		for _, o := range append([]*schema.Object{tree.Object}, tree.Parts...) {
			if o.Class == schema.ManagedResource {
				result.Resources++
			}
		}
		result.Unfilled = cmp.Or(result.Unfilled, tree.Unfilled)
		findings = append(findings, tree.Findings...)
	}
	// Overlays repeat the faults of their base.
	result.Findings = finding.Sorted(findings)
	return result
}
