package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) validate() *cobra.Command {
	var f fileFlags
	var format string
	cmd := &cobra.Command{
		Use:     "validate PATH...",
		Short:   "Check stack files and manifests: files, folders, kustomizations, Helm charts, or - for standard input",
		Example: "  awslab validate .\n  awslab validate --stack prod --values prod.yaml chart",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if format != "text" && format != "github" {
				return fmt.Errorf("--format: %q is not a format; write text or github", format)
			}
			job, err := a.job(paths, f)
			if err != nil {
				return err
			}
			result, err := job.Validate(cmd.Context())
			if format == "text" && !f.verbose {
				result.Findings = finding.Once(result.Findings)
			}
			for _, found := range result.Findings {
				a.printFinding(found, format)
			}
			if err != nil {
				return err
			}
			return a.summarize(result)
		},
	}
	cmd.Flags().StringVar(&f.crds, "crds", "",
		"a folder with the provider's CRDs; otherwise they come from the running stack, else from its packages")
	cmd.Flags().StringVar(&format, "format", "text", "text, or github for annotations")
	f.add(cmd)
	f.addStackFile(cmd)
	f.addObserved(cmd)
	return cmd
}

func (a *app) summarize(result check.Result) error {
	summary := fmt.Sprintf("%d passed, %d failed, %d skipped", result.Passed, result.Failed, result.Skipped)
	switch {
	case result.Unchecked > 0:
		return fmt.Errorf("%s, %d not checked in full; the warnings say what those need, and %s or --exclude leaves "+
			"them out", summary, result.Unchecked, input.IgnoreFile)
	case result.Failed > 0:
		return errors.New(summary)
	case result.Passed == 0:
		a.ui.Warn("nothing was checked (" + summary + "); awslab checks stack files, AWS resources, provider configs, " +
			"catalog objects, XRDs, Compositions, and composites that come with their XRD")
	case result.Resources == 0 && result.Skipped > 0:
		a.ui.Warn(summary + ", with no AWS resource among them or their parts")
	default:
		a.ui.Pass(summary)
	}
	return nil
}

func (a *app) printFinding(f finding.Finding, format string) {
	level, tone := "error", ui.Bad
	if f.Warning {
		level, tone = "warning", ui.Caution
	}
	if format == "text" {
		ui.NewScreen(a.Out).Print(tone, f.Error())
	} else {
		ui.Annotate(a.Out, level, f.File, f.Line, f.Text())
	}
}
