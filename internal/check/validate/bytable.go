package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

// reshaped has the kinds whose first cluster-scoped version has fields that the table lacks.
var reshaped = []string{"ec2/Route", "elasticache/ReplicationGroup", "rds/Instance"}

// checkByTable checks a managed resource without the provider's CRDs. It finds less than they do, and nothing that they pass.
func (c *Checker) checkByTable(o object) {
	gvk := o.GroupVersionKind()
	service, managed := awsapi.ServiceOf(gvk.Group)
	if !managed {
		return
	}
	namespaced := strings.HasSuffix(gvk.Group, awsapi.NamespacedGroup)
	(&kindSchema{}).metadata(o)
	checkSpecFields(o, namespaced)
	// Another version of the provider has other kinds and fields.
	if root := fields.Of(service, gvk.Kind); c.Config.Provider.Version == versions.Provider {
		switch {
		case !awsapi.IsService(service):
			o.fail("apiVersion", "%q is not a service of the AWS provider; %s", service, suggest.Hint(service, awsapi.Services()))
		case awsapi.PluralOf(service, gvk.Kind) == "":
			o.fail("kind", "the provider has no kind %q in %s; %s", gvk.Kind, gvk.Group, suggest.Hint(gvk.Kind, awsapi.KindNames(service)))
		case root != nil && (namespaced || gvk.Version != "v1beta1" || !slices.Contains(reshaped, root.Kind)):
			checkField(o, "spec.forProvider", root, o.get("spec.forProvider"))
			checkField(o, "spec.initProvider", root, o.get("spec.initProvider"))
			checkRequired(o, root)
		}
	}
	checkValues(o)
	checkManagementPolicies(o)
	checkDocuments(o)
	c.managed = append(c.managed, resource{o, &kindSchema{root: &structural.Structural{}, namespaced: namespaced}})
}

// checkSpecFields checks the fields that say whether a resource is deleted, since a slip there loses data.
func checkSpecFields(o object, namespaced bool) {
	known := []string{"forProvider", "initProvider", "managementPolicies", "providerConfigRef", "writeConnectionSecretToRef"}
	if !namespaced {
		known = append(known, "deletionPolicy")
	}
	spec, _ := o.get("spec").(map[string]any)
	for name := range spec {
		if hint := renamed["spec."+name]; !slices.Contains(known, name) && hint != "" {
			o.fail("spec."+name, "unknown field; %s", hint)
		} else if !slices.Contains(known, name) {
			o.fail("spec."+name, "unknown field; %s", suggest.Hint(name, known))
		}
	}
	if spec["forProvider"] == nil {
		o.fail("spec.forProvider", "is missing; add it")
	}
	choose := func(path string, value any, choices ...string) {
		if text, _ := value.(string); value != nil && !slices.Contains(choices, text) {
			o.fail(path, "%q is not valid; %s", fmt.Sprint(value), suggest.Hint(text, choices))
		}
	}
	choose("spec.deletionPolicy", spec["deletionPolicy"], "Delete", "Orphan")
	policies, isList := spec["managementPolicies"].([]any)
	if !isList && spec["managementPolicies"] != nil {
		o.fail("spec.managementPolicies", "must be a list; start each item with a dash")
	}
	for i, policy := range policies {
		choose(fmt.Sprintf("spec.managementPolicies[%d]", i), policy, append([]string{"*"}, managementActions...)...)
	}
}

func checkRequired(o object, root *fields.Field) {
	for name, f := range root.Children {
		one := strings.TrimSuffix(name, "s")
		// The CRDs let some references that the table lacks stand for a required field.
		given := o.has(name, name+"Ref", name+"Refs", name+"Selector", one+"Refs", one+"Selector")
		if !given && (name == "region" || (f.Required && f.Ref == nil && o.may("Create", "Update"))) {
			o.fail(forProvider+name, "is missing; add it")
		}
	}
}

var schemaTypes = map[fields.Type]string{
	fields.String: "string", fields.Number: "number", fields.Bool: "boolean", fields.Map: "object", fields.Secret: "object",
	fields.List: "array", fields.Set: "array", fields.Block: "object", fields.Blocks: "array", fields.BlockSet: "array",
}

func checkField(o object, path string, f *fields.Field, value any) {
	want, have := schemaTypes[f.Type], typeOf(value)
	// Whether a single block is a list depends on the version.
	if value != nil && have != want && (have != "integer" || want != "number") && (have != "array" || !f.Is(fields.Block)) {
		o.fail(path, "is %s, and must be %s; %s", typeNames[have], typeNames[want], typeHint(want, have))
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
		case o.full():
			return
		case child != nil:
			checkField(o, path+"."+name, child, block[name])
		case !awsapi.IsReference(name):
			o.record(false, path+"."+name, "unknown field; %s", suggest.Hint(name, slices.Collect(maps.Keys(f.Children))))
		}
	}
}
