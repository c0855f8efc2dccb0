package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/retained"
	"k8s-lab.local/awslab/internal/live/status"
	"k8s-lab.local/awslab/internal/live/unmanaged"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) status() *cobra.Command {
	var options status.Options
	var asJSON, onlyRetained bool
	cmd := &cobra.Command{
		Use: "status", Short: "Show every component and resource, with the cause of each fault",
		Example: "  awslab status\n  awslab status --watch --timeout 10m\n  awslab status --retained\n" +
			"  awslab status --json | jq '.resources[] | select(.state != \"healthy\")'",
	}
	flags := cmd.Flags()
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	flags.BoolVar(&options.All, "all", false, "list every resource, however many are healthy")
	flags.BoolVarP(&options.Watch, "watch", "w", false, "print each change until everything is healthy")
	flags.DurationVar(&options.Timeout, "timeout", 0, "with --watch, fail after this long; unset: never")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "show only the resources of this namespace, and the platform")
	flags.BoolVar(&onlyRetained, "retained", false,
		"list the resources that the catalog made or adopted, and no object owns any more")
	cmd.MarkFlagsMutuallyExclusive("watch", "retained")
	cmd.MarkFlagsMutuallyExclusive("namespace", "retained")
	return action(cmd, func(ctx context.Context) error {
		if options.Timeout < 0 || (options.Timeout > 0 && !options.Watch) {
			return errors.New("--timeout: limits --watch; pass that too, and a time such as 10m")
		}
		if err := checkNamespace(cmp.Or(options.Namespace, defaultNamespace)); err != nil {
			return err
		}
		running, err := stack.Reach(ctx, a.options())
		if err != nil {
			return err
		}
		if onlyRetained {
			return a.printRetained(ctx, running, asJSON)
		}
		return a.printStatus(ctx, running, options, asJSON)
	})
}

func (a *app) printStatus(ctx context.Context, running *live.Stack, options status.Options, asJSON bool) error {
	report, err := status.Report(ctx, running, options)
	if err != nil {
		return err
	}
	if asJSON {
		err = a.printJSON(report)
	} else {
		ui.NewScreen(a.Out).PrintMarked(strings.TrimSuffix(report.Tree(options.All), "\n"))
	}
	switch {
	case err != nil || report.Healthy:
		return err
	case options.Watch:
		return fmt.Errorf("not everything is healthy after %s", options.Timeout)
	case len(report.Faults()) == 0:
		return errors.New("nothing has failed, but not everything is ready yet")
	}
	return errors.New("not everything is healthy; docs/troubleshooting.md has an entry for each code in brackets")
}

func (a *app) printRetained(ctx context.Context, running *live.Stack, asJSON bool) error {
	all, err := unmanaged.Retained(ctx, running)
	if err != nil {
		return err
	}
	if asJSON {
		// An empty list is [], not null.
		return a.printJSON(map[string][]retained.Resource{"retained": append([]retained.Resource{}, all...)})
	}
	fmt.Fprintf(a.Out, "Retained, with no object in this cluster (%d)\n", len(all))
	for _, r := range all {
		fmt.Fprintf(a.Out, "  %s %s  %s\n    adopt:  %s\n    delete: %s\n", r.Kind, r.Name, r.Region, r.Adopt, r.Delete)
	}
	return nil
}
