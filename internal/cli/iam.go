package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

func (a *app) iam() *cobra.Command {
	return &cobra.Command{
		Use:   "iam trust|policy|boundary",
		Short: "Print the trust policy or the permissions of the provider's role, or the boundary of the roles that it makes",
		Example: "  awslab iam trust --stack prod > trust.json\n  awslab iam policy --stack prod > policy.json\n" +
			"  awslab iam boundary --stack prod > boundary.json",
		ValidArgs: []string{"trust", "policy", "boundary"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := a.open()
			if err == nil && args[0] == "boundary" && t.file.Layer().Has("aws") {
				t.cfg, err = config.LoadWithoutBoundary(t.stack, t.file.Layer())
			} else if err == nil {
				err = t.loadToCheck()
			}
			if err != nil {
				return err
			}
			if t.cfg.Lab() {
				return fmt.Errorf("stack %s is a lab, which needs no role; name a stack with awslab:aws, as in --stack prod", a.stack)
			}
			policies := provisioner.Policies(t.cfg)
			document := map[string]string{"trust": policies.TrustPolicy, "policy": policies.Policy}[args[0]]
			if args[0] == "boundary" {
				if document, err = provisioner.Boundary(t.cfg); err != nil {
					return err
				}
			}
			if uncovered := provisioner.Uncovered(t.cfg); args[0] == "policy" && len(uncovered) > 0 {
				a.ui.Warn("this policy has no statements for your own resources of " + strings.Join(uncovered, ", ") +
					", so AWS will refuse every call for them; give the role a policy of your own for those")
			}
			if args[0] == "policy" && len(document) > awsapi.InlinePolicyLimit {
				a.ui.Warn(fmt.Sprintf("this policy has %d characters, and a role's inline policies hold %d; "+
					"move some of its statements into a managed policy", len(document), awsapi.InlinePolicyLimit))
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
