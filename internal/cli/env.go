package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/stack/shellenv"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) env() *cobra.Command {
	cmd := &cobra.Command{
		Use: "env", Short: "Print the exports that point kubectl, aws, pulumi and go test at the lab",
		Example: "  eval \"$(awslab env)\"\n  aws s3 ls\n  awslab env --shell fish | source",
	}
	shell := cmd.Flags().String("shell", "sh", "sh, bash, zsh or fish")
	return action(cmd, func(ctx context.Context) error {
		shells := []string{"sh", "bash", "zsh", "fish"}
		if !slices.Contains(shells, *shell) {
			return fmt.Errorf("--shell: %q is not a shell that env serves; %s", *shell, suggest.Hint(*shell, shells))
		}
		exports, err := shellenv.Of(ctx, a.options())
		if err != nil {
			return err
		}
		// A shell reads this, and needs each path as it is.
		_, err = fmt.Fprint(ui.Raw(a.Out), exports.Script(*shell))
		return err
	})
}

// envCommand is the line that the user's own shell needs.
func (a *app) envCommand() string {
	if filepath.Base(os.Getenv("SHELL")) == "fish" {
		return a.command("env --shell fish") + " | source"
	}
	return `eval "$(` + a.command("env") + `)"`
}
