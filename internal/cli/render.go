package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/check/backstage"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/kube/manifest"
)

func printYAML[T any](a *app, documents []T) error {
	for _, document := range documents {
		data, err := yaml.Marshal(document)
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
	var stackFile string
	var entities bool
	cmd := &cobra.Command{
		Use: "render PATH...", Short: "Print what catalog objects become, without a cluster",
		Example: "  awslab render examples/catalog/workload.yaml\n  awslab render --backstage examples/catalog/workload.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			in, err := manifest.Read(paths, a.In)
			if err != nil {
				return err
			}
			t, err := a.configure(stackFile)
			if err != nil {
				return err
			}
			all, findings, err := validate.Render(t.cfg, in)
			for _, f := range findings {
				err = errors.Join(err, errors.New(f.String()))
			}
			if err == nil && len(all) == 0 {
				return fmt.Errorf("there is no catalog object in %s; docs/catalog.md lists the kinds", strings.Join(paths, ", "))
			}
			for i := 0; i < len(all) && err == nil; i++ {
				if entities {
					err = printYAML(a, backstage.Entities(all[i].Unstructured, all[i].Objects))
				} else {
					err = printYAML(a, all[i].Objects)
				}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&entities, "backstage", false, "print Backstage Resource entities instead")
	stackFileFlag(cmd, &stackFile)
	return cmd
}
