package table

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
)

type (
	schema = extv1.JSONSchemaProps
	props  = map[string]schema
)

var (
	text    = schema{Type: "string"}
	boolean = schema{Type: "boolean"}
	integer = schema{Type: "integer", Format: "int64"}
	policy  = object(props{
		"resolution": withDefault(enum("Required", "Optional"), "Required"), "resolve": enum("Always", "IfNotPresent"),
	})

	condition = object(props{
		"lastTransitionTime": {Type: "string", Format: "date-time"}, "observedGeneration": integer,
		"message": text, "reason": text, "status": text, "type": text,
	}, "lastTransitionTime", "reason", "status", "type")
	conditions = schema{Type: "array", XListType: new("map"), XListMapKeys: []string{"type"},
		Items: &extv1.JSONSchemaPropsOrArray{Schema: &condition}}
)

// requiredRule is the real CRDs' rule for a required argument.
const requiredRule = "!('*' in self.managementPolicies || 'Create' in self.managementPolicies || " +
	"'Update' in self.managementPolicies) || has(self.forProvider.%s) || " +
	"(has(self.initProvider) && has(self.initProvider.%[1]s))"

func object(properties props, required ...string) schema {
	return schema{Type: "object", Properties: properties, Required: required}
}

// record is an object of required strings.
func record(names ...string) schema {
	properties := props{}
	for _, name := range names {
		properties[name] = text
	}
	return object(properties, names...)
}

func array(item schema) schema {
	return schema{Type: "array", Items: &extv1.JSONSchemaPropsOrArray{Schema: &item}}
}

func mapOf(value schema) schema {
	return schema{Type: "object", AdditionalProperties: &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: &value}}
}

func raw(value any) extv1.JSON {
	data, _ := json.Marshal(value) //nolint:errchkjson // only constants come here
	return extv1.JSON{Raw: data}
}

func enum(values ...string) schema {
	s := text
	for _, value := range values {
		s.Enum = append(s.Enum, raw(value))
	}
	return s
}

func withDefault(s schema, value any) schema {
	s.Default = new(raw(value))
	return s
}

func valueSchema(t cty.Type) schema {
	switch {
	case t == cty.Bool:
		return boolean
	case t == cty.Number:
		return schema{Type: "number"}
	case t.IsMapType():
		return mapOf(valueSchema(t.ElementType()))
	case t.IsCollectionType():
		return array(valueSchema(t.ElementType()))
	}
	return text
}

// view is one of the three places where fields appear, in one version.
type view struct {
	row                Row
	version, section   string
	namespaced, latest bool
}

func (v view) schema(fields []Field) schema {
	properties := props{}
	var required []string
	status := v.section == "atProvider"
	for _, f := range fields {
		switch {
		case !v.namespaced && listed(v.row.Omit, v.version+":"+f.Path):
			continue
		case status && f.Sensitive, !status && !f.Argument, v.section == "initProvider" && !f.Init:
			continue
		case f.Sensitive && v.namespaced:
			properties[f.Name+"SecretRef"] = record("key", "name")
		case f.Sensitive:
			properties[f.Name+"SecretRef"] = record("key", "name", "namespace")
		case f.Children == nil:
			properties[f.Name] = valueSchema(f.Type)
		case f.Single && v.latest:
			properties[f.Name] = v.schema(f.Children)
		default:
			properties[f.Name] = array(v.schema(f.Children))
		}
		if f.Terraform == "region" && !f.Init && v.section == "forProvider" {
			required = append(required, f.Name)
		}
		if f.Ref == nil || status {
			continue
		}
		ref := object(props{"name": text, "policy": policy}, "name")
		selector := object(props{"matchControllerRef": boolean, "matchLabels": mapOf(text), "policy": policy})
		if v.namespaced {
			ref.Properties["namespace"], selector.Properties["namespace"] = text, text
		}
		if f.Type.IsCollectionType() {
			ref = array(ref)
		}
		// `awslab validate` reads the target's kind from these words, which the real CRDs have too.
		ref.Description = fmt.Sprintf("Reference to a %s in %s to populate %s.", f.Ref.Kind.Name, f.Ref.Kind.Service, f.Name)
		properties[f.Ref.Field], properties[f.Ref.Selector] = ref, selector
	}
	return object(properties, required...)
}

