package schema

import (
	"encoding/json"
	"reflect"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/internal/check/input"
)

// shapeOf derives a schema from a Go type of an API. A field without omitempty is required.
func shapeOf(t reflect.Type) structural.Structural {
	of := func(name string) structural.Structural {
		return structural.Structural{Generic: structural.Generic{Type: name}}
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		// Such a type has a form of its own, as a time or a raw object does.
		return structural.Structural{Extensions: structural.Extensions{XPreserveUnknownFields: true}}
	}
	s := of("object")
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(t.Elem())
	case reflect.String:
		return of("string")
	case reflect.Bool:
		return of("boolean")
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return of("string")
		}
		s.Type, s.Items = "array", new(shapeOf(t.Elem()))
	case reflect.Map:
		s.AdditionalProperties = &structural.StructuralOrBool{Structural: new(shapeOf(t.Elem()))}
	case reflect.Struct:
		s.Properties, s.ValueValidation = map[string]structural.Structural{}, &structural.ValueValidation{}
		for _, field := range reflect.VisibleFields(t) {
			if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				s.Properties[name] = shapeOf(field.Type)
				if options == "" {
					s.ValueValidation.Required = append(s.ValueValidation.Required, name)
				}
			}
		}
	default:
		return of("integer")
	}
	return s
}

// decode checks the value at a path of an object against a Go type, and returns it if its shape is right.
func decode[T any](o *input.Object, path string, value any) (*T, bool) {
	var typed T
	shape := shapeOf(reflect.TypeFor[T]())
	w := walker{Object: o, root: &structural.Structural{}}
	fields, isObject := value.(map[string]any)
	w.walk(path, &shape, value)
	if w.broken || !isObject {
		return nil, false
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &typed); err != nil {
		o.Fail(path, "%s", err)
		return nil, false
	}
	return &typed, true
}
