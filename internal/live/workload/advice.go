package workload

import (
	"cmp"
	"fmt"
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
	Stack     outputs.Outputs
	Engines   []engine.Engine
	Workloads []Workload
}

// place is an entry of a Workload.
type place struct {
	owner Workload
	name  string
	entry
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
	byHand := fmt.Sprintf("declare a RolePolicy for role %s that allows it", path.Base(caller))
	i := slices.IndexFunc(a.Workloads, func(w Workload) bool { return w.Status.RoleARN == caller })
	if i < 0 {
		return "allow it in a policy of " + path.Base(caller)
	}
	user := a.Workloads[i]
	at, found := a.placeOf(check.Resource)
	if !found {
		return "that is no entry of a Workload, so add it to spec.resources and use its variables, or " + byHand
	}
	access := a.accessFor(at.Engine, check.Action)
	switch {
	case access == "":
		return fmt.Sprintf("no access to an entry of engine %s includes that action, so do without it, or %s", at.Engine, byHand)
	case at.owner.Status.RoleARN != caller:
		return adviseUse(user, at, access)
	case at.Access == "readwrite" || access == "read":
		return fmt.Sprintf("the access of spec.resources.%s does not reach that resource, or is not in force yet; "+
			"see `awslab status`, or %s", at.name, byHand)
	}
	return fmt.Sprintf("set spec.resources.%s.access to readwrite in Workload %s/%s", at.name, user.Namespace, user.Name)
}

// adviseUse names both edits that let one Workload use another's entry.
func adviseUse(user Workload, at place, access string) string {
	ownerNamespace, userNamespace := "", ""
	if user.Namespace != at.owner.Namespace {
		ownerNamespace, userNamespace = ", namespace: "+at.owner.Namespace, ", namespace: "+user.Namespace
	}
	grant := fmt.Sprintf("have {workload: %s%s, access: %s} in spec.resources.%s.grants of Workload %s/%s",
		user.Name, userNamespace, access, at.name, at.owner.Namespace, at.owner.Name)
	for alias, u := range user.Spec.Uses {
		same := u.Workload == at.owner.Name && cmp.Or(u.Namespace, user.Namespace) == at.owner.Namespace && u.Resource == at.name
		if same && (u.Access == "readwrite" || access == "read") {
			return grant
		}
		if same {
			return fmt.Sprintf("set spec.uses.%s.access to readwrite in Workload %s/%s, and %s", alias, user.Namespace, user.Name, grant)
		}
	}
	return fmt.Sprintf("add `%s: {workload: %s%s, resource: %[1]s, access: %[4]s}` to spec.uses of Workload %s/%s, and %s",
		at.name, at.owner.Name, ownerNamespace, access, user.Namespace, user.Name, grant)
}

// placeOf finds the entry that a resource belongs to, by the hash in its name.
func (a Advisor) placeOf(arn string) (place, bool) {
	catalog := compose.Catalog{AccountID: a.Stack.AccountID, NamePrefix: a.Stack.NamePrefix}
	for _, w := range a.Workloads {
		for name, e := range w.Spec.Resources {
			hash := catalog.NameHash(compose.Entry{
				Region: cmp.Or(e.Region, a.Stack.Region), Kind: "Workload", Namespace: w.Namespace, Name: w.Name, Entry: name,
			})
			if strings.Contains(trace.Holder(arn), hash) {
				return place{w, name, e}, true
			}
		}
	}
	return place{}, false
}

// accessFor is the least access to an engine's entry that includes an action, or "" if none does.
func (a Advisor) accessFor(engineName, action string) string {
	for _, e := range a.Engines {
		switch {
		case e.Name != engineName:
		case slices.Contains(e.Read, action):
			return "read"
		case slices.Contains(e.Write, action):
			return "readwrite"
		}
	}
	return ""
}
