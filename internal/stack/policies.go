package stack

import (
	"errors"
	"fmt"
	"strings"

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
		return boundaryOf(s.Config)
	case name == "trust":
		for _, provider := range provisioner.OIDCProviders(s.Config) {
			s.Out.Say("IAM must have %s, which EKS does not make. If it lacks that, run this in that account:\n"+
				"  aws iam create-open-id-connect-provider --url https://%s --client-id-list sts.amazonaws.com",
				provider, s.Config.AWS.OIDCIssuer)
		}
		return provisioner.Policies(s.Config).TrustPolicy, nil
	}
	uncovered := provisioner.Uncovered(s.Config)
	if len(uncovered) > 0 {
		s.Out.Warn("this policy has no statements for your own resources of " + strings.Join(uncovered, ", ") +
			", so AWS will refuse every call for them; `awslab test --provisioner` prints the statements " +
			"to put into awslab:provisioner.extraPolicy")
	}
	policy := provisioner.Policies(s.Config).Policy
	for _, warning := range provisioner.PolicyTooLong(s.Config, policy) {
		s.Out.Warn(warning.Message)
	}
	return policy, nil
}

// boundaryOf refuses to print what IAM would refuse to take.
func boundaryOf(cfg *config.Config) (string, error) {
	boundary, err := provisioner.Boundary(cfg)
	if found := provisioner.BoundaryTooLong(cfg, boundary); found != nil {
		return "", errors.New(found[0].Message)
	}
	return boundary, err
}
