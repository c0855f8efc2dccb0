package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

// reshaped has the kinds whose first cluster-scoped version has fields that the table lacks.
var reshaped = []string{"ec2/Route", "elasticache/ReplicationGroup", "rds/Instance"}

// checkByTable checks a managed resource without the provider's CRDs. It finds less than they do, and nothing that
// they pass.
func (c *Checker) checkByTable(o *input.Object) *Kind {
	gvk, r := o.GroupVersionKind(), managed.Of(o.Unstructured)
	checkMetadata(o)
	checkSpecFields(o, r.Namespace != "")
	before := o.Faults
	if c.checkFieldsByTable(o) {
		checkRequired(o, r)
	} else if o.Faults == before && c.HasProvider() {
		o.Skip("kind", "the fields of %s are not checked, for want of its schema; name a folder that has the CRD with "+
			"--crds, or let awslab reach the provider's registry", gvk.GroupKind())
	}
	return &Kind{Resource: awsapi.PluralOf(r.Service, gvk.Kind) + "." + gvk.Group}
}

// checkFieldsByTable checks the kind, the version and the fields that are set. It is false if the table lacks those.
func (c *Checker) checkFieldsByTable(o *input.Object) bool {
	gvk, r := o.GroupVersionKind(), managed.Of(o.Unstructured)
	namespaced := r.Namespace != ""
	record, listed := awsapi.FindKind(r.Service, gvk.Kind)
	served := record.Versions
	if namespaced {
		served = []string{"v1beta1"}
	}
	switch {
	case c.providerVersion != versions.Provider:
		// Another version of the provider has other kinds and fields.
	case !awsapi.IsService(r.Service):
		o.Fail("apiVersion", "%s", noSuchService(r.Service))
	case awsapi.PluralOf(r.Service, gvk.Kind) == "":
		o.Fail("kind", "%s", noSuchKind(gvk, awsapi.KindNames(r.Service)))
	case listed && !slices.Contains(served, gvk.Version):
		o.Fail("apiVersion", "%s has no version %s; write %s/%s", gvk.Kind, gvk.Version, gvk.Group, served[len(served)-1])
	case r.Fields != nil && (namespaced || gvk.Version != "v1beta1" || !slices.Contains(reshaped, r.Kind())):
		checkField(o, "spec.forProvider", r.Fields, o.Get("spec.forProvider"))
		checkField(o, "spec.initProvider", r.Fields, o.Get("spec.initProvider"))
		return true
	}
	return false
}

// checkSpecFields checks the fields that say whether a resource is deleted, since a slip there loses data.
func checkSpecFields(o *input.Object, namespaced bool) {
	known := []string{"forProvider", "initProvider", "managementPolicies", "providerConfigRef", "writeConnectionSecretToRef"}
	if !namespaced {
		known = append(known, "deletionPolicy")
	}
	spec, _ := o.Get("spec").(map[string]any)
	for name := range spec {
		if !slices.Contains(known, name) {
			o.Fail("spec."+name, "unknown field; %s", cmp.Or(renamed["spec."+name], suggest.Hint(name, known)))
		}
	}
	if namespaced && o.Get(secretNamespace) != nil {
		o.FailAnyway(secretNamespace, "unknown field; %s", renamed[secretNamespace])
	}
	if spec["forProvider"] == nil {
		o.Fail("spec.forProvider", "is missing; add it")
	}
	choose := func(path string, value any, choices ...string) {
		if text, _ := value.(string); value != nil && !slices.Contains(choices, text) {
			o.Fail(path, "%q is not valid; %s", fmt.Sprint(value), suggest.Hint(text, choices))
		}
	}
	choose("spec.deletionPolicy", spec["deletionPolicy"], "Delete", "Orphan")
	policies, isList := spec["managementPolicies"].([]any)
	if !isList && spec["managementPolicies"] != nil {
		o.Fail("spec.managementPolicies", "must be a list; start each item with a dash")
	}
	for i, policy := range policies {
		choose(fmt.Sprintf("spec.managementPolicies[%d]", i), policy, append([]string{managed.All}, managed.Actions...)...)
	}
}

func checkRequired(o *input.Object, r managed.Resource) {
	writes := r.Policies().May(managed.Create) || r.Policies().May(managed.Update)
	for name, f := range r.Fields.Children {
		required := name == "region" || (f.Required && f.Ref == nil && writes)
		// The CRDs let some references that the table lacks stand for a required field.
		if required && !r.Gives(name) {
			o.Fail("spec.forProvider."+name, "is missing; add it")
		}
	}
}

var schemaTypes = map[fields.Type]string{
	fields.String: "string", fields.Number: "number", fields.Bool: "boolean", fields.Map: "object", fields.Secret: "object",
	fields.List: "array", fields.Set: "array", fields.Block: "object", fields.Blocks: "array", fields.BlockSet: "array",
}

func checkField(o *input.Object, path string, f *fields.Field, value any) {
	want, have := schemaTypes[f.Type], typeOf(value)
	// Whether a single block is a list depends on the version.
	if value != nil && have != want && (have != "integer" || want != "number") && (have != "array" || !f.Is(fields.Block)) {
		o.Fail(path, "is %s, and must be %s; %s", typeNames[have], typeNames[want], typeHint(want, have))
		return
	}
	if !f.IsBlock() {
		return
	}
	items, _ := value.([]any)
	for i, item := range items {
		block := *f
		block.Type = fields.Block
		checkField(o, fmt.Sprintf("%s[%d]", path, i), &block, item)
	}
	block, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(block)) {
		switch child := f.Child(name); {
		case o.Full():
			return
		case child != nil:
			checkField(o, path+"."+name, child, block[name])
		case !awsapi.IsReference(name):
			o.FailAnyway(path+"."+name, "unknown field; %s", suggest.Hint(name, slices.Collect(maps.Keys(f.Children))))
		}
	}
}
