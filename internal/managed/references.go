package managed

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
)

// Reference leads from a field to the managed resources that fill it. It is written as a reference, which has a
// Name, or as a selector, which has none.
type Reference struct {
	Name string
	// Namespace is "" for that of the resource itself.
	Namespace string
	Labels    map[string]string
	// SameComposite is matchControllerRef: only another part of the same composite will do.
	SameComposite bool
	// Optional is true if the resource is made even when nothing is found.
	Optional bool
	// Always is true if the provider resolves it again once the field has a value.
	Always bool
}

// ReadReference reads a reference or a selector.
func ReadReference(written map[string]any) Reference {
	var ref Reference
	ref.Name, _ = written["name"].(string)
	ref.Namespace, _ = written["namespace"].(string)
	ref.Labels, _, _ = unstructured.NestedStringMap(written, "matchLabels")
	ref.SameComposite = written["matchControllerRef"] == true
	policy, _ := written["policy"].(map[string]any)
	ref.Optional, ref.Always = policy["resolution"] == "Optional", policy["resolve"] == "Always"
	return ref
}

// ReferenceFor reads the reference that some arguments have for a field with one value, or else their selector.
func ReferenceFor(arguments map[string]any, field string) (Reference, bool) {
	for _, name := range []string{field + "Ref", field + "Selector"} {
		if written, ok := arguments[name].(map[string]any); ok {
			return ReadReference(written), true
		}
	}
	return Reference{}, false
}

// Matches reports whether an object has the name or the labels. Its kind, namespace and composite are not looked at.
func (ref Reference) Matches(object metav1.Object) bool {
	if ref.Name != "" {
		return ref.Name == object.GetName()
	}
	return labels.SelectorFromValidatedSet(ref.Labels).Matches(labels.Set(object.GetLabels()))
}

// ReferenceNames lists what the reference and the selector of a field may be called. Those of a list, such as
// subnetIds, may have the singular: subnetIdRefs.
func ReferenceNames(field string) (references, selectors []string) {
	one := strings.TrimSuffix(field, "s")
	return []string{field + "Ref", field + "Refs", one + "Refs"}, []string{field + "Selector", one + "Selector"}
}

// FieldNames is the other way round: what the field that a reference or selector fills may be called.
func FieldNames(reference string) []string {
	for _, ending := range []string{"Ref", "Refs", "Selector"} {
		if field, ok := strings.CutSuffix(reference, ending); ok {
			return []string{field, field + "s"}
		}
	}
	return nil
}

// FilledBy returns the name of the field in a block that a reference or selector fills, or "".
func FilledBy(block *fields.Field, reference string) string {
	// A field such as passwordSecretRef is in the table itself, and leads to no managed resource.
	if !awsapi.IsReference(reference) || block.Child(reference) != nil {
		return ""
	}
	for _, name := range FieldNames(reference) {
		if block.Child(name) != nil {
			return name
		}
	}
	return ""
}

// Gives reports whether the resource has a value, a reference or a selector for a field of spec.forProvider.
func (r Resource) Gives(field string) bool {
	references, selectors := ReferenceNames(field)
	for _, name := range slices.Concat([]string{field}, references, selectors) {
		if r.Argument(name) != nil {
			return true
		}
	}
	return false
}
