package provisioner

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
)

// extra returns the statements of a policy in the stack file, with its placeholders filled in.
func extra(cfg *config.Config, text string) []statement {
	return statementsOf(placeholders(cfg).Replace(text))
}

// statementsOf reads a policy that the stack's validation has passed. An empty text has no statements.
func statementsOf(text string) (all []statement) {
	policy, _ := iam.Parse(text)
	for _, s := range policy.Statement {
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
