package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/live/hostrun"
	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run WORKLOAD -- COMMAND...", Short: "Run a program on this machine with a Workload's variables and secrets",
		Example: "  awslab run orders -n shop -- go run ./examples/orders\n" +
			"  awslab run orders -n shop -- sh -c 'aws s3 ls $UPLOADS_BUCKET_NAME'",
	}
	namespace := cmd.Flags().StringP("namespace", "n", "default", "the Workload's namespace")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
			return fmt.Errorf("name one Workload, and the command after two dashes, as in `%s orders -- env`",
				a.command("run"))
		}
		if err := checkNamespace(*namespace); err != nil {
			return err
		}
		running, err := stack.ReachLab(cmd.Context(), a.options(), "run is only for a lab; name one with --stack")
		if err != nil {
			return err
		}
		program := hostrun.Program{Args: args[1:], In: a.In, Out: a.Out, Err: a.Err}
		return hostrun.Run(cmd.Context(), running, *namespace, args[0], program)
	}
	return cmd
}
