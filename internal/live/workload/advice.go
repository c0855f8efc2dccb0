package workload

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/outputs"
)

// Advisor knows the edit that would allow a denied call.
type Advisor struct {
	Stack   outputs.Outputs
	Engines []engine.Engine
	// Catalog has the permission sets. If it is nil, the advice names none.
	Catalog   *compose.Catalog
	Workloads []Workload
}

// Advise names the edit for a denial of the role or user with an ARN.
func (a Advisor) Advise(caller string, check trace.Check) string {
	switch check.Verdict {
	case iam.IdentityDenies, iam.BoundaryDenies, iam.ResourceDenies:
		return "remove or narrow the statement that denies it"
	case iam.NoBoundaryAllows:
		return "allow it in the permissions boundary of " + path.Base(caller)
	case iam.NoResourceAllows:
		return "allow " + path.Base(caller) + " in the policy of that resource"
	}
	if caller == trace.Anonymous {
		return "sign the request, or use a presigned URL"
	}
	user, found := a.workloadOf(caller)
	if !found {
		return "allow it in a policy of " + path.Base(caller)
	}
	at, found := a.placeOf(check)
	if !found {
		if set := a.setFor(user, check); set != "" {
			return adviseSet(user, set, a.Catalog)
		}
		return "that is no entry of a Workload, so add it to spec.resources and use its variables, or " + newSet
	}
	if !at.offers(check.Action) {
		if set := a.setFor(user, check); set != "" {
			return adviseSet(user, set, a.Catalog)
		}
		return fmt.Sprintf("no access to an entry of engine %s includes that action, so do without it, or %s",
			at.Engine, newSet)
	}
	if at.owner.Status.RoleARN != caller {
		return adviseUse(user, at, check.Action)
	}
	edit, _ := at.widen(user, "spec.resources."+at.name, at.Rights, check.Action)
	return cmp.Or(edit, fmt.Sprintf("the access of spec.resources.%s does not reach that resource, "+
		"or is not in force yet; see `awslab status`", at.name))
}

const newSet = "have the platform allow it in one of awslab:permissionSets, and name that in spec.permissionSets"

func (a Advisor) workloadOf(role string) (Workload, bool) {
	i := slices.IndexFunc(a.Workloads, func(w Workload) bool { return w.Status.RoleARN == role })
	if i < 0 {
		return Workload{}, false
	}
	return a.Workloads[i], true
}

// adviseUse names both edits that let one Workload use another's entry.
func adviseUse(user Workload, at place, action string) string {
	ownerNamespace, userNamespace := "", ""
	if user.Namespace != at.owner.Namespace {
		ownerNamespace, userNamespace = ", namespace: "+at.owner.Namespace, ", namespace: "+user.Namespace
	}
	needed := at.least([]string{action})
	edit := fmt.Sprintf("add `%s: {workload: %s%s, resource: %[1]s, %[4]s}` to spec.uses of Workload %s/%s",
		at.name, at.owner.Name, ownerNamespace, needed, user.Namespace, user.Name)
	if alias := at.aliasIn(user); alias != "" {
		edit, needed = at.widen(user, "spec.uses."+alias, user.Spec.Uses[alias].Rights, action)
	}
	grant := fmt.Sprintf("have {workload: %s%s, %s} in spec.resources.%s.grants of Workload %s/%s",
		user.Name, userNamespace, needed, at.name, at.owner.Namespace, at.owner.Name)
	if edit == "" {
		return grant
	}
	return edit + ", and " + grant
}

// setFor finds a permission set that allows a check, if only under a condition. One that the Workload may use is first.
func (a Advisor) setFor(user Workload, check trace.Check) string {
	if a.Catalog == nil {
		return ""
	}
	request := iam.Request{Action: check.Action, Resource: check.Resource, Principal: iam.Principal{ARN: user.Status.RoleARN}}
	all := slices.Sorted(maps.Keys(a.Catalog.PermissionSets))
	for _, name := range slices.Concat(a.Catalog.SetsFor(user.Namespace), all) {
		// The stack's config has checked the text.
		policy, _ := iam.Parse(a.Catalog.PermissionSets[name])
		for i, s := range policy.Statement {
			if s.Effect == "Allow" {
				policy.Statement[i].Condition = nil
			}
		}
		if iam.Decide(request, iam.Policies{Identity: []iam.Policy{policy}}) == iam.Allowed {
			return name
		}
	}
	return ""
}

func adviseSet(user Workload, set string, catalog *compose.Catalog) string {
	edit := fmt.Sprintf("add %s to spec.permissionSets in Workload %s/%s", set, user.Namespace, user.Name)
	switch {
	case !slices.Contains(catalog.SetsFor(user.Namespace), set):
		return fmt.Sprintf("have the platform add %s to your team's permissionSets in awslab:teams, and %s", set, edit)
	case slices.Contains(user.Spec.PermissionSets, set):
		return "permission set " + set + " allows it under a condition that the call does not meet, or is not in force yet"
	}
	return edit
}

// Fit says, a line for each, what a Workload's entries, uses and permission sets need to allow some checks.
func (a Advisor) Fit(role string, checks []trace.Check) (lines []string) {
	user, _ := a.workloadOf(role)
	places, actions := map[string]place{}, map[string][]string{}
	for _, check := range checks {
		at, found := a.placeOf(check)
		field := ""
		if found && at.owner.Status.RoleARN == role {
			field = "spec.resources." + at.name
		} else if found && at.aliasIn(user) != "" {
			field = "spec.uses." + at.aliasIn(user)
		}
		if field != "" && at.offers(check.Action) {
			places[field], actions[field] = at, append(actions[field], check.Action)
		} else if check.Denied() {
			lines = append(lines, fmt.Sprintf("for %s on %s, %s", check.Action, trace.Holder(check.Resource), a.Advise(role, check)))
		}
	}
	for field, at := range places {
		lines = append(lines, fmt.Sprintf("%s needs {%s}", field, at.least(actions[field])))
	}
	return iam.Unique(lines)
}

// String has the fields as a manifest has them.
func (r Rights) String() string {
	if len(r.Actions) == 0 {
		return "access: " + r.Access
	}
	return fmt.Sprintf("access: %s, actions: [%s]", r.Access, strings.Join(r.Actions, ", "))
}
