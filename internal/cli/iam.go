package cli

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) iam() *cobra.Command {
	return &cobra.Command{
		Use: "iam trust|policy|boundary",
		Short: "Print the trust policy or the permissions of the provider's role, " +
			"or the boundary of the roles that it makes",
		Example: "  awslab iam trust --stack prod > trust.json\n  awslab iam policy --stack prod > policy.json\n" +
			"  awslab iam boundary --stack prod > boundary.json",
		ValidArgs: []string{"trust", "policy", "boundary"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			document, err := stack.Policy(a.options(), args[0])
			if err != nil {
				return err
			}
			var text bytes.Buffer
			if err := json.Indent(&text, []byte(document), "", "  "); err != nil {
				return err
			}
			_, err = fmt.Fprintln(a.Out, text.String())
			return err
		},
	}
}
