// Package audit is `awslab test --provisioner`: it records the calls that the provider makes in a lab, and judges
// those for the tested objects by the policy that the provider would have on real AWS.
package audit

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/permit"
	"k8s-lab.local/awslab/platform/config"
)

// Report is the result of judging the calls of one test. A call that is repeated counts once.
type Report struct {
	// Calls counts those for the tested objects. Of these, Denied would fail, and ByActionAlone name a resource that
	// the gateway cannot read.
	Calls, Denied, ByActionAlone int
	// Faults has the lines that say why a tested object would fail on AWS. Those under "" are for no one object.
	Faults map[string][]string
	// Unseen has, for a tested object, its resources for which there is no call.
	Unseen map[string][]string
	// Notes are about denials that fail nothing.
	Notes []string
	// Missing is the text of a policy that would end the denials, or "". It has placeholders, as a stack file may.
	Missing string
}

// auditor is one run of Judge.
type auditor struct {
	judge          permit.Judge
	prefix, region string
	tested, others []*resource
	// seen has the tested resources that some call may have been made for.
	seen map[*resource]bool
	// denials are by the resource that they were for. Those for none that is known are under nil.
	denials map[*resource][]denial
	// tolerated and unplaced are the denials that fail nothing.
	tolerated, unplaced []permit.Attempt
}

type denial struct {
	permit.Attempt
	// unsure is that of its cause.
	unsure bool
}

// Judge takes a lab's config, the provider's calls, and all managed resources that the lab had meanwhile.
func Judge(lab *config.Config, calls []trace.Call, resources []Resource) Report {
	a := &auditor{
		prefix: lab.NamePrefix, region: lab.Region,
		seen: map[*resource]bool{}, denials: map[*resource][]denial{},
	}
	for _, r := range resources {
		if r.Owner == "" {
			a.others = append(a.others, newResource(r))
		} else {
			a.tested = append(a.tested, newResource(r))
		}
	}
	var report Report
	adopted := adoptedBy(a.tested, lab)
	a.judge = permit.NewJudge(listing(lab, adopted))
	if len(adopted) > 0 {
		report.Notes = []string{"judged as if the stack on AWS has these as adoptable, which `awslab validate --stack` " +
			"checks: " + strings.Join(adopted, ", ")}
	}
	for _, call := range calls {
		// A call without checks, such as sts:GetCallerIdentity, needs no permission.
		if len(call.Checks) > 0 {
			a.hear(call, &report)
		}
	}
	a.describe(&report)
	return report
}

// hear judges a call, if it was made for the test.
func (a *auditor) hear(call trace.Call, report *Report) {
	cause := a.causeOf(call)
	if !cause.ours {
		if cause.unsure {
			a.unplaced = append(a.unplaced, a.deniedOf(call, nil)...)
		}
		return
	}
	for _, r := range cause.tested {
		a.seen[r] = true
	}
	report.Calls++
	if slices.ContainsFunc(call.Checks, func(c trace.Check) bool { return c.Resource == "" }) {
		report.ByActionAlone++
	}
	blamed := likeliest(cause.tested, call.Operation)
	if blamed == nil {
		blamed = []*resource{nil}
	}
	fails := false
	var borne []permit.Attempt
	for _, by := range blamed {
		for _, attempt := range a.deniedOf(call, by) {
			if by != nil && slices.Contains(tolerated[by.kind], attempt.Action) {
				borne = append(borne, attempt)
				continue
			}
			fails = true
			a.denials[by] = append(a.denials[by], denial{attempt, cause.unsure})
		}
	}
	if fails {
		report.Denied++
	} else {
		a.tolerated = append(a.tolerated, borne...)
	}
}

func (a *auditor) deniedOf(call trace.Call, by *resource) (denied []permit.Attempt) {
	for _, check := range checksOf(call, by) {
		attempt := a.attempt(call, check, by)
		if !a.judge.Allows(attempt) {
			denied = append(denied, attempt)
		}
	}
	return denied
}
