package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/suggest"
)

// walker finds unknown, missing and mistyped fields.
type walker struct {
	*input.Object
	root *structural.Structural
	// broken is true once a value is missing or has the wrong type.
	broken bool
	// partial is true for an object whose required fields may come later.
	partial bool
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	case nil:
		return "null"
	}
	return "string"
}

var typeNames = map[string]string{
	"object": "a mapping", "array": "a list", "boolean": "true or false", "integer": "a whole number",
	"number": "a number", "string": "text", "null": "empty",
}

func typeHint(want, have string) string {
	switch {
	case want == "string" && have == "object":
		return "write it as text, after | if it is JSON"
	case want == "string" && have != "array":
		return "put it in quotes"
	case want == "object" && have == "array":
		return "in this version it is a single mapping, so drop the dash"
	case want == "array" && have != "null":
		return "start each item with a dash"
	case have == "string" && want != "object":
		return "write it without quotes or units"
	}
	return "correct it"
}

func (w *walker) walk(path string, s *structural.Structural, value any) {
	if value == nil && s.Nullable {
		return
	}
	if have := typeOf(value); s.Type != "" && have != s.Type && (have != "integer" || s.Type != "number") {
		what := typeNames[have]
		if have == "boolean" {
			what = "a switch to YAML"
		}
		w.Fail(path, "is %s, and must be %s; %s", what, typeNames[s.Type], typeHint(s.Type, have))
		w.broken = true
		return
	}
	switch v := value.(type) {
	case []any:
		for i := 0; i < len(v) && s.Items != nil; i++ {
			w.walk(fmt.Sprintf("%s[%d]", path, i), s.Items, v[i])
		}
	case map[string]any:
		w.fields(path, s, v)
	}
}

func (w *walker) fields(path string, s *structural.Structural, object map[string]any) {
	prefix, meant := strings.TrimPrefix(path+".", "."), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		known, ok := s.Properties[name]
		switch value := object[name]; {
		case w.Full():
			w.broken = true
			return
		case s.XEmbeddedResource && isHeader(name):
		case value == nil && known.Nullable:
		case value == nil && (ok || s.AdditionalProperties != nil):
			// The API server drops it.
			delete(object, name)
		case ok:
			w.walk(prefix+name, &known, value)
		case s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil:
			w.walk(prefix+name, s.AdditionalProperties.Structural, value)
		case !s.XPreserveUnknownFields && s.AdditionalProperties == nil:
			w.FailAnyway(prefix+name, "unknown field; %s", w.hint(path, name, s))
			meant[suggest.Nearest(name, slices.Collect(maps.Keys(s.Properties)))] = true
		}
	}
	if s.ValueValidation == nil || w.partial {
		return
	}
	for _, name := range s.ValueValidation.Required {
		if _, has := object[name]; !has && s.Properties[name].Default.Object == nil && prefix+name != "metadata" {
			w.broken = true
			if !meant[name] {
				w.Fail(prefix+name, "is missing; add it%s", examples[name])
			}
		}
	}
}

// examples end the advice to add some fields.
var examples = map[string]string{"region": ", such as us-east-1"}