func (v view) root(fields []Field) schema {
	section := func(name string) schema {
		v.section = name
		return v.schema(fields)
	}
	forProvider := section("forProvider")
	toggle, _, generates := strings.Cut(v.row.Generate, ">")
	if generates {
		forProvider.Properties[Camel(toggle)] = boolean
	}
	action := enum("Observe", "Create", "Update", "Delete", "LateInitialize", "*")
	defaultConfig := map[string]string{"kind": awsapi.ClusterConfigKind, "name": awsapi.DefaultConfig}
	spec := object(props{
		"forProvider": forProvider, "initProvider": section("initProvider"),
		"managementPolicies":         withDefault(array(action), []string{"*"}),
		"providerConfigRef":          withDefault(record("kind", "name"), defaultConfig),
		"writeConnectionSecretToRef": record("name"),
	}, "forProvider")
	if !v.namespaced {
		spec.Properties["deletionPolicy"] = withDefault(enum("Orphan", "Delete"), "Delete")
		spec.Properties["providerConfigRef"] = withDefault(object(props{"name": text, "policy": policy}, "name"),
			map[string]string{"name": awsapi.DefaultConfig})
		spec.Properties["writeConnectionSecretToRef"] = record("name", "namespace")
	}
	for _, f := range fields {
		if !f.Required || !f.Argument || f.Ref != nil {
			continue
		}
		// CEL reserves this word.
		name := strings.Replace(f.Name, "namespace", "__namespace__", 1)
		spec.XValidations = append(spec.XValidations, extv1.ValidationRule{
			Message: "spec.forProvider." + f.Name + " is a required parameter",
			Rule:    fmt.Sprintf(requiredRule, name),
		})
	}
	status := object(props{"atProvider": section("atProvider"), "conditions": conditions, "observedGeneration": integer})
	return object(props{"spec": spec, "status": status}, "spec")
}

// CRD derives a kind's definition in one API scope.
func (r Row) CRD(fields []Field, namespaced bool) *extv1.CustomResourceDefinition {
	kind := r.Kind
	crd := definition(kind.GVK(namespaced).Group, kind.Name, kind.Plural(), "managed", namespaced)
	versions := kind.Versions
	if namespaced {
		versions = []string{"v1beta1"}
	}
	for i, name := range versions {
		latest := i == len(versions)-1
		v := version(name, view{row: r, version: name, namespaced: namespaced, latest: latest}.root(fields))
		v.Storage, v.Deprecated = latest, !latest && !r.KeepsOld
		v.AdditionalPrinterColumns = []extv1.CustomResourceColumnDefinition{
			{Name: "SYNCED", Type: "string", JSONPath: ".status.conditions[?(@.type=='Synced')].status"},
			{Name: "READY", Type: "string", JSONPath: ".status.conditions[?(@.type=='Ready')].status"},
			{Name: "EXTERNAL-NAME", Type: "string", JSONPath: `.metadata.annotations.crossplane\.io/external-name`},
			{Name: "AGE", Type: "date", JSONPath: ".metadata.creationTimestamp"},
		}
		crd.Spec.Versions = append(crd.Spec.Versions, v)
	}
	if len(versions) > 1 {
		// Crossplane fills in where the webhook is.
		webhook := &extv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig:             &extv1.WebhookClientConfig{Service: &extv1.ServiceReference{Path: new("/convert")}},
		}
		crd.Spec.Conversion = &extv1.CustomResourceConversion{Strategy: extv1.WebhookConverter, Webhook: webhook}
	}
	return crd
}

func definition(group, kind, plural, category string, namespaced bool) *extv1.CustomResourceDefinition {
	scope := extv1.ClusterScoped
	if namespaced {
		scope = extv1.NamespaceScoped
	}
	return &extv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: extv1.CustomResourceDefinitionSpec{Group: group, Scope: scope, Names: extv1.CustomResourceDefinitionNames{
			Kind: kind, ListKind: kind + "List", Plural: plural, Singular: strings.ToLower(kind),
			Categories: []string{"crossplane", category, "aws"},
		}},
	}
}

func version(name string, root schema) extv1.CustomResourceDefinitionVersion {
	root.Properties["apiVersion"], root.Properties["kind"] = text, text
	root.Properties["metadata"] = schema{Type: "object"}
	v := extv1.CustomResourceDefinitionVersion{Name: name, Served: true, Storage: true,
		Schema: &extv1.CustomResourceValidation{OpenAPIV3Schema: &root}}
	if _, ok := root.Properties["status"]; ok {
		v.Subresources = &extv1.CustomResourceSubresources{Status: &extv1.CustomResourceSubresourceStatus{}}
	}
	return v
}
