// Package managed is the one model of a managed resource: which AWS resource it stands for, what its management
// policies allow, and where its references and selectors lead.
package managed

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
)

// Unknown stands for a value that AWS gives a resource when it creates it.
const Unknown = "known-after-creation"

// Resource is a managed resource, as a file or a cluster has it.
type Resource struct {
	*unstructured.Unstructured
	Service string
	// Namespace is the one that a cluster gives it, and "" for a cluster-scoped kind.
	Namespace string
	// Fields describes spec.forProvider. It is nil for a kind outside awslab's table.
	Fields *fields.Field
	// Set is the kustomization that built it, or "". Resources of different sets may be for different clusters.
	Set string
	// Controller is equal for the parts of one composite, and nil for a resource that someone wrote.
	Controller any
}

// Is reports whether an object is a managed resource.
func Is(u *unstructured.Unstructured) bool {
	_, managed := awsapi.ServiceOf(u.GroupVersionKind().Group)
	return managed
}

// Of reads an object that is a managed resource.
func Of(u *unstructured.Unstructured) Resource {
	service, _ := awsapi.ServiceOf(u.GroupVersionKind().Group)
	return Resource{Unstructured: u, Service: service, Namespace: NamespaceOf(u), Fields: fields.Of(service, u.GetKind())}
}

// NamespaceOf is the namespace that a cluster gives an object. It is "" for the provider's cluster-scoped kinds.
func NamespaceOf(u *unstructured.Unstructured) string {
	if strings.HasSuffix(u.GroupVersionKind().Group, "."+awsapi.ClusterGroup) {
		return ""
	}
	return cmp.Or(u.GetNamespace(), "default")
}

// Kind is <service>/<Kind>, which is the same in both API scopes.
func (r Resource) Kind() string { return r.Service + "/" + r.GetKind() }

// Argument returns a field that the resource is created with: from forProvider, or else from initProvider.
func (r Resource) Argument(field string) any {
	for _, section := range []string{"forProvider", "initProvider"} {
		value, _, _ := unstructured.NestedFieldNoCopy(r.Object, "spec", section, field)
		if value != nil {
			return value
		}
	}
	return nil
}

// Name is the name that the resource has in AWS, and path the field that gives it. Both are "" if AWS chooses it.
func (r Resource) Name() (name, path string) {
	rule, _ := awsapi.NameRuleOf(r.Service, r.GetKind())
	inSpec, _ := r.Argument(rule.Field).(string)
	annotated := r.GetAnnotations()[awsapi.ExternalName]
	switch {
	case inSpec != "":
		return inSpec, "spec.forProvider." + rule.Field
	case annotated != "":
		return annotated, "metadata.annotations." + awsapi.ExternalName
	case r.NamedByUser():
		return r.GetName(), "metadata.name"
	}
	return "", ""
}

// NamedByUser reports whether the external name is the user's choice, and defaults to metadata.name.
func (r Resource) NamedByUser() bool { return r.Fields != nil && r.Fields.Named }

// Policies returns what the provider may do to the resource.
func (r Resource) Policies() Policies {
	var p Policies
	p.Management, _, _ = unstructured.NestedStringSlice(r.Object, "spec", "managementPolicies")
	p.Deletion, _, _ = unstructured.NestedString(r.Object, "spec", "deletionPolicy")
	return p
}

// Config returns the provider config that the resource names.
func (r Resource) Config() ConfigRef {
	var ref ConfigRef
	ref.Kind, _, _ = unstructured.NestedString(r.Object, "spec", "providerConfigRef", "kind")
	ref.Name, _, _ = unstructured.NestedString(r.Object, "spec", "providerConfigRef", "name")
	return ref
}
