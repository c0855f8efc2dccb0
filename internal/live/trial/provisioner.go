package trial

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live/audit"
	"k8s-lab.local/awslab/platform/config"
)

// Provisioner is what a trial needs to judge the provider's calls by the policy that it would have on real AWS.
type Provisioner struct {
	Config *config.Config
	Fetch  audit.Fetch
}

// startRecording fails if the lab has no gateway.
func (t *Trial) startRecording(ctx context.Context) (err error) {
	if t.Provisioner == nil {
		return nil
	}
	t.recorder, err = audit.Start(ctx, t.Provisioner.Fetch)
	if err != nil {
		return fmt.Errorf("--provisioner: %w", err)
	}
	return nil
}

// stopRecording leaves it to judgeCalls to report a failure.
func (t *Trial) stopRecording(ctx context.Context) {
	if t.recorder != nil {
		_, _ = t.recorder.Stop(ctx)
	}
}

// noteAll remembers every resource of the lab, so that the calls for others can be told from the trial's.
func (t *Trial) noteAll(snapshot *health.Snapshot) {
	if t.recorder == nil {
		return
	}
	for _, o := range snapshot.Resources {
		t.inLab[o.UID] = o
	}
}

// audited lists the lab's resources. Those with another provider config have another role, and count as others'.
func (t *Trial) audited() (all []audit.Resource, notJudged []string) {
	for _, uid := range slices.Sorted(maps.Keys(t.inLab)) {
		r := audit.Resource{Object: t.inLab[uid]}
		m, ours := t.seen[uid]
		if ours && t.ownConfig(m) {
			r.Owner = m.subject.Name
		} else if ours {
			notJudged = append(notJudged, m.Ref())
		}
		all = append(all, r)
	}
	slices.SortStableFunc(all, func(a, b audit.Resource) int { return strings.Compare(a.Ref(), b.Ref()) })
	slices.Sort(notJudged)
	return all, notJudged
}

// judgeCalls fails the subjects that the policy would fail, and returns a case for the policy itself. Whole is false
// if the trial has ended before the provider made all its calls.
func (t *Trial) judgeCalls(ctx context.Context, whole bool) Case {
	result := Case{Name: "the provisioner's policy", File: "awslab test", Outcome: Failed}
	calls, err := t.recorder.Stop(ctx)
	if err != nil {
		result.Detail = err.Error()
		return result
	}
	resources, notJudged := t.audited()
	report := audit.Judge(t.Provisioner.Config, calls, resources)
	for _, s := range t.subjects {
		if unseen := report.Unseen[s.Name]; unseen != nil && s.Outcome == Passed {
			s.fail("the gateway has seen no call for %s, so nothing is proved of it", strings.Join(unseen, ", "))
		}
		if faults := report.Faults[s.Name]; faults != nil {
			s.fail("%s", strings.Join(faults, "\n"))
		}
	}
	var lines []string
	result.Outcome, lines = t.verdict(report, whole)
	lines = slices.Concat(lines, report.Faults[""], report.Notes)
	if notJudged != nil {
		lines = append(lines, "not judged, for having another provider config: "+strings.Join(notJudged, ", "))
	}
	if report.Missing != "" {
		lines = append(lines, "these statements are missing; to grant them, put them into awslab:provisioner.extraPolicy:",
			report.Missing)
	}
	result.Detail = strings.Join(lines, "\n")
	return result
}

func (t *Trial) verdict(report audit.Report, whole bool) (Outcome, []string) {
	switch {
	case report.Denied > 0:
		return Failed, []string{fmt.Sprintf("denies %d of the provider's %d different calls", report.Denied, report.Calls)}
	case report.Calls == 0:
		return Failed, []string{"is not proved, since the gateway has seen no call for the objects"}
	case !whole || len(report.Unseen) > 0:
		return Unproved, []string{fmt.Sprintf("allows the %d different calls that were seen", report.Calls)}
	}
	lines := []string{fmt.Sprintf("allows all of the provider's %d different calls", report.Calls)}
	if report.ByActionAlone > 0 {
		lines = append(lines, fmt.Sprintf("%d of them were judged by their action alone", report.ByActionAlone))
	}
	if t.Keep {
		lines = append(lines, "with --keep, no deletion was among them")
	}
	return Passed, lines
}
