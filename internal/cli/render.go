package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/backstage"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) render() *cobra.Command {
	var f fileFlags
	var format string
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
			job, err := a.job(paths, f)
			if err != nil {
				return err
			}
			trees, cfg, err := job.Render(cmd.Context())
			if err != nil {
				return err
			}
			switch {
			case format == "mermaid":
				_, err = fmt.Fprint(a.Out, plan.NewSide(cfg, trees).Mermaid())
				return err
			case entities:
				return printYAML(a, backstage.Entities(cfg.Engines(), trees))
			}
			var objects []*unstructured.Unstructured
			for _, tree := range trees {
				objects = append(objects, tree.Shown()...)
			}
			return printYAML(a, objects)
		},
	}
	cmd.Flags().StringVar(&format, "format", "yaml", "yaml, or mermaid for a picture")
	cmd.Flags().BoolVar(&entities, "backstage", false, "print Backstage Resource entities instead")
	f.add(cmd)
	f.addStackFile(cmd)
	f.addObserved(cmd)
	return cmd
}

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
