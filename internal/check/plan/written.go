package plan

import (
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
)

// applied has the fields that people, Argo CD or a Composition have written, in the form of managedFields.
// The provider has written the rest: what it copied from AWS, and what references led to.
func (r *resource) applied() settings {
	all := settings{}
	for _, entry := range r.GetManagedFields() {
		byTool := slices.ContainsFunc([]string{"kubectl", "argocd", "helm"}, func(name string) bool { return strings.HasPrefix(entry.Manager, name) })
		applied := entry.Operation == metav1.ManagedFieldsOperationApply && !strings.HasPrefix(entry.Manager, "managed.crossplane.io")
		var owned settings
		if (byTool || applied) && entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.Raw, &owned) == nil {
			all = merged(all, owned)
		}
	}
	return all
}

// written returns a test of whether a field under spec.forProvider was written, and so goes when a file drops it.
func (r *resource) written() func(keys []string) bool {
	if !r.owner.side.live {
		wanted := r.wanted()
		return func(keys []string) bool { return wanted[keys[0]] != nil }
	}
	owned := lookUp(r.applied(), "f:spec", "f:forProvider")
	return func(keys []string) bool {
		value, spec := owned, lookUp(r.Object, "spec", "forProvider")
		for _, key := range keys {
			// A file's list replaces the cluster's whole.
			if _, inList := spec.([]any); inList {
				return true
			}
			value, spec = lookUp(value, "f:"+key), lookUp(spec, key)
		}
		return value != nil
	}
}

func (r *resource) wroteExternalName() bool {
	if !r.owner.side.live {
		return r.annotated() != ""
	}
	return lookUp(r.applied(), "f:metadata", "f:annotations", "f:"+awsapi.ExternalName) != nil
}
