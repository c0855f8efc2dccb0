package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) validate() *cobra.Command {
	var crds, stackFile, format string
	cmd := &cobra.Command{
		Use:     "validate PATH...",
		Short:   "Check stack files and manifests: files, folders, Kustomize folders, or - for standard input",
		Example: "  awslab validate Pulumi.lab.yaml examples/quickstart\n  helm template . | awslab validate --stack prod -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if format != "text" && format != "github" {
				return fmt.Errorf("--format: %q is not a format; write text or github", format)
			}
			result, err := a.job(paths, stackFile, crds).Validate(cmd.Context())
			if result.LackSchemas > 0 {
				a.ui.Say("What %d catalog objects render to was not checked, for want of the provider's schemas; "+
					"pass --crds for that.", result.LackSchemas)
			}
			for _, f := range result.Findings {
				a.printFinding(f, format)
			}
			if err != nil {
				return err
			}
			return a.summarize(result)
		},
	}
	cmd.Flags().StringVar(&crds, "crds", "",
		"a folder with the provider's CRDs; otherwise they come from the running stack, else from its packages")
	cmd.Flags().StringVar(&format, "format", "text", "text, or github for annotations")
	stackFileFlag(cmd, &stackFile)
	return cmd
}

func (a *app) summarize(result check.Result) error {
	summary := fmt.Sprintf("%d passed, %d failed, %d skipped", result.Passed, result.Failed, result.Skipped)
	switch {
	case result.Failed > 0:
		return errors.New(summary)
	case result.Passed == 0:
		a.ui.Warn("nothing was checked (" + summary + "); awslab checks stack files, AWS resources, provider configs, " +
			"catalog objects, XRDs, Compositions, and composites that come with their XRD")
	default:
		a.ui.Say("✔ %s", summary)
	}
	return nil
}

func (a *app) printFinding(f finding.Finding, format string) {
	if format == "text" {
		fmt.Fprintln(a.Out, f)
		return
	}
	level := "error"
	if f.Warning {
		level = "warning"
	}
	ui.Annotate(a.Out, level, f.File, f.Line, f.Text())
}
