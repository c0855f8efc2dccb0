package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/live/adopt"
	"k8s-lab.local/awslab/internal/live/unmanaged"
	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) adopt() *cobra.Command {
	var importer adopt.Importer
	var region string
	cmd := &cobra.Command{
		Use: "import", Short: "Print manifests that adopt a lab's resources that were made outside Kubernetes",
		Example: "  aws s3 mb s3://made-by-hand\n  awslab import | kubectl apply -f -",
	}
	cmd.Flags().BoolVar(&importer.Managed, "managed", false,
		"let Kubernetes change and delete them, rather than only observe them")
	cmd.Flags().BoolVar(&importer.ShowSecrets, "show-secrets", false,
		"with --managed, also manage functions that have environment variables, whose values are then printed")
	cmd.Flags().StringVarP(&importer.Namespace, "namespace", "n", "default", "the namespace of the manifests")
	cmd.Flags().StringVar(&region, "region", "", "the region to look in; unset: the stack's")
	return action(cmd, func(ctx context.Context) error {
		if err := checkNamespace(importer.Namespace); err != nil {
			return err
		}
		if err := awsapi.CheckRegion(cmp.Or(region, defaults.Region)); err != nil {
			return fmt.Errorf("--region: %q %w", region, err)
		}
		running, err := stack.ReachLab(ctx, a.options(),
			"import reads only a lab; write observe-only manifests as docs/validate.md shows")
		if err != nil {
			return err
		}
		objects, err := unmanaged.Import(ctx, running, importer, region)
		if err != nil {
			return err
		}
		return printYAML(a, objects)
	})
}
