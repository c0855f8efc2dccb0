package rules

import (
	"cmp"
	"slices"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/managed"
)

// related indexes the managed resources, to check each against the others.
type related struct {
	*managed.Index[resource]
	// hints counts the suggestions so far, each of which reads every name of a kind.
	hints int
}

// checkRelations finds faults that no resource shows alone.
func checkRelations(all []resource, stackConfigs []string) {
	x := &related{Index: managed.NewIndex(all)}
	for _, r := range all {
		x.checkReferences(r)
	}
	x.checkOwners(all, stackConfigs)
	x.checkRoles(all)
}

// checkOwners refuses the second object that manages one AWS resource. Each kustomization counts by itself.
func (x *related) checkOwners(all []resource, stackConfigs []string) {
	type inSet struct {
		set      string
		identity managed.Identity
	}
	owners := map[inSet]resource{}
	for _, r := range all {
		name, path := r.Name()
		identity, known := managed.Facts{
			Service: r.Service, Kind: r.GetKind(), Account: r.Config().Account(r.Namespace, stackConfigs), Name: name,
			Argument: func(field string) string { return x.valueOf(r, field) },
		}.Identity()
		if !known || !r.Policies().Manages() {
			continue
		}
		if parent, _ := awsapi.ParentOf(r.Service, r.GetKind()); parent.Single {
			path = forProvider + parent.Field
		}
		first, taken := owners[inSet{r.Set, identity}]
		if !taken {
			owners[inSet{r.Set, identity}] = r
			continue
		}
		// The same object may be written more than once, as for two environments.
		if first.Namespace != r.Namespace || first.GetName() != r.GetName() {
			r.Fail(path, "%s and %s manage the same %s in AWS, and deleting either deletes it; give one another name, "+
				"or managementPolicies: [Observe]", first.Place(), r.Place(), r.GetKind())
		}
	}
}

// valueOf is a field's text, or the name of the resource that its reference or selector finds.
func (x *related) valueOf(r resource, field string) string {
	if value, _ := r.Argument(field).(string); value != "" {
		return value
	}
	arguments, _ := r.Get("spec.forProvider").(map[string]any)
	ref, given := managed.ReferenceFor(arguments, field)
	if !given && r.Gives(field) {
		// The reference is in initProvider.
		return managed.Unknown
	}
	if !given {
		return ""
	}
	target, _ := r.TargetOf([]string{field + "Ref"})
	found := x.Find(r.Resource, target.Kind, ref, 1)
	if found == nil || found[0].GetName() == "" {
		return managed.Unknown
	}
	// If AWS chooses the name, the object still tells one resource from another.
	inAWS, _ := found[0].Name()
	return cmp.Or(inAWS, "the object "+found[0].Namespace+"/"+found[0].GetName())
}

// checkRoles holds each policy and attachment against its role.
func (x *related) checkRoles(all []resource) {
	type inSet struct{ set, name string }
	roles := map[inSet]resource{}
	for _, r := range all {
		if r.Kind() == "iam/Role" && r.Policies().May(managed.Update) {
			name, _ := r.Name()
			roles[inSet{r.Set, name}] = r
		}
	}
	for _, r := range all {
		if role, ok := roles[inSet{r.Set, x.valueOf(r, "role")}]; ok && r.Service == "iam" {
			checkExclusive(role, r)
		}
	}
}

// checkExclusive refuses a policy or attachment of a role that lists all its policies itself.
func checkExclusive(role, r resource) {
	field := map[string]string{"RolePolicyAttachment": "managedPolicyArns", "RolePolicy": "inlinePolicy"}[r.GetKind()]
	list, exclusive := role.Get(forProvider + field).([]any)
	if field == "managedPolicyArns" {
		exclusive = exclusive || role.Get(forProvider+field+"Refs") != nil || role.Get(forProvider+field+"Selector") != nil
	}
	name, _ := r.Name()
	inList := slices.ContainsFunc(list, func(item any) bool {
		inline, _ := item.(map[string]any)
		return item == r.Get(forProvider+"policyArn") || inline["name"] == name
	})
	if field != "" && exclusive && !inList && r.Policies().May(managed.Create) {
		r.Fail(forProvider+"role", "%s sets %s, which is an exclusive list: the role removes what %s adds, for ever; "+
			"remove that list, and give each policy a %s", role.Place(), field, r.Place(), r.GetKind())
	}
}
