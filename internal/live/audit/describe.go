package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/permit"
)

// describe puts what has been found into the report.
func (a *auditor) describe(report *Report) {
	report.Faults, report.Unseen = map[string][]string{}, map[string][]string{}
	var missing []permit.Attempt
	for _, r := range append(slices.Clone(a.tested), nil) {
		owner, start := "", ""
		if r != nil {
			owner = r.Owner
		}
		if r != nil && r.Ref() != owner {
			start = r.Ref() + ": "
		}
		if r != nil && !a.seen[r] && !r.Policies().Paused() {
			report.Unseen[owner] = append(report.Unseen[owner], r.Ref())
		}
		for _, denials := range byResource(a.denials[r]) {
			lines, lacking := a.explain(denials)
			lines[0] = start + lines[0]
			report.Faults[owner] = append(report.Faults[owner], lines...)
			missing = append(missing, lacking...)
		}
	}
	report.Missing = a.policyFor(missing)
	if a.tolerated != nil {
		report.Notes = append(report.Notes, "the provider can do without "+actionsOf(a.tolerated))
	}
	if a.unplaced != nil {
		report.Notes = append(report.Notes, "not judged, since they may be for other objects in the lab: "+
			actionsOf(a.unplaced)+", which the policy denies; a lab with no other objects settles it")
	}
}

func byResource(denials []denial) (groups [][]denial) {
	grouped := map[string][]denial{}
	for _, d := range denials {
		key := d.Resource
		if arn, ok := awsapi.ParseARN(key); ok {
			key = fmt.Sprint(arn.Service, ":", arn.Type, ":", arn.Name)
		}
		grouped[key] = append(grouped[key], d)
	}
	for _, key := range slices.Sorted(maps.Keys(grouped)) {
		groups = append(groups, grouped[key])
	}
	return groups
}

// explain takes the denials on one resource. It returns what to say of them, and those that more statements should end.
func (a *auditor) explain(denials []denial) (lines []string, missing []permit.Attempt) {
	var attempts []permit.Attempt
	for _, d := range denials {
		attempts = append(attempts, d.Attempt)
	}
	line := "on AWS, the provisioner would be denied " + actionsOf(attempts)
	arn, named := awsapi.ParseARN(attempts[0].Resource)
	if named {
		line += " on " + strings.ReplaceAll(arn.String(), anything, "*")
	}
	lines = []string{line}
	if slices.ContainsFunc(denials, func(d denial) bool { return d.unsure }) {
		lines = append(lines, "these calls name no resource, so some may be for other objects in the lab")
	}
	if slices.ContainsFunc(denials, func(d denial) bool { return strings.HasSuffix(d.Action, ":*") }) {
		lines = append(lines, "the gateway cannot tell this service's actions apart, so only a grant of them all passes")
	}
	fixes, missing := a.judge.Fixes(attempts...)
	what := "it"
	if !named {
		what = "its function"
	}
	for _, fix := range fixes {
		lines = append(lines, "next: "+a.judge.Advice(fix, what))
	}
	// A statement with no condition would let the provisioner make roles that have no boundary.
	if arn.Service != "iam" && named && slices.Equal(fixes, []permit.Fix{permit.FixName}) {
		missing = attempts
	}
	forbidden := func(attempt permit.Attempt) bool { return a.judge.Decide(attempt) == iam.IdentityDenies }
	if slices.ContainsFunc(missing, forbidden) {
		lines = append(lines, "a statement of `awslab iam policy` denies that, whatever else is allowed")
	}
	return lines, slices.DeleteFunc(missing, forbidden)
}

// actionsOf names the first few actions of some attempts, with those that write before those that read.
func actionsOf(attempts []permit.Attempt) string {
	const most = 4
	var writes, reads []string
	for _, attempt := range attempts {
		_, name, _ := strings.Cut(attempt.Action, ":")
		if readOnly.MatchString(name) {
			reads = append(reads, attempt.Action)
		} else {
			writes = append(writes, attempt.Action)
		}
	}
	slices.Sort(writes)
	slices.Sort(reads)
	actions := slices.Compact(slices.Concat(writes, reads))
	if len(actions) <= most {
		return strings.Join(actions, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(actions[:most], ", "), len(actions)-most)
}
