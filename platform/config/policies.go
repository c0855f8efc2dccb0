package config

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
)

// Policy is an IAM policy of the stack file, as JSON that may still have placeholders.
type Policy string

// Provisioner adds to the IAM policies that awslab derives. A lab has it too, to try it with `awslab test`.
type Provisioner struct {
	ExtraPolicy   Policy `key:"extraPolicy" doc:"What else the provider's role may do."`
	ExtraBoundary Policy `key:"extraBoundary" doc:"What else the permissions boundary allows."`
}

// Fill puts the stack's values in the place of the placeholders that a policy or an engine's ARN may have.
func (c *Config) Fill(text string) string {
	account, cluster := awsapi.LabAccountID, "*"
	if !c.Lab() {
		account, cluster = string(c.AWS.AccountID), c.AWS.ClusterName
	}
	return strings.NewReplacer("{partition}", awsapi.Partition(c.Region), "{region}", c.Region, "{account}", account,
		"{prefix}", c.NamePrefix, "{cluster}", cluster).Replace(text)
}

// Document is a policy of this stack as IAM takes it, with its placeholders filled in.
func (c *Config) Document(policy Policy) string {
	// Validation has passed it.
	parsed, _ := iam.Parse(c.Fill(string(policy)))
	for i := range parsed.Statement {
		// Statements of several policies end up in one, where IAM would refuse a Sid that is repeated.
		parsed.Statement[i].Sid = ""
	}
	data, _ := json.Marshal(iam.Policy{Statement: parsed.Statement}) //nolint:errchkjson // only strings
	return string(data)
}

func (c *Config) validatePolicies(r *report) {
	c.validatePolicy(r, "provisioner.extraPolicy", c.Provisioner.ExtraPolicy)
	c.validatePolicy(r, "provisioner.extraBoundary", c.Provisioner.ExtraBoundary)
	for _, name := range slices.Sorted(maps.Keys(c.PermissionSets)) {
		key, set := "permissionSets."+name, c.PermissionSets[name]
		r.label(key, name)
		if set == "" {
			r.add(key, `is empty; list its statements, such as [{Effect: Allow, Action: "ses:SendEmail", Resource: "*"}]`)
		}
		c.validatePolicy(r, key, set)
		if size := len(c.Document(set)); size > awsapi.InlinePolicyLimit {
			r.add(key, "has %d characters, and a role's inline policies hold %d; shorten it", size, awsapi.InlinePolicyLimit)
		}
	}
}

// unfilled finds a word in braces that is not one of IAM's own variables.
var unfilled = regexp.MustCompile(`[^$](\{[A-Za-z]+\})`)

// validatePolicy checks an identity policy, if there is one.
func (c *Config) validatePolicy(r *report, key string, policy Policy) {
	if policy == "" {
		return
	}
	text := c.Fill(string(policy))
	if err := iam.Check(text, awsapi.IdentityPolicy); err != nil {
		r.add(key, "%s", err)
	}
	if found := unfilled.FindStringSubmatch(text); found != nil {
		r.add(key, "has %s, which is not filled in; write its value, or {partition}, {region}, {account} or {prefix}",
			found[1])
	}
}

// validateSetsOf checks that the sets which a team is allowed exist.
func (c *Config) validateSetsOf(r *report, key string, team Team) {
	key += ".permissionSets"
	if len(team.PermissionSets) > 0 && len(c.PermissionSets) == 0 {
		r.add(key, "names %q, and the stack has no sets; define it under awslab:permissionSets", team.PermissionSets[0])
	}
	r.choices(key, team.PermissionSets, slices.Sorted(maps.Keys(c.PermissionSets)), "a set of awslab:permissionSets")
}
