package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) plan() *cobra.Command {
	p := &planner{app: a}
	var format string
	var failOn []string
	var size int
	cmd := &cobra.Command{
		Use: "plan PATH...", Short: "Show what a change to manifests will create, update and delete in AWS",
		Example: "  awslab plan examples/gitops/overlays/prod --stack prod --base origin/main\n" +
			"  awslab plan new --base old --fail-on delete,retain\n  awslab plan examples/quickstart    # against the running stack",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			switch {
			case !slices.Contains([]string{"text", "markdown", "json"}, format):
				return fmt.Errorf("--format: %q is not a format; write text, markdown or json", format)
			case size < plan.MinSize:
				return fmt.Errorf("--max-size: %d bytes hold no plan; write %d or more", size, plan.MinSize)
			case p.base == "" && cmd.Flags().Changed("base"):
				return errors.New("--base: is empty; name a Git revision or a folder, or leave the flag out to compare with the running stack")
			case p.base != "" && p.prune:
				return errors.New("--prune: is only for the running stack; with --base, all that the files drop counts as removed")
			}
			if err := cmp.Or(checkActions(failOn), checkNamespace(p.namespace)); err != nil {
				return err
			}
			defer limitMemory()()
			var found *plan.Plan
			err := a.withRunner(cmd.Context(), func(runner *pipeline.Runner) (err error) {
				found, err = p.run(cmd.Context(), runner, paths)
				return err
			})
			if errors.Is(err, context.Canceled) {
				p.cleanUp()
				return err
			}
			if err != nil && format == "markdown" {
				fmt.Fprint(a.Out, plan.Failure(a.stack, err, size))
			}
			if err != nil {
				return errors.New(plan.Redact(err.Error()))
			}
			return cmp.Or(a.printPlan(found, format, p.stackName, size), verdict(found, failOn))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&p.base, "base", "", "a Git revision or a folder to compare with; unset: the running stack")
	flags.StringVar(&format, "format", "text", "text, markdown or json")
	flags.StringSliceVar(&failOn, "fail-on", nil,
		"more actions that make the command fail, such as delete,retain; delete includes edits that delete data")
	flags.IntVar(&size, "max-size", plan.CommentSize, "the most bytes of Markdown")
	flags.BoolVar(&p.prune, "prune", false, "without --base, count the other objects in the manifests' namespaces as removed")
	flags.StringVar(&p.crds, "crds", "", "a folder with the provider's CRDs, for all the checks of validate")
	flags.StringVar(&p.stackFile, "stack-file", "", "the Pulumi.<stack>.yaml after the change")
	namespaceFlag(cmd, &p.namespace)
	return cmd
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

func checkActions(names []string) error {
	var known []string
	for _, action := range plan.Actions {
		known = append(known, string(action))
	}
	for _, name := range names {
		if !slices.Contains(known, strings.TrimSpace(name)) {
			return fmt.Errorf("--fail-on: %q is not an action; %s", name, suggest.Hint(name, known))
		}
	}
	return nil
}

func (a *app) printPlan(p *plan.Plan, format, stack string, size int) (err error) {
	for _, warning := range p.Warnings {
		a.ui.Warn(ui.Line(warning))
	}
	switch format {
	case "json":
		return a.printJSON(p)
	case "markdown":
		_, err = fmt.Fprint(a.Out, p.Markdown(stack, size))
	default:
		_, err = fmt.Fprint(a.Out, p.Text())
	}
	return err
}

// verdict is an error if the plan has a refusal, or one of some other actions.
func verdict(p *plan.Plan, failOn []string) error {
	if n := p.Count(plan.Refused); n > 0 {
		return fmt.Errorf("the change cannot be applied: %d refused", n)
	}
	for _, action := range failOn {
		if n := p.Count(plan.Action(strings.TrimSpace(action))); n > 0 {
			return fmt.Errorf("--fail-on: the plan has %d to %s", n, strings.TrimSpace(action))
		}
		if n := p.DestructiveEdits(); n > 0 && plan.Action(strings.TrimSpace(action)) == plan.Delete {
			return fmt.Errorf("--fail-on: the plan has edits that delete data: %d", n)
		}
	}
	return nil
}
