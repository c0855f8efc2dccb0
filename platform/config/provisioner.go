package config

import (
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
)

// Provisioner adds to the IAM policies that awslab derives. A lab has it too, to try it with `awslab test`.
type Provisioner struct {
	ExtraPolicy   string `key:"extraPolicy" doc:"What else the provider's role may do, as the text of an IAM policy. {partition}, {account} and {prefix} are filled in."`
	ExtraBoundary string `key:"extraBoundary" doc:"What else the permissions boundary allows, in the same form."`
}

func (c *Config) validateProvisioner(r *report) {
	r.policy("provisioner.extraPolicy", c.Provisioner.ExtraPolicy)
	r.policy("provisioner.extraBoundary", c.Provisioner.ExtraBoundary)
}

// policy checks the text of an identity policy, if there is one.
func (r *report) policy(key, text string) {
	if text == "" {
		return
	}
	if err := iam.Check(text, awsapi.IdentityPolicy); err != nil {
		r.add(key, "%s", err)
	}
}
