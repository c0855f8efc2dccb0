package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Field is one value inside an object.
type Field struct {
	// Path is as in a finding: spec.rule[0].id.
	Path string
	// Keys has the names on the way there, without the positions in lists.
	Keys []string
	// Holder is the mapping that has the last of the keys.
	Holder map[string]any
	Value  any
}

// Name is the last of the keys.
func (f Field) Name() string { return f.Keys[len(f.Keys)-1] }

// Fields lists all the values below a mapping that is at some path, at any depth. Each item of a list stands in
// the list's place.
func Fields(path string, mapping map[string]any) (all []Field) {
	var visit func(Field)
	visit = func(f Field) {
		if items, isList := f.Value.([]any); isList {
			for i, item := range items {
				visit(Field{fmt.Sprintf("%s[%d]", f.Path, i), f.Keys, f.Holder, item})
			}
			return
		}
		if f.Keys != nil {
			all = append(all, f)
		}
		children, _ := f.Value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(children)) {
			visit(Field{strings.TrimPrefix(f.Path+"."+key, "."), append(slices.Clip(f.Keys), key), children, children[key]})
		}
	}
	visit(Field{Path: path, Value: mapping})
	return all
}

// DropNulls removes the fields with no value, at any depth, as `kubectl apply` does.
func DropNulls(mapping map[string]any) {
	for _, field := range Fields("", mapping) {
		if field.Holder[field.Name()] == nil {
			delete(field.Holder, field.Name())
		}
	}
}
