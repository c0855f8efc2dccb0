package provisioner

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
)

// extra returns the statements of a policy in the stack file.
func extra(cfg *config.Config, policy config.Policy) (all []statement) {
	// One that is not set has no statements.
	parsed, _ := iam.Parse(cfg.Document(policy))
	for _, s := range parsed.Statement {
		all = append(all, statement{
			Effect: s.Effect, Action: s.Action, NotAction: s.NotAction,
			Resource: s.Resource, NotResource: s.NotResource, Condition: s.Condition,
		})
	}
	return all
}

// allowsSomeOf reports whether the statement is meant to allow actions that start with a service's prefix.
func (s statement) allowsSomeOf(prefix string) bool {
	if s.Effect != "Allow" {
		return false
	}
	if s.NotAction != nil {
		return !slices.Contains(s.NotAction, prefix+":*")
	}
	return slices.ContainsFunc(s.Action, func(action string) bool {
		return iam.Match(strings.ToLower(serviceOf(action)), prefix)
	})
}
