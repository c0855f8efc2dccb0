package stack

import (
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

// Policy returns an IAM document that a stack on real AWS needs: the "trust" policy or the "policy" of the
// provider's role, or the "boundary" of the roles that it makes.
func Policy(o Options, name string) (string, error) {
	s, err := find(o)
	if err != nil {
		return "", err
	}
	if name == "boundary" && s.own.Has("aws") {
		// The stack cannot name a boundary before that is made.
		s.Config, err = config.LoadWithoutBoundary(s.Name, s.own)
	} else {
		err = loadConfig(s)
	}
	switch {
	case err != nil:
		return "", err
	case s.Config.Lab():
		return "", fmt.Errorf("stack %s is a lab, which needs no role; name a stack with awslab:aws, as in --stack prod",
			s.Name)
	case name == "boundary":
		return provisioner.Boundary(s.Config)
	case name == "trust":
		return provisioner.Policies(s.Config).TrustPolicy, nil
	}
	uncovered := provisioner.Uncovered(s.Config)
	if len(uncovered) > 0 {
		s.Out.Warn("this policy has no statements for your own resources of " + strings.Join(uncovered, ", ") +
			", so AWS will refuse every call for them; `awslab test --provisioner` prints the statements " +
			"to put into awslab:provisioner.extraPolicy")
	}
	policy := provisioner.Policies(s.Config).Policy
	if len(policy) > awsapi.InlinePolicyLimit {
		s.Out.Warn(fmt.Sprintf("this policy has %d characters, and a role's inline policies hold %d; "+
			"move some of its statements into a managed policy", len(policy), awsapi.InlinePolicyLimit))
	}
	return policy, nil
}
