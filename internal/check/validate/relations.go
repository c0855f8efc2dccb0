package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
)

// resource is a managed resource with its schema.
type resource struct {
	object
	schema *kindSchema
}

func (r resource) service() string {
	service, _ := awsapi.ServiceOf(r.GroupVersionKind().Group)
	return service
}

// namespace is "" for a cluster-scoped resource.
func (r resource) namespace() string {
	if !r.schema.namespaced {
		return ""
	}
	return cmp.Or(r.GetNamespace(), r.source.GetNamespace(), "default")
}

// id tells Kubernetes objects apart. The same object may be written more than once, as for two environments.
func (r resource) id() objectID {
	return objectID{r.service(), r.GetKind(), r.namespace(), r.GetName()}
}

type objectID struct{ service, kind, namespace, name string }

// related indexes the managed resources, to check each against the others.
type related struct {
	byID map[objectID][]resource
	// byKind has the resources of each kind and namespace, under an objectID with no name.
	// With "key=value" as the name, it has those with that label.
	byKind map[objectID][]resource
	// hints counts the suggestions so far, each of which reads every name of a kind.
	hints int
}

// checkRelations finds faults that no resource shows alone. The configs in ours all lead to one account.
func checkRelations(all []resource, ours []string) {
	index := &related{byID: map[objectID][]resource{}, byKind: map[objectID][]resource{}}
	for _, r := range all {
		id := r.id()
		index.byID[id] = append(index.byID[id], r)
		names := []string{""}
		for key, value := range r.GetLabels() {
			names = append(names, key+"="+value)
		}
		for _, id.name = range names {
			index.byKind[id] = append(index.byKind[id], r)
		}
	}
	owners, roles := map[string]resource{}, map[[2]string]resource{}
	for _, r := range all {
		index.checkReferences(r)
		if name, _ := awsapi.NameOf(r.Unstructured); r.id().service == "iam" && r.GetKind() == "Role" && r.may("Update") {
			roles[[2]string{r.source.Set, name}] = r
		}
		key, path := index.identity(r, ours)
		first, taken := owners[key]
		switch {
		case key == "" || !r.may("Create", "Update", "Delete"):
		case !taken:
			owners[key] = r
		case first.id() != r.id():
			r.fail(path, "%s and %s manage the same %s in AWS, and deleting either deletes it; give one another name, "+
				"or managementPolicies: [Observe]", first.place(), r.place(), r.GetKind())
		}
	}
	for _, r := range all {
		if role, ok := roles[[2]string{r.source.Set, index.valueOf(r, "role", "Role")}]; ok && r.service() == "iam" {
			checkExclusive(role, r)
		}
	}
}

// valueOf is a field's text, or the AWS name of the object of the same service that its reference or selector finds.
func (x *related) valueOf(r resource, field, kind string) string {
	if value := r.text(forProvider + field); value != "" {
		return value
	}
	id := objectID{r.service(), kind, r.namespace(), r.text(forProvider + field + "Ref.name")}
	targets := x.byID[id]
	if selector, ok := r.get(forProvider + field + "Selector").(map[string]any); ok {
		targets = x.selected(r, id, selector)
	}
	for _, target := range targets {
		if name, _ := awsapi.NameOf(target.Unstructured); target.source.Set == r.source.Set {
			return name
		}
	}
	return ""
}

// identity names the AWS resource that an object stands for, with the field that does most to decide it.
// It is "" if only AWS can tell.
func (x *related) identity(r resource, ours []string) (key, path string) {
	name, path := awsapi.NameOf(r.Unstructured)
	parts := []string{r.source.Set, r.service(), r.GetKind()}
	if parent, ok := awsapi.ParentOf(r.service(), r.GetKind()); ok {
		value := x.valueOf(r, parent.Field, parent.Kind)
		if parent.Single {
			name, path = value, forProvider+parent.Field
		} else if value == "" || strings.Contains(value, pipeline.Unknown) {
			return "", ""
		}
		parts = append(parts, value)
	}
	if name == "" || strings.Contains(name, pipeline.Unknown) {
		return "", ""
	}
	// A bucket's name is unique across regions and accounts.
	if r.service() != "s3" {
		parts = append(parts, r.text(forProvider+"region"))
		if config := r.text("spec.providerConfigRef.name"); !slices.Contains(ours, config) {
			parts = append(parts, config)
		}
		if r.text("spec.providerConfigRef.kind") == awsapi.ConfigKind {
			parts = append(parts, r.namespace())
		}
	}
	return fmt.Sprintf("%q", append(parts, name)), path
}

// checkExclusive refuses a policy or attachment of a role that lists all its policies itself.
func checkExclusive(role, r resource) {
	field := map[string]string{"RolePolicyAttachment": "managedPolicyArns", "RolePolicy": "inlinePolicy"}[r.GetKind()]
	list, exclusive := role.get(forProvider + field).([]any)
	if field == "managedPolicyArns" {
		exclusive = exclusive || role.get(forProvider+field+"Refs") != nil || role.get(forProvider+field+"Selector") != nil
	}
	name, _ := awsapi.NameOf(r.Unstructured)
	inList := slices.ContainsFunc(list, func(item any) bool {
		inline, _ := item.(map[string]any)
		return item == r.get(forProvider+"policyArn") || inline["name"] == name
	})
	if field != "" && exclusive && !inList && r.may("Create") {
		r.fail(forProvider+"role", "%s sets %s, which is an exclusive list: the role removes what %s adds, for ever; "+
			"remove that list, and give each policy a %s", role.place(), field, r.place(), r.GetKind())
	}
}
