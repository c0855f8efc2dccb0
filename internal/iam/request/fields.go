package request

import (
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// fields are an operation's parameters in the shape of JSON. They are not structs, because encoding/json would
// match a struct's names in any case, and so could find a resource that the emulator does not act on.
type fields map[string]any

// descend returns the values at a path with dots. It goes through lists.
func descend(value any, path string) (all []any) {
	if items, isList := value.([]any); isList {
		for _, item := range items {
			all = append(all, descend(item, path)...)
		}
		return all
	}
	if value == nil {
		return nil
	}
	if path == "" {
		return []any{value}
	}
	object, _ := value.(map[string]any)
	name, rest, _ := strings.Cut(path, ".")
	return descend(object[name], rest)
}

// texts returns the strings, numbers and booleans at a path.
func (f fields) texts(path string) (all []string) {
	for _, value := range descend(map[string]any(f), path) {
		switch v := value.(type) {
		case string:
			all = append(all, v)
		case bool:
			all = append(all, strconv.FormatBool(v))
		case float64:
			all = append(all, strconv.FormatFloat(v, 'f', -1, 64))
		}
	}
	return all
}

// text returns the first text at any of the paths that is not empty.
func (f fields) text(paths ...string) string {
	for _, path := range paths {
		for _, text := range f.texts(path) {
			if text != "" {
				return text
			}
		}
	}
	return ""
}

// objects returns the objects at a path.
func (f fields) objects(path string) (all []fields) {
	for _, value := range descend(map[string]any(f), path) {
		if object, ok := value.(map[string]any); ok {
			all = append(all, object)
		}
	}
	return all
}

// names returns the names of the fields of the object at a path.
func (f fields) names(path string) (all []string) {
	for _, object := range f.objects(path) {
		all = append(all, slices.Sorted(maps.Keys(object))...)
	}
	return all
}

// jsonFields returns no fields if the data is not a JSON object.
func jsonFields(data []byte) fields {
	var object map[string]any
	if json.Unmarshal(data, &object) != nil || object == nil {
		return fields{}
	}
	return object
}

// The options are fixed and valid.
var cborAsJSON, _ = cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any]()}.DecMode()

// cborFields returns no fields if the data is not a CBOR map.
func cborFields(data []byte) fields {
	var object map[string]any
	if cborAsJSON.Unmarshal(data, &object) != nil || object == nil {
		return fields{}
	}
	return object
}

// formDepth is more than the parts of any name that a rule reads.
const formDepth = 8

// formFields reads a name such as Tags.member.1.Key as the field Key of the first item of the list Tags.
func formFields(form url.Values) fields {
	root := map[string]any{}
	for name, values := range form {
		parts := strings.SplitN(strings.ReplaceAll(name, ".member.", "."), ".", formDepth)
		object := root
		for _, part := range parts[:len(parts)-1] {
			child, exists := object[part].(map[string]any)
			if !exists {
				child = map[string]any{}
				object[part] = child
			}
			object = child
		}
		if last := parts[len(parts)-1]; object[last] == nil {
			object[last] = values[0]
		}
	}
	for name, value := range root {
		root[name] = withLists(value)
	}
	return root
}

// withLists turns each object whose fields are numbered from 1 into a list.
func withLists(value any) any {
	object, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	for name, child := range object {
		object[name] = withLists(child)
	}
	var items []any
	for number := 1; object[strconv.Itoa(number)] != nil; number++ {
		items = append(items, object[strconv.Itoa(number)])
	}
	if items == nil {
		return object
	}
	return items
}
