package schema

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/managed"
)

// Kind is the schema of one version of a kind. That of a managed resource which was held against awslab's table
// is empty.
type Kind struct {
	Namespaced bool
	// Resource is <plural>.<group>, for a kind of the provider.
	Resource string

	root   *structural.Structural
	values validation.SchemaValidator
	// rules compiles them at the first call, which takes longer than checking many objects.
	rules func() *cel.Validator
	// successor is the version that replaces a deprecated one.
	successor string
}

// Compile prepares a CRD's schema.
func Compile(source *extv1.JSONSchemaProps) (*Kind, error) {
	var internal apiextensions.JSONSchemaProps
	if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(source, &internal, nil); err != nil {
		return nil, err
	}
	root, err := structural.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	values, _, err := validation.NewSchemaValidator(&internal)
	rules := sync.OnceValue(func() *cel.Validator { return cel.NewValidator(root, true, celconfig.PerCallLimit) })
	return &Kind{root: root, values: values, rules: rules}, err
}

// Check also applies the schema's defaults. It finds faults of shape itself,
// to say how to fix them, and leaves the rest to the API server's own code.
func (s *Kind) Check(o *input.Object) {
	delete(o.Object, "status")
	checkMetadata(o)
	body := maps.Clone(o.Object)
	maps.DeleteFunc(body, func(name string, _ any) bool { return isHeader(name) })
	w := walker{Object: o, root: s.root}
	w.walk("", s.root, body)
	for name := range s.root.Properties {
		if _, kept := body[name]; !kept && (name == "spec" || name == "status") {
			delete(o.Object, name)
		}
	}
	s.applyDefaults(o)
	if w.broken {
		return
	}
	errs := validation.ValidateCustomResource(nil, o.Object, s.values)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, s.root, o.Object)...)
	if len(errs) == 0 {
		errs, _ = s.rules().Validate(context.Background(), nil, s.root, o.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	for _, err := range errs {
		report(o, err)
	}
}

func (s *Kind) applyDefaults(o *input.Object) { defaulting.Default(o.Object, s.root) }

// StatusFaults says why the API server would refuse a status for an object. A placeholder passes for any type.
func (s *Kind) StatusFaults(d input.Document, status map[string]any) []finding.Finding {
	known := withoutPlaceholders(status)
	d.Unstructured = &unstructured.Unstructured{Object: map[string]any{"status": known}}
	w := walker{Object: input.NewObject(d), root: &structural.Structural{}, partial: true}
	w.walk("status", new(s.root.Properties["status"]), known)
	return slices.DeleteFunc(w.Findings, func(f finding.Finding) bool { return f.Warning })
}

// withoutPlaceholders copies a value. A field with a placeholder becomes null, and such an item is left out.
func withoutPlaceholders(value any) any {
	switch v := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for name, child := range v {
			fields[name] = withoutPlaceholders(child)
		}
		return fields
	case []any:
		var items []any
		for _, item := range v {
			if item != managed.Unknown {
				items = append(items, withoutPlaceholders(item))
			}
		}
		return items
	}
	if value == managed.Unknown {
		return nil
	}
	return value
}

// Refusals says why a cluster that has the old version of an object would refuse the new one.
func (s *Kind) Refusals(old, now *unstructured.Unstructured) (all []finding.Finding) {
	if s.rules == nil {
		return nil
	}
	errs, _ := s.rules().Validate(context.Background(), nil, s.root, now.Object, old.Object, celconfig.RuntimeCELCostBudget)
	for _, err := range errs {
		// The API server writes a key of a mapping in brackets.
		path := strings.NewReplacer("[", ".", "]", "").Replace(err.Field)
		all = append(all, finding.Finding{Path: path, Message: err.Detail})
	}
	return all
}

func report(o *input.Object, err *field.Error) {
	detail := strings.TrimPrefix(err.Detail, err.Field+" in body ")
	if name, ok := strings.CutSuffix(detail, " is a required parameter"); ok {
		o.Fail(name, "is missing; add it")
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
	o.Fail(err.Field, "%s", detail)
}

// quoted repeats a short value. Findings go into pull requests, so it leaves out what looks like a file's content.
func quoted(value string) string {
	if len(value) > 80 || strings.ContainsAny(value, "\n{") || strings.Contains(value, ": ") {
		return fmt.Sprintf("its text of %d bytes", len(value))
	}
	return fmt.Sprintf("%q", value)
}
