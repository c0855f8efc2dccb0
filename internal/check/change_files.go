package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/input/baseline"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/finding"
)

// againstFiles takes the old side from a Git revision or a folder.
func (p *planner) againstFiles(ctx context.Context, old *baseline.Baseline) (*plan.Plan, error) {
	before, unknown, err := old.Read(p.in)
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	earlier := p.checker
	earlier.Lenient = true
	earlier.Engines, p.checker.Engines = editedEngines(p.stack.Project, old)
	warnings := slices.Clone(old.Notes)
	if path := p.oldStackFile(old, before); path != "" {
		was, err := p.Open(path)
		if err == nil {
			earlier.Config = was.Config
		} else {
			fault := strings.Join(strings.Fields(old.Reword(err.Error())), " ")
			warnings = append(warnings, "the base's stack file is invalid, so both sides use the new one: "+fault)
		}
	}
	base, result, err := p.side(ctx, earlier, before)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return !f.Warning }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("the base has faults (%d in all): %s",
			result.Failed, old.Reword(result.Findings[i].Error())))
	}
	p.checker.Pinned = base.Pinned
	head, err := p.head(ctx)
	if err != nil {
		return nil, err
	}
	found := p.compare(base, head, warnings)
	return found, plan.Unknown(append(unknown, found.Unknown...))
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
