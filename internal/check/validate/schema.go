package validate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/suggest"
)

// kindSchema is one version of a kind, ready to check objects as the API server does.
type kindSchema struct {
	root       *structural.Structural
	values     validation.SchemaValidator
	rules      *cel.Validator
	namespaced bool
	// resource is <plural>.<group>, and successor the version that replaces a deprecated one.
	resource, successor string
}

func compile(source *extv1.JSONSchemaProps) (*kindSchema, error) {
	var internal apiextensions.JSONSchemaProps
	if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(source, &internal, nil); err != nil {
		return nil, err
	}
	root, err := structural.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	values, _, err := validation.NewSchemaValidator(&internal)
	return &kindSchema{root: root, values: values, rules: cel.NewValidator(root, true, celconfig.PerCallLimit)}, err
}

// check also applies the schema's defaults. It finds faults of shape itself,
// to say how to fix them, and leaves the rest to the API server's own code.
func (s *kindSchema) check(o object) {
	delete(o.Object, "status")
	s.metadata(o)
	body := maps.Clone(o.Object)
	maps.DeleteFunc(body, func(name string, _ any) bool { return name == "apiVersion" || name == "kind" || name == "metadata" })
	w := walker{object: o, root: s.root}
	w.walk("", s.root, body)
	for name := range s.root.Properties {
		if _, kept := body[name]; !kept && (name == "spec" || name == "status") {
			delete(o.Object, name)
		}
	}
	defaulting.Default(o.Object, s.root)
	if w.broken {
		return
	}
	errs := slices.Concat(validation.ValidateCustomResource(nil, o.Object, s.values), listtype.ValidateListSetsAndMaps(nil, s.root, o.Object))
	if len(errs) == 0 {
		errs, _ = s.rules.Validate(context.Background(), nil, s.root, o.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	for _, err := range errs {
		report(o, err)
	}
}

func report(o object, err *field.Error) {
	detail := strings.TrimPrefix(err.Detail, err.Field+" in body ")
	if name, ok := strings.CutSuffix(detail, " is a required parameter"); ok {
		o.fail(name, "is missing; add it")
		return
	}
	switch value := err.BadValue.(type) {
	case string:
		if err.Type == field.ErrorTypeInvalid && value != "object" || err.Type == field.ErrorTypeNotSupported {
			detail = fmt.Sprintf("%s is not valid; %s", quoted(value), detail)
		}
	case int64, float64:
		detail = fmt.Sprintf("%v is not valid; %s", value, detail)
	}
	if detail == "" {
		detail = err.ErrorBody()
	}
	o.fail(err.Field, "%s", detail)
}

// quoted repeats a short value. Findings go into pull requests, so it leaves out what looks like a file's content.
func quoted(value string) string {
	if len(value) > 80 || strings.ContainsAny(value, "\n{") || strings.Contains(value, ": ") {
		return fmt.Sprintf("its text of %d bytes", len(value))
	}
	return fmt.Sprintf("%q", value)
}

var metadataFields = strings.Fields(`name generateName namespace labels annotations finalizers ownerReferences uid resourceVersion generation
	creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields selfLink`)

func (s *kindSchema) metadata(o object) {
	fields, _ := o.Object["metadata"].(map[string]any)
	text := &structural.Structural{Generic: structural.Generic{Type: "string"}}
	w := walker{object: o, root: text}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch value := fields[name]; {
		case o.full():
			return
		case value == nil:
			delete(fields, name)
		case name == "name" || name == "namespace":
			w.walk("metadata."+name, text, value)
		case name == "labels" || name == "annotations":
			w.walk("metadata."+name, &structural.Structural{Generic: structural.Generic{Type: "object"}, AdditionalProperties: &structural.StructuralOrBool{Structural: text}}, value)
		case !slices.Contains(metadataFields, name):
			o.fail("metadata."+name, "unknown field; %s", suggest.Hint(name, metadataFields[:6]))
		}
	}
	var meta metav1.ObjectMeta
	if w.broken {
		return
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &meta); err != nil {
		o.fail("metadata", "%s", err)
		return
	}
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName + "x"
	}
	// kubectl drops the namespace of a cluster-scoped object.
	for _, err := range apivalidation.ValidateObjectMeta(&meta, meta.Namespace != "", apivalidation.NameIsDNSSubdomain, field.NewPath("metadata")) {
		err.Detail, _, _ = strings.Cut(err.Detail, " (e.g.")
		report(o, err)
	}
}

// Against returns a check of objects against any CRD's schema.
func Against(root *extv1.JSONSchemaProps) (func(input.Document) []Finding, error) {
	s, err := compile(root)
	return func(d input.Document) []Finding {
		o := newObject(d)
		s.check(o)
		return o.findings
	}, err
}
