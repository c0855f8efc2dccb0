package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/check/backstage"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
)

func printYAML[T any](a *app, documents []T) error {
	for _, document := range documents {
		data, err := ui.YAML(document)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(a.Out, "---\n%s", data); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) render() *cobra.Command {
	var stackFile, format string
	var entities bool
	cmd := &cobra.Command{
		Use: "render PATH...", Short: "Print what catalog objects and your own composites become, without a cluster",
		Example: "  awslab render examples/catalog/workload.yaml\n  awslab render --format mermaid examples/own-platform\n" +
			"  awslab render --backstage examples/catalog/workload.yaml",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if format != "yaml" && (format != "mermaid" || entities) {
				return fmt.Errorf("--format: %q is not a format; write yaml, or without --backstage, mermaid", format)
			}
			return a.withRunner(cmd.Context(), func(runner *pipeline.Runner) error {
				in, err := a.read(paths)
				if err != nil {
					return err
				}
				t, err := stack.Open(a.options(), stackFile)
				if err != nil {
					return err
				}
				all, result, err := (&validate.Checker{Config: t.Config, Runner: runner}).Render(cmd.Context(), in)
				if err := cmp.Or(err, a.refuse(result)); err != nil {
					return err
				}
				if len(all) == 0 {
					return fmt.Errorf("there is no catalog object, composite or managed resource in %s; a composite needs "+
						"its XRD and Composition among the paths", strings.Join(paths, ", "))
				}
				if format == "mermaid" {
					_, err = fmt.Fprint(a.Out, plan.NewSide(t.Config, all).Mermaid())
					return err
				}
				for i := 0; i < len(all) && err == nil; i++ {
					if entities {
						err = printYAML(a, backstage.Entities(t.Config.Engines(), all[i].Unstructured, all[i].Objects))
					} else {
						err = printYAML(a, all[i].Objects)
					}
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "yaml", "yaml, or mermaid for a picture")
	cmd.Flags().BoolVar(&entities, "backstage", false, "print Backstage Resource entities instead")
	stackFileFlag(cmd, &stackFile)
	return cmd
}
