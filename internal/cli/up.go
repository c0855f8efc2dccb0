package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
)

func clusterFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, "cluster", driver.Auto,
		"auto, kind, embedded or existing; it counts only until the stack has a cluster")
	_ = cmd.RegisterFlagCompletionFunc("cluster",
		cobra.FixedCompletions(driver.Sorts(), cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) up() *cobra.Command {
	var flags stack.UpFlags
	cmd := &cobra.Command{
		Use: "up", Short: "Get the tools and a cluster, and install the stack",
		Example: "  awslab up\n  awslab up --gitops-dir ~/src/infra\n  awslab up --load provider-aws-s3.xpkg\n" +
			"  awslab up --stack staging",
	}
	clusterFlag(cmd, &flags.Cluster)
	gitOpsDir := cmd.Flags().String("gitops-dir", "",
		`a local Git repository for Argo CD to sync; it is remembered, and "" turns it off`)
	cmd.Flags().StringArrayVar(&flags.Load, "load", nil,
		`an OCI or Docker image archive or .xpkg file for the cluster; repeat it for more; they are kept, and "" drops all`)
	cmd.Flags().BoolVar(&flags.Refresh, "refresh", false,
		"also undo changes that were made to the platform's objects by hand")
	return action(cmd, func(ctx context.Context) error {
		if cmd.Flags().Changed("gitops-dir") {
			flags.GitOpsDir = gitOpsDir
		}
		start := time.Now()
		result, err := stack.Up(ctx, a.options(), flags)
		if err != nil {
			return err
		}
		a.ui.Pass(fmt.Sprintf("stack %s is up: %s (%s)", a.stack, result.Changes.Summary(), ui.Duration(time.Since(start))))
		if result.Outputs.Lab {
			a.ui.Say("\nAWS answers at %s. Next:\n\n  %s", result.Outputs.Endpoints.External, a.envCommand())
		} else {
			a.ui.Say("\nResources go to account %s. Next:\n\n  %s", result.Outputs.AccountID, a.command("status"))
		}
		return nil
	})
}

func (a *app) preview() *cobra.Command {
	var cluster, format string
	cmd := &cobra.Command{
		Use: "preview", Short: "Show what up would change",
		Example: "  awslab preview\n  awslab preview --stack prod --format markdown",
	}
	clusterFlag(cmd, &cluster)
	cmd.Flags().StringVar(&format, "format", "text", "text or markdown")
	return action(cmd, func(ctx context.Context) error {
		if format != "text" && format != "markdown" {
			return fmt.Errorf("--format: %q is not a format; write text or markdown", format)
		}
		changes, err := stack.Preview(ctx, a.options(), cluster)
		if err != nil {
			return err
		}
		text := changes.Text()
		if format == "markdown" {
			text = changes.Markdown(a.stack)
		}
		_, err = fmt.Fprint(a.Out, text)
		return err
	})
}
