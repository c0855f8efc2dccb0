package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/live/labparts"
	"k8s-lab.local/awslab/internal/live/trial"
	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) test() *cobra.Command {
	run := &trial.Trial{Step: a.ui.Step, Waiting: a.ui.Waiting, Placeholder: pipeline.Unknown}
	var junit string
	var allowUnrendered bool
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
			// A report of an earlier run must not outlive this one, and a path that cannot be written shows now.
			if err := writeJUnit(junit, nil, errors.New("the run did not end")); err != nil {
				return err
			}
			cases, err := a.runTrial(cmd.Context(), run, paths, allowUnrendered)
			for _, c := range cases {
				fmt.Fprintln(a.Out, c)
			}
			if run.DryRun && err == nil {
				a.ui.Say("✔ the test would touch nothing that the lab has; nothing was applied")
			} else if cases != nil && err == nil {
				a.ui.Say("✔ %s", trial.Summary(cases))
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
	cmd.Flags().BoolVar(&allowUnrendered, "allow-unrendered", false,
		"apply composites whose parts cannot be worked out first, and so may change what the lab has")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "junit")
	return cmd
}

func writeJUnit(file string, cases []trial.Case, failure error) error {
	if file == "" {
		return nil
	}
	data, err := trial.JUnit(cases, failure)
	if err = cmp.Or(err, os.WriteFile(file, data, 0o644)); err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

func (a *app) runTrial(
	ctx context.Context, run *trial.Trial, paths []string, allowUnrendered bool,
) ([]trial.Case, error) {
	const onlyLab = "test makes and deletes resources; name a lab with --stack"
	t, err := stack.ReachLab(ctx, a.options(), onlyLab)
	if err != nil {
		return nil, err
	}
	run.Client = t.Client
	var in *input.Input
	if err := interruptible(ctx, func() (err error) {
		in, err = a.read(paths)
		return err
	}); err != nil {
		return nil, err
	}
	// The stack file may say lab while its context leads to another stack's cluster.
	config, err := run.Client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("the lab is not installed: %w; run `%s`", err, a.command("up"))
	} else if !kube.LeadsToEmulator(config) {
		return nil, fmt.Errorf("stack %s uses real AWS, and %s", a.stack, onlyLab)
	}
	checker := &validate.Checker{Config: t.Config, Schemas: validate.FromCluster(run.Client)}
	if checker.Configs, err = liveConfigs(ctx, run.Client); err != nil {
		return nil, err
	}
	result, err := checker.Check(ctx, in.Copy(run.Namespace))
	if err := cmp.Or(err, a.refuse(result)); err != nil {
		return nil, fmt.Errorf("nothing was applied:\n%w", err)
	}
	if run.Stack, err = t.Expected(ctx); err != nil {
		return nil, err
	}
	run.AWS, err = t.AWS(ctx)
	if err != nil {
		return nil, err
	}
	platform, err := labparts.ReadPlatform(ctx, run.Client)
	if err != nil {
		return nil, err
	}
	checker.Runner = &pipeline.Runner{Programs: func(ctx context.Context, name string) (string, error) {
		return a.Program(ctx, a.ui, name)
	}}
	defer checker.Runner.Close()
	renderer := labparts.Renderer{Checker: checker, Platform: slices.Concat(in.Copy(run.Namespace).Documents, platform)}
	run.Render = func(ctx context.Context, d input.Document) ([]*unstructured.Unstructured, error) {
		composed, err := renderer.Of(ctx, d)
		switch {
		case err == nil || ctx.Err() != nil:
			return composed, err
		case allowUnrendered:
			a.ui.Warn(fmt.Sprintf("the parts of %s %s are not checked:\n%s", d.GetKind(), d.GetName(), err))
			return composed, nil
		}
		return nil, fmt.Errorf("%w\nso the test cannot tell whether %s %s would change what the lab has; correct that, "+
			"or pass --allow-unrendered on a lab that has nothing to lose", err, d.GetKind(), d.GetName())
	}
	t.SayStandIns()
	if !run.Keep && !run.DryRun {
		defer context.AfterFunc(ctx, func() { a.ui.Say("removing what the test made; a second Ctrl-C leaves it") })()
	}
	return run.Run(ctx, in.Documents)
}
