package check_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/offline/provider/table"
)

// These tests need CRDs on any clone, so this file makes them from awslab's table of fields. They stand in for the
// provider's, and withEachSchemas holds them to that: where the real ones are at hand, every case runs on both.

type node = map[string]any

var (
	text    = node{"type": "string"}
	textMap = node{"type": "object", "additionalProperties": text}
)

func mapping(properties node, required ...string) node {
	return node{"type": "object", "properties": properties, "required": required}
}

func listOf(items node) node { return node{"type": "array", "items": items} }

// blockSchema describes a block. An old version writes each single block inside it as a list.
func blockSchema(block *fields.Field, old bool) node {
	properties := node{}
	for name, f := range block.Children {
		properties[name] = fieldSchema(f, old)
		if f.Ref != nil {
			properties[f.Ref.Field], properties[f.Ref.Selector] = referenceSchemas(f)
		}
	}
	return mapping(properties)
}

func fieldSchema(f *fields.Field, old bool) node {
	switch {
	case f.Is(fields.Block) && !old:
		return blockSchema(f, old)
	case f.IsBlock():
		return listOf(blockSchema(f, old))
	case f.Is(fields.List, fields.Set):
		return listOf(node{"x-kubernetes-preserve-unknown-fields": true})
	case f.Is(fields.Map, fields.Secret):
		return textMap
	case f.Is(fields.Bool):
		return node{"type": "boolean"}
	}
	return node{"type": string(f.Type)}
}

func referenceSchemas(f *fields.Field) (reference, selector node) {
	service, kind, _ := strings.Cut(f.Ref.Kind, "/")
	target := kind + " in " + service + " to fill " + f.Path
	policy := mapping(node{"resolution": text, "resolve": text})
	reference = mapping(node{"name": text, "namespace": text, "policy": policy}, "name")
	selector = mapping(node{"matchLabels": textMap, "matchControllerRef": node{"type": "boolean"}, "namespace": text, "policy": policy})
	if f.Is(fields.List, fields.Set) {
		reference, target = listOf(reference), "list of "+target
	}
	reference["description"], selector["description"] = "Reference to a "+target, "Selector for a "+target
	return reference, selector
}

func rootSchema(root *fields.Field, namespaced, old bool) node {
	forProvider, atProvider := blockSchema(root, old), blockSchema(root, old)
	atProvider["properties"].(node)["id"], atProvider["properties"].(node)["arn"] = text, text
	if root.Child("region") != nil {
		forProvider["required"] = []string{"region"}
	}
	policies := listOf(node{"type": "string", "enum": []string{"Observe", "Create", "Update", "Delete", "LateInitialize", "*"}})
	policies["default"] = []string{"*"}
	config := mapping(node{"name": text})
	config["default"] = node{"name": "default"}
	properties := node{"forProvider": forProvider, "initProvider": blockSchema(root, old), "managementPolicies": policies,
		"providerConfigRef": config, "writeConnectionSecretToRef": textMap}
	if namespaced {
		config["properties"].(node)["kind"], config["default"].(node)["kind"] = text, "ClusterProviderConfig"
	} else {
		properties["deletionPolicy"] = node{"type": "string", "enum": []string{"Delete", "Orphan"}, "default": "Delete"}
	}
	var rules []node
	for name, f := range root.Children {
		if f.Required && f.Ref == nil {
			rules = append(rules, node{
				"rule": fmt.Sprintf("!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update']) || has(self.forProvider.%s) || "+
					"(has(self.initProvider) && has(self.initProvider.%[1]s))", name),
				"message": "spec.forProvider." + name + " is a required parameter",
			})
		}
	}
	spec := mapping(properties, "forProvider")
	spec["x-kubernetes-validations"] = rules
	return mapping(node{"spec": spec, "status": mapping(node{"atProvider": atProvider})}, "spec")
}

func crdOf(kind awsapi.Kind, namespaced bool) node {
	names, scope := kind.Versions, "Cluster"
	if namespaced {
		names, scope = []string{"v1beta1"}, "Namespaced"
	}
	var versions []node
	for i, name := range names {
		old := i < len(names)-1
		root := rootSchema(fields.Of(kind.Service, kind.Name), namespaced, old)
		versions = append(versions, node{"name": name, "served": true, "deprecated": old, "schema": node{"openAPIV3Schema": root}})
	}
	resource := kind.GVR(namespaced).GroupResource()
	return node{"kind": "CustomResourceDefinition", "metadata": node{"name": resource.String()},
		"spec": node{"group": resource.Group, "names": node{"kind": kind.Name}, "scope": scope, "versions": versions}}
}

// generatedCRDs is a folder whose files are named as the provider's are.
var generatedCRDs string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "crds")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	write := func(group, plural string, crd any) {
		data, _ := json.Marshal(crd)
		if err := os.WriteFile(filepath.Join(dir, group+"_"+plural+".yaml"), data, 0o600); err != nil {
			panic(err)
		}
	}
	for _, kind := range awsapi.Kinds() {
		for _, namespaced := range []bool{false, true} {
			write(kind.GVR(namespaced).Group, kind.GVR(namespaced).Resource, crdOf(kind, namespaced))
		}
	}
	for _, crd := range table.ConfigCRDs() {
		write(crd.Spec.Group, crd.Spec.Names.Plural, crd)
	}
	generatedCRDs = dir
	m.Run()
}
