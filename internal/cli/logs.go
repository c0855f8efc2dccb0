package cli

import (
	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/live/logs"
	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) logs() *cobra.Command {
	var options logs.Options
	cmd := &cobra.Command{
		Use:     "logs COMPONENT",
		Short:   "Print the logs of crossplane, localstack, a provider such as s3, another component, or lambda/NAME",
		Example: "  awslab logs s3\n  awslab logs localstack --follow\n  awslab logs lambda/my-function",
		Args:    cobra.ExactArgs(1), ValidArgs: logs.Components(awsapi.DefaultServices()),
		RunE: func(cmd *cobra.Command, args []string) error {
			running, err := stack.Reach(cmd.Context(), a.options())
			if err != nil {
				return err
			}
			return logs.Print(cmd.Context(), running, a.Out, args[0], options)
		},
	}
	cmd.Flags().BoolVarP(&options.Follow, "follow", "f", false, "keep printing new lines")
	cmd.Flags().BoolVarP(&options.Previous, "previous", "p", false, "print the logs from before the last restart")
	cmd.Flags().Int64Var(&options.Tail, "tail", -1, "print only this many lines of each pod")
	return cmd
}
