package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/input/baseline"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/run"
)

// Change says what a plan compares the job's files with.
type Change struct {
	// Base is a Git revision or a folder. If it is "", the old side is the running stack.
	Base string
	// Namespace is that of the objects that name none.
	Namespace string
	// Prune counts the running stack's other objects in the files' namespaces as removed.
	Prune bool
	// OnlyListed leaves out the folders that a kustomization does not list, as applying it does.
	OnlyListed bool
}

// planner reads the two sides of a plan.
type planner struct {
	Job
	Change
	stack Stack
	// checker is that of the new side, whose files are in.
	checker Checker
	in      *input.Input
}

// Plan works out what a change does in AWS. It also returns the name of the stack, which a stack file may decide.
func (j Job) Plan(ctx context.Context, change Change) (found *plan.Plan, stack string, _ error) {
	undo := limitMemory()
	defer undo()
	var old *baseline.Baseline
	if change.Base != "" {
		var err error
		old, err = baseline.Open(ctx, change.Base, j.Paths)
		if err != nil {
			return nil, "", fmt.Errorf("--base: %w", err)
		}
		defer old.Close()
		j.Input.IsUnchanged = old.HasSame
	}
	p := &planner{Job: j, Change: change}
	p.checker.Cache = &render.Cache{}
	if err := j.Equip(&p.checker, ""); err != nil {
		return nil, "", err
	}
	defer p.checker.Runner.Close()
	found, err := run.Interruptible(ctx, func() (*plan.Plan, error) {
		if err := p.open(old); err != nil {
			return nil, err
		}
		if old == nil {
			return p.againstCluster(ctx)
		}
		return p.againstFiles(ctx, old)
	})
	if err != nil {
		return nil, "", err
	}
	return found, p.stack.Name, nil
}

// planMemory is where the garbage collector starts to work harder. Left alone, it lets the heap grow to twice what
// the two sides need, which at the limits on input is more than a small CI runner has.
const planMemory = 1 << 30

// limitMemory sets that limit, unless GOMEMLIMIT has set one, and returns what undoes it.
func limitMemory() (undo func()) {
	was := debug.SetMemoryLimit(-1)
	if was == math.MaxInt64 {
		debug.SetMemoryLimit(planMemory)
	}
	return func() { debug.SetMemoryLimit(was) }
}

// open reads the new side's files and its stack. Old is nil for a plan against the running stack.
func (p *planner) open(old *baseline.Baseline) error {
	// The change may have removed a whole path.
	present := slices.DeleteFunc(slices.Clone(p.Paths), func(path string) bool {
		_, err := os.Stat(path)
		return errors.Is(err, os.ErrNotExist) && old != nil && old.Locate(path) != ""
	})
	var err error
	p.in, err = p.read(present)
	if err != nil {
		return err
	}
	p.in.Documents = expect.WithoutRefused(p.in)
	p.stack, err = p.Open(cmp.Or(p.StackFile, p.in.FileOf(p.StackName)))
	if err != nil {
		return err
	}
	p.checker.Config, p.checker.AnyStack = p.stack.Config, p.stack.File == "" && old != nil
	p.checker.Runner.Mirror = p.stack.Mirror
	if p.CRDs != "" {
		p.checker.Schemas, err = schema.FromFolder(p.CRDs)
	}
	return err
}

func (p *planner) render(ctx context.Context, checker Checker, in *input.Input) ([]render.Tree, error) {
	if p.Namespace != metav1.NamespaceDefault {
		in.Place(p.Namespace)
	}
	checker.MaxValues = maxValues
	return checker.trees(ctx, in.Documents)
}

// head is the side of what the files after the change have become, which must be valid.
func (p *planner) head(trees []render.Tree) (*plan.Side, error) {
	result := tally(p.in.Faults, trees)
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Path, f.Message = plan.Redact(f.Path), plan.Redact(f.Message)
	}
	return plan.NewSide(p.checker.Config, trees), result.Refuse(p.Out)
}

// compare adds some warnings to the plan, and one if there was nothing to compare.
func (p *planner) compare(base, head *plan.Side, warnings []string) *plan.Plan {
	found := plan.Compare(base, head)
	if base.Empty() && head.Empty() {
		warnings = append(warnings, "there is no managed resource, catalog object or composite in "+
			strings.Join(p.Paths, ", ")+"; a composite needs its XRD and Composition among the paths")
	}
	for i, warning := range warnings {
		warnings[i] = plan.Redact(warning)
	}
	found.Warnings = append(warnings, found.Warnings...)
	return found
}
