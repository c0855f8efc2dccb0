package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/input/baseline"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/stack"
)

// planner reads the two sides of a plan.
type planner struct {
	*app
	base, stackFile, crds, namespace string
	prune                            bool

	// stackName is the stack that the plan is for, which --stack-file may name.
	stackName string
	old       atomic.Pointer[baseline.Baseline]
}

// cleanUp removes the files of a revision. After Ctrl-C, run may still be reading them.
func (p *planner) cleanUp() {
	if old := p.old.Load(); old != nil {
		old.Close()
	}
}

func (p *planner) run(ctx context.Context, runner *pipeline.Runner, paths []string) (*plan.Plan, error) {
	present := paths
	if p.base != "" {
		old, err := baseline.Open(ctx, p.base, paths)
		if err != nil {
			return nil, fmt.Errorf("--base: %w", err)
		}
		p.old.Store(old)
		defer p.cleanUp()
		// The change may have removed a whole path.
		present = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			_, err := os.Stat(path)
			return errors.Is(err, os.ErrNotExist) && old.Locate(path) != ""
		})
	}
	in, err := p.readAny(present)
	if err != nil {
		return nil, err
	}
	t, err := stack.Open(p.options(), cmp.Or(p.stackFile, stackFileAmong(in, p.stack)))
	if err != nil {
		return nil, err
	}
	p.stackName = t.Name
	checker := &validate.Checker{Config: t.Config, Runner: runner}
	if p.crds != "" {
		if checker.Schemas, err = validate.FromFolder(p.crds); err != nil {
			return nil, err
		}
	}
	if p.base == "" {
		return p.againstCluster(ctx, t, checker, in, paths)
	}
	return p.againstFiles(ctx, t, checker, in, paths)
}

func stackFileAmong(in *input.Input, stack string) string {
	for _, path := range in.StackFiles {
		if input.StackOf(path) == stack {
			return path
		}
	}
	return ""
}

func (p *planner) render(
	ctx context.Context, checker *validate.Checker, in *input.Input,
) (*plan.Side, validate.Result, error) {
	if p.namespace != defaultNamespace {
		in.Place(p.namespace)
	}
	return plan.Read(ctx, checker, in)
}

// head renders the files after the change, which must be valid.
func (p *planner) head(ctx context.Context, checker *validate.Checker, in *input.Input) (*plan.Side, error) {
	side, result, err := p.render(ctx, checker, in)
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Path, f.Message = plan.Redact(f.Path), plan.Redact(f.Message)
	}
	return side, cmp.Or(err, p.refuse(result))
}

// compare adds the warning that there was nothing to compare.
func compare(base, head *plan.Side, paths, warnings []string) *plan.Plan {
	found := plan.Compare(base, head)
	if base.Empty() && head.Empty() {
		warnings = append(warnings, "there is no managed resource, catalog object or composite in "+strings.Join(paths, ", ")+
			"; a composite needs its XRD and Composition among the paths")
	}
	for i, warning := range warnings {
		warnings[i] = plan.Redact(warning)
	}
	found.Warnings = append(warnings, found.Warnings...)
	return found
}

func (p *planner) againstFiles(
	ctx context.Context, t *stack.Stack, checker *validate.Checker, in *input.Input, paths []string,
) (*plan.Plan, error) {
	old := p.old.Load()
	before, unknown, err := old.Read(in)
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	earlier := &validate.Checker{Config: t.Config, Schemas: checker.Schemas, Runner: checker.Runner, Lenient: true}
	earlier.Engines, checker.Engines = editedEngines(t.File.Dir, old)
	warnings := slices.Clone(old.Notes)
	if path := oldStackFile(t, old, before); path != "" {
		if was, err := stack.Open(p.options(), path); err == nil {
			earlier.Config = was.Config
		} else {
			fault := strings.Join(strings.Fields(old.Reword(err.Error())), " ")
			warnings = append(warnings, "the base's stack file is invalid, so both sides use the new one: "+fault)
		}
	}
	base, result, err := p.render(ctx, earlier, before)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(result.Findings, func(f validate.Finding) bool { return !f.Warning }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("the base has faults (%d in all): %s",
			result.Failed, old.Reword(result.Findings[i].String())))
	}
	checker.Like, checker.Pinned = earlier, base.Pinned
	head, err := p.head(ctx, checker, in)
	if err != nil {
		return nil, err
	}
	found := compare(base, head, paths, warnings)
	return found, plan.Unknown(append(unknown, found.Unknown...))
}

// oldStackFile returns the base's version of the stack's file, or "".
func oldStackFile(t *stack.Stack, old *baseline.Baseline, before *input.Input) string {
	name := "Pulumi." + t.Name + ".yaml"
	atTop := filepath.Join(old.Dir, name)
	if _, err := os.Stat(atTop); err != nil {
		atTop = ""
	}
	return cmp.Or(old.Locate(cmp.Or(t.File.Path, name)), stackFileAmong(before, t.Name), atTop)
}

func (p *planner) againstCluster(
	ctx context.Context, t *stack.Stack, checker *validate.Checker, in *input.Input, paths []string,
) (*plan.Plan, error) {
	client, err := t.Connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w. To plan without a cluster, pass --base with a Git revision or a folder", err)
	}
	cluster, err := plan.ReadCluster(ctx, client, t.Config.Lab())
	if err != nil {
		return nil, err
	}
	if checker.Configs, err = liveConfigs(ctx, client); err != nil {
		return nil, err
	}
	checker.Schemas, checker.Live = cmp.Or(checker.Schemas, validate.FromCluster(client)), cluster.Composite
	checker.Pinned = cluster.Pinned
	head, err := p.head(ctx, checker, in)
	if err != nil {
		return nil, err
	}
	var places []baseline.Place
	for _, path := range paths {
		places = append(places, baseline.PlaceOf(ctx, path))
	}
	scope := plan.Scope{Prune: p.prune, Synced: func(repoURL, folder string) bool {
		return slices.ContainsFunc(places, func(at baseline.Place) bool {
			// A lab serves its --gitops-dir from inside the cluster.
			served := at.Top == t.Lab.GitOpsDir && strings.Contains(repoURL, ".svc")
			return at.Holds(folder) && (served || at.IsCloneOf(repoURL))
		})
	}}
	base, others := cluster.Side(head, scope)
	if others > 0 {
		p.ui.Say("objects of the stack that the manifests lack, and that applying them leaves alone: %d; see --prune", others)
	}
	return compare(base, head, paths, nil), nil
}
