package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/prove"
	"k8s-lab.local/awslab/internal/live/trial"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
)

// testFlags are the flags of test that the trial itself does not take.
type testFlags struct {
	fileFlags
	prove.Options
	up stack.UpFlags
}

func (a *app) test() *cobra.Command {
	run := &trial.Trial{}
	var junit string
	var f testFlags
	cmd := &cobra.Command{
		Use: "test PATH...", Short: "Apply manifests to the lab, wait until they are Ready and at rest, and remove them",
		Example: "  awslab test examples/quickstart\n  awslab test --junit report.xml examples/own-platform",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := checkNamespace(run.Namespace); err != nil {
				return err
			}
			if run.Timeout <= 0 {
				return fmt.Errorf("--timeout: %s leaves no time; write one such as 10m", run.Timeout)
			}
			if f.Base == "" && cmd.Flags().Changed("base") {
				return errors.New("--base: is empty; name a Git revision or a folder, or leave the flag out")
			}
			// A report of an earlier run must not outlive this one, and a path that cannot be written shows now.
			if err := writeJUnit(junit, nil, errors.New("the run did not end")); err != nil {
				return err
			}
			cases, err := a.runTrial(cmd.Context(), run, paths, f)
			for _, c := range cases {
				ui.NewScreen(a.Out).PrintMarked(c.String())
			}
			if run.DryRun && err == nil {
				a.ui.Pass("the test would touch nothing that the lab has; nothing was applied")
			} else if cases != nil && err == nil {
				a.ui.Pass(trial.Summary(cases))
			} else if cases != nil {
				err = fmt.Errorf("%s: %w", trial.Summary(cases), err)
			}
			return errors.Join(err, writeJUnit(junit, cases, err))
		},
	}
	cmd.Flags().BoolVar(&run.Keep, "keep", false, "leave the objects in the lab")
	cmd.Flags().DurationVar(&run.Timeout, "timeout", defaults.Timeout, "the limit until all is Ready and at rest")
	namespaceFlag(cmd, &run.Namespace)
	cmd.Flags().StringVar(&junit, "junit", "", "write a JUnit report to this file")
	cmd.Flags().BoolVar(&run.DryRun, "dry-run", false, "only make the checks that come before anything is applied")
	cmd.Flags().BoolVar(&f.AllowUnrendered, "allow-unrendered", false,
		"apply composites whose parts cannot be worked out first, and so may change what the lab has")
	cmd.Flags().StringVar(&f.Base, "base", "",
		"a Git revision or a folder to apply first; the change must then do in the lab what plan says")
	cmd.Flags().BoolVar(&f.Provisioner, "provisioner", false,
		"also judge the provider's calls by the policy that it would have on real AWS, and print the missing statements")
	f.add(cmd)
	clusterFlag(cmd, &f.up.Cluster)
	cmd.MarkFlagsMutuallyExclusive("dry-run", "junit")
	return cmd
}

func writeJUnit(file string, cases []trial.Case, failure error) error {
	if file == "" {
		return nil
	}
	data, err := trial.JUnit(cases, failure)
	if err != nil {
		return err
	}
	if err := os.WriteFile(file, data, 0o644); err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

func (a *app) runTrial(ctx context.Context, run *trial.Trial, paths []string, f testFlags) ([]trial.Case, error) {
	job, err := a.job(paths, f.fileFlags)
	if err != nil {
		return nil, err
	}
	f.up.Load = f.load
	return prove.Run(ctx, job, run, f.Options, func(services []string) (*live.Stack, error) {
		if run.DryRun {
			return stack.ReachLab(ctx, a.options(), prove.OnlyInALab)
		}
		return stack.StartLab(ctx, a.options(), f.up, services, prove.OnlyInALab)
	})
}
