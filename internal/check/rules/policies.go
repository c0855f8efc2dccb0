package rules

import (
	"math"
	"slices"
	"strings"

	reconciler "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"k8s-lab.local/awslab/internal/managed"
)

func supported(actions []string) bool {
	var policies xpv2.ManagementPolicies
	for _, action := range actions {
		policies = append(policies, xpv2.ManagementAction(action))
	}
	return reconciler.NewManagementPoliciesResolver(true, policies).Validate() == nil
}

// checkManagementPolicies refuses a combination that the CRD admits and the provider does not.
func checkManagementPolicies(o resource) {
	given := o.Policies().Management
	// The schema has refused an action that does not exist.
	unknown := func(action string) bool { return action != managed.All && !slices.Contains(managed.Actions, action) }
	if slices.ContainsFunc(given, unknown) || supported(given) {
		return
	}
	o.Fail("spec.managementPolicies", "the provider does not support [%s]; the nearest combination that it does is [%s]",
		strings.Join(given, ", "), strings.Join(nearestSupported(given), ", "))
}

// nearestSupported takes the fewest changes, adds rather than removes, and never adds Delete.
func nearestSupported(given []string) []string {
	nearest, least := []string{`"*"`}, math.MaxInt
	if slices.Contains(given, managed.All) {
		return nearest
	}
	for _, actions := range combinations(managed.Actions) {
		added, removed := without(actions, given), without(given, actions)
		cost := 2*len(added) + 3*len(removed)
		if len(actions) > 0 && cost < least && !slices.Contains(added, managed.Delete) && supported(actions) {
			nearest, least = actions, cost
		}
	}
	return nearest
}

// combinations lists every choice from some items.
func combinations(items []string) [][]string {
	all := [][]string{{}}
	for _, item := range items {
		for _, earlier := range slices.Clone(all) {
			all = append(all, append(slices.Clone(earlier), item))
		}
	}
	return all
}

func without(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}
