package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/ui"
)

// planFlags are the flags of plan.
type planFlags struct {
	check.Change
	fileFlags
	format string
	failOn []string
	size   int
}

func (a *app) plan() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use: "plan PATH...", Short: "Show what a change to manifests will create, update and delete in AWS",
		Example: "  awslab plan examples/gitops/overlays/prod --stack prod --base origin/main\n" +
			"  awslab plan new --base old --fail-on delete,retain\n" +
			"  awslab plan examples/quickstart    # against the running stack",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			failOn, err := parseActions(f.failOn)
			if err != nil {
				return err
			}
			job, err := a.job(paths, f.fileFlags)
			if err != nil {
				return err
			}
			found, stack, err := job.Plan(cmd.Context(), f.Change)
			if err != nil {
				return a.printPlanFailure(err, f)
			}
			if err := a.printPlan(found, stack, f); err != nil {
				return err
			}
			return found.Verdict(failOn)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Base, "base", "", "a Git revision or a folder to compare with; unset: the running stack")
	flags.StringVar(&f.format, "format", "text", "text, markdown or json")
	flags.StringSliceVar(&f.failOn, "fail-on", nil,
		"more actions that make the command fail, such as delete,retain; delete includes edits that delete data")
	flags.IntVar(&f.size, "max-size", plan.CommentSize, "the most bytes of Markdown")
	flags.BoolVar(&f.Prune, "prune", false, "without --base, count the other objects in the manifests' namespaces as removed")
	flags.StringVar(&f.crds, "crds", "", "a folder with the provider's CRDs, for all the checks of validate")
	flags.StringVar(&f.stackFile, "stack-file", "", "the Pulumi.<stack>.yaml after the change")
	namespaceFlag(cmd, &f.Namespace)
	f.add(cmd)
	f.addObserved(cmd)
	return cmd
}

func (f planFlags) check(cmd *cobra.Command) error {
	switch {
	case !slices.Contains([]string{"text", "markdown", "json"}, f.format):
		return fmt.Errorf("--format: %q is not a format; write text, markdown or json", f.format)
	case f.size < plan.MinSize:
		return fmt.Errorf("--max-size: %d bytes hold no plan; write %d or more", f.size, plan.MinSize)
	case f.Base == "" && cmd.Flags().Changed("base"):
		return errors.New("--base: is empty; name a Git revision or a folder, or leave the flag out to compare with " +
			"the running stack")
	case f.Base != "" && f.Prune:
		return errors.New("--prune: is only for the running stack; with --base, all that the files drop counts as removed")
	}
	return checkNamespace(f.Namespace)
}

func parseActions(names []string) (actions []plan.Action, _ error) {
	var known []string
	for _, action := range plan.Actions {
		known = append(known, string(action))
	}
	for _, name := range names {
		action := plan.Action(strings.TrimSpace(name))
		if !slices.Contains(plan.Actions, action) {
			return nil, fmt.Errorf("--fail-on: %q is not an action; %s", name, suggest.Hint(name, known))
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func (a *app) printPlan(p *plan.Plan, stack string, f planFlags) (err error) {
	for _, warning := range p.Warnings {
		a.ui.Warn(ui.Line(warning))
	}
	switch f.format {
	case "json":
		return a.printJSON(p)
	case "markdown":
		_, err = fmt.Fprint(a.Out, p.Markdown(stack, f.size))
	default:
		p.Print(ui.NewScreen(a.Out))
	}
	return err
}

// printPlanFailure gives a pull request its comment even so, and returns the error without the secrets in it.
func (a *app) printPlanFailure(err error, f planFlags) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	if f.format == "markdown" {
		fmt.Fprint(a.Out, plan.Failure(a.stack, err, f.size))
	}
	return errors.New(plan.Redact(err.Error()))
}
