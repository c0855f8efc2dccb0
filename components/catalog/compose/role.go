package compose

import (
	"fmt"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// MaxAttached is IAM's default quota of managed policies on one role. Each workloadRef takes one.
const MaxAttached = 10

// NoRoom is the refusal of a workloadRef to a Workload whose role is full.
var NoRoom = fmt.Sprintf("IAM attaches at most %d policies to a role, and that Workload's has as many; "+
	"remove workloadRef, or make this an entry of the Workload", MaxAttached)

// PolicyExcess is the field of a Workload's status that is set if its role's policy is too long for IAM.
const PolicyExcess = "policyExcess"

const maxSets = 20

// addWorkloadAccess adds what a Workload's role may do beside its entries to the schema of its spec and status.
func (c Catalog) addWorkloadAccess(spec *props, status fields) {
	spec.Properties["permissionSets"] = setOf("The stack's permission sets whose statements the role also gets.",
		text("", `^[A-Za-z0-9_.-]+$`, 63), maxSets)
	status["permissionSets"] = props{Type: "integer", Description: "How many of those its role was last composed with."}
	status["attachedPolicies"] = props{Type: "integer", Description: "How many policies are attached to its role."}
	status[PolicyExcess] = props{Type: "integer", Description: "By how many characters its role's policy is too long."}
}

// RoomInRole refuses a new workloadRef to a Workload whose role is full. The API server gives it each Workload as
// params, and no way to count the other references, so it goes by the Workload's status.
func RoomInRole() admissionv1.Validation {
	const ref = ".spec.?workloadRef.?name.orValue('')"
	return admissionv1.Validation{
		Expression: "object" + ref + " != params.metadata.name || " +
			"(oldObject != null && oldObject" + ref + " == params.metadata.name) || " +
			"params.?status.?attachedPolicies.orValue(0) < " + literal(MaxAttached),
		Message: NoRoom,
	}
}

// accessGate is the part of the gate that is about a role's access. It may use the gate's variables.
func (c Catalog) accessGate() ([]admissionv1.Variable, []admissionv1.Validation) {
	// Objects that are for no particular stack may name any set.
	if c.AnyNamespace {
		return nil, nil
	}
	allowed := map[string][]string{}
	for name, team := range c.Teams {
		if len(team.PermissionSets) > 0 {
			allowed[name] = team.PermissionSets
		}
	}
	known := append([]string{}, slices.Sorted(maps.Keys(c.PermissionSets))...)
	variables := []admissionv1.Variable{
		{Name: "sets", Expression: "object.spec.?permissionSets.orValue([]).filter(name, oldObject == null || " +
			"!(name in oldObject.spec.?permissionSets.orValue([])))"},
		{Name: "unknownSets", Expression: "variables.sets.filter(name, !(name in " + literal(known) + "))"},
		{Name: "deniedSets", Expression: "variables.open ? [] : variables.sets.filter(name, !(name in dyn(" +
			literal(allowed) + ")[?variables.team].orValue([])))"},
	}
	return variables, []admissionv1.Validation{{
		Expression: "size(variables.unknownSets) == 0",
		MessageExpression: "'the stack has no permission set ' + string(variables.unknownSets[0]) + " +
			"'; check the name, or add it to awslab:permissionSets'",
	}, {
		Expression: "size(variables.deniedSets) == 0",
		MessageExpression: "'team ' + string(variables.team) + ' may not use permission set ' + " +
			"string(variables.deniedSets[0]) + '; add it to awslab:teams.' + string(variables.team) + '.permissionSets'",
	}}
}

// setFacts are what the templates know of the permission sets.
type setFacts struct {
	// Sets has each one's policy, and SetsFor the names that each namespace may ask for.
	Sets    map[string]string   `json:"sets"`
	SetsFor map[string][]string `json:"setsFor"`
	// AnySet is true if there is no particular stack.
	AnySet bool `json:"anySet"`
}

func (c Catalog) setFacts() setFacts {
	f := setFacts{Sets: map[string]string{}, SetsFor: map[string][]string{}, AnySet: c.AnyNamespace}
	maps.Copy(f.Sets, c.PermissionSets)
	owners := c.owners()
	for namespace, team := range owners {
		if names := c.Teams[team].PermissionSets; len(names) > 0 {
			f.SetsFor[namespace] = names
		}
	}
	if c.Endpoint != "" && owners["default"] == "" && len(f.Sets) > 0 {
		f.SetsFor["default"] = slices.Sorted(maps.Keys(f.Sets))
	}
	return f
}

// SetsFor lists the permission sets that the Workloads of a namespace may ask for.
func (c Catalog) SetsFor(namespace string) []string { return c.setFacts().SetsFor[namespace] }
