package check

import (
	"slices"

	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/ui"
)

// Result counts documents, and lists what is wrong with them.
type Result struct {
	Findings                []finding.Finding
	Passed, Failed, Skipped int
	// LackSchemas counts the documents with parts that were not checked, for want of the provider's schemas.
	LackSchemas int
}

func (r *Result) add(more Result) {
	r.Findings = append(r.Findings, more.Findings...)
	r.Passed += more.Passed
	r.Failed += more.Failed
	r.Skipped += more.Skipped
	r.LackSchemas += more.LackSchemas
}

// Refuse is for a command that needs valid input. It prints the warnings, and returns the faults as an error.
func (r Result) Refuse(out *ui.Printer) error {
	for _, f := range r.Findings {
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
		case tree.Skipped:
			result.Skipped++
		default:
			result.Passed++
		}
		if tree.LacksSchemas {
			result.LackSchemas++
		}
		findings = append(findings, tree.Findings...)
	}
	// Overlays repeat the faults of their base.
	result.Findings = finding.Sorted(findings)
	return result
}
