package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/manifest"
	"k8s-lab.local/awslab/internal/kube/trial"
	"k8s-lab.local/awslab/internal/lab/labaws"
)

func (a *app) test() *cobra.Command {
	run := &trial.Trial{Step: a.ui.Step}
	var junit string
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
			cases, err := a.runTrial(cmd.Context(), run, paths)
			for _, c := range cases {
				fmt.Fprintln(a.Out, c)
			}
			if cases != nil && err == nil {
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

func (a *app) runTrial(ctx context.Context, run *trial.Trial, paths []string) ([]trial.Case, error) {
	t, err := a.configure("")
	if err != nil {
		return nil, err
	}
	notLab := fmt.Errorf("stack %s uses real AWS, and test makes and deletes resources; name a lab with --stack", a.stack)
	if !t.cfg.Lab() {
		return nil, notLab
	}
	var in *manifest.Input
	if err := interruptible(ctx, func() (err error) {
		in, err = a.read(paths)
		return err
	}); err != nil {
		return nil, err
	}
	if run.Client, err = t.connect(ctx); err != nil {
		return nil, err
	}
	// The stack file may say lab while its context leads to another stack's cluster.
	config, err := run.Client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("the lab is not installed: %w; run `%s`", err, t.command("up"))
	} else if !kube.LeadsToEmulator(config) {
		return nil, notLab
	}
	checker := &validate.Checker{Config: t.cfg, Schemas: validate.FromCluster(run.Client)}
	if checker.Configs, err = liveConfigs(ctx, run.Client); err != nil {
		return nil, err
	}
	result, err := checker.Check(ctx, in.Copy(run.Namespace))
	if err := cmp.Or(err, a.refuse(result)); err != nil {
		return nil, fmt.Errorf("nothing was applied:\n%w", err)
	}
	if run.Stack, err = t.expected(ctx, run.Client); err != nil {
		return nil, err
	}
	endpoint, err := t.endpoint(ctx, run.Client)
	if err != nil {
		return nil, err
	}
	run.AWS = labaws.Config(endpoint, t.cfg.Outputs().Region)
	t.sayStandIns()
	if !run.Keep {
		defer context.AfterFunc(ctx, func() { a.ui.Say("removing what the test made; a second Ctrl-C leaves it") })()
	}
	return run.Run(ctx, in.Documents)
}
