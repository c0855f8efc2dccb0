package rules

import (
	"cmp"
	"fmt"
	"slices"

	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
)

// related indexes the managed resources, to check each against the others.
type related struct {
	*managed.Index[resource]
	// hints counts the suggestions so far, each of which reads every name of a kind.
	hints int
	// thorough is that of Stack.
	thorough bool
	placed   map[placed]bool
}

// checkRelations finds faults that no resource shows alone.
func checkRelations(all []resource, stack Stack) {
	x := &related{Index: managed.NewIndex(all), thorough: stack.Thorough, placed: map[placed]bool{}}
	for _, r := range all {
		x.placed[placeOf(r, r.Text(forProvider+"region"))] = r.GetName() != ""
	}
	for _, r := range all {
		x.checkReferences(r)
	}
	x.checkOwners(all, stack.ConfigNames())
	x.checkRoles(all)
	x.checkGroupRules(all)
	x.checkBucketRegions(all)
}

// isRepeat reports whether two objects are one that is written twice, as for two environments.
func isRepeat(a, b *input.Object) bool {
	if a.Composite == nil || b.Composite == nil {
		// A document may be a part as `render` has printed it.
		printed := partName(a) != "" && partName(a) == partName(b)
		return (a.Composite == b.Composite || printed) && a.GetKind() == b.GetKind() && a.GetName() == b.GetName() &&
			managed.NamespaceOf(a.Unstructured) == managed.NamespaceOf(b.Unstructured)
	}
	return partName(a) == partName(b) && isRepeat(a.Composite, b.Composite)
}

func partName(o *input.Object) string { return o.GetAnnotations()[compose.PartAnnotation] }

// describe names an object for a finding about another.
func describe(o *input.Object) string {
	if o.Composite == nil {
		return o.Place()
	}
	return fmt.Sprintf("part %q of %s", partName(o), o.Place())
}

// checkWriters refuses a part that is the same Kubernetes object as another part, or as a document.
func checkWriters(objects []*schema.Object) {
	type key struct {
		kind                 apischema.GroupKind
		set, namespace, name string
	}
	writers, refused := map[key]*input.Object{}, map[*input.Object]bool{}
	for _, o := range objects {
		at := key{o.GroupVersionKind().GroupKind(), o.Source.Set, managed.NamespaceOf(o.Unstructured), o.GetName()}
		first, taken := writers[at]
		switch {
		case refused[o.Composite]:
			// Once is enough for a composite and all that it composes.
			refused[o.Object] = true
		case o.GetName() == "" || o.UnknownAt("metadata.name") || isTakenOver(o.Object):
		case !taken:
			writers[at] = o.Object
		case (first.Composite != nil || o.Composite != nil) && !isRepeat(first, o.Object):
			o.Fail("metadata.name", "%q is also the name of %s, so the two overwrite each other for ever; give each its own",
				o.GetName(), describe(first))
			refused[o.Object] = true
		}
	}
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
		if !known || !r.Policies().Manages() || isTakenOver(r.Object.Object) {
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
		// Two that are one Kubernetes object are refused as such.
		oneObject := r.GetName() != "" && first.Namespace == r.Namespace && first.GetName() == r.GetName()
		if !oneObject && !isRepeat(first.Object.Object, r.Object.Object) {
			r.Fail(path, "%s and %s manage the same %s in AWS, and deleting either deletes it; give one another name, "+
				"or managementPolicies: [Observe]", describe(first.Object.Object), describe(r.Object.Object), r.GetKind())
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
