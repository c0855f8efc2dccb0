package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/input/baseline"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/finding"
)

// againstFiles takes the old side from a Git revision or a folder.
func (p *planner) againstFiles(ctx context.Context, old *baseline.Baseline) (*plan.Plan, error) {
	before, unknown, err := old.Read(p.Input)
	if err == nil && !p.OnlyListed {
		err = old.AddUnlisted(before, p.in)
	}
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	before.Documents = expect.WithoutRefused(before)
	earlier := p.checker
	earlier.Lenient = true
	earlier.Engines, p.checker.Engines = editedEngines(p.stack.Project, old)
	warnings := slices.Concat(old.Notes, old.Unplanned(before))
	if path := p.oldStackFile(old, before); path != "" {
		was, err := p.Open(path)
		if err == nil {
			earlier.Config = was.Config
		} else {
			fault := strings.Join(strings.Fields(old.Reword(err.Error())), " ")
			warnings = append(warnings, "the base's stack file is invalid, so both sides use the new one: "+fault)
		}
	}
	was, err := p.render(ctx, earlier, before)
	if err != nil {
		return nil, err
	}
	base := plan.NewSide(earlier.Config, was)
	p.checker.Pinned = base.Pinned
	now, err := p.render(ctx, p.checker, p.in)
	if err != nil {
		return nil, err
	}
	unknown = append(unknown, hiddenDeletions(was, now)...)
	spared := append(spareFiles(before, p.in), p.in.Tolerated...)
	if slices.ContainsFunc(now, func(tree render.Tree) bool { return tree.Failed() }) {
		sameCatalog := reflect.DeepEqual(earlier.offer(), p.checker.offer())
		var objects []finding.Finding
		was, now, objects = spareObjects(was, now, sameCatalog)
		spared, base = append(spared, objects...), plan.NewSide(earlier.Config, was)
	}
	warnings = append(warnings, summarize("what the change does not touch has faults, and is not planned", spared, old)...)
	warnings = append(warnings, summarize("the base has faults", tally(before.Faults, was).Findings, old)...)
	head, err := p.head(now)
	if err != nil {
		return nil, err
	}
	for _, fault := range before.Faults {
		if before.MayHideObjects(fault) {
			unknown = append(unknown, "the base cannot be read: "+old.Reword(fault.Error()))
		}
	}
	found := p.compare(base, head, warnings)
	return found, plan.Unknown(append(unknown, found.Unknown...))
}

// summarize gives one warning that counts the faults among some findings, and has the first. It gives none for none.
func summarize(what string, findings []finding.Finding, old *baseline.Baseline) []string {
	faults := slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Warning })
	if len(faults) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s (%d in all): %s", what, len(faults), old.Reword(faults[0].Error()))}
}

// oldStackFile returns the base's version of the stack's file, or "".
func (p *planner) oldStackFile(old *baseline.Baseline, before *input.Input) string {
	name := "Pulumi." + p.stack.Name + ".yaml"
	atTop := filepath.Join(old.Dir, name)
	if _, err := os.Stat(atTop); err != nil {
		atTop = ""
	}
	return cmp.Or(old.Locate(cmp.Or(p.stack.File, name)), before.FileOf(p.stack.Name), atTop)
}

// editedEngines returns the built-in engines that a change to awslab's own repository edits, before and after.
// One that either side lacks, or cannot read, stays as this program has it.
func editedEngines(project string, old *baseline.Baseline) (before, after []engine.Engine) {
	for _, name := range engine.Names() {
		path := filepath.Join(project, "components", "catalog", "engine", name+".yaml")
		was, _ := os.ReadFile(old.Locate(path))
		now, _ := os.ReadFile(path)
		if was == nil || now == nil || bytes.Equal(was, now) {
			continue
		}
		a, oldErr := engine.Parse(name, was)
		b, newErr := engine.Parse(name, now)
		if oldErr == nil && newErr == nil {
			before, after = append(before, a), append(after, b)
		}
	}
	return before, after
}

// ReadBase returns what the job's paths held in a Git revision or a folder. It fails if some of that is not known.
func (j Job) ReadBase(ctx context.Context, base string) (*input.Input, error) {
	old, err := baseline.Open(ctx, base, j.Paths)
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	defer old.Close()
	before, unknown, err := old.Read(j.Input)
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	for _, fault := range before.Faults {
		unknown = append(unknown, "the base cannot be read: "+old.Reword(fault.Error()))
	}
	before.Documents, before.Expectations = expect.WithoutRefused(before), nil
	return before, plan.Unknown(unknown)
}
