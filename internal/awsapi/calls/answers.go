package calls

import (
	"encoding/json"
	"encoding/xml"
	"maps"
	"slices"
	"strings"
)

// Descend returns the values at a path with dots.
// It goes through lists and through JSON in a text, and * is every field.
func Descend(value any, fieldPath string) (all []any) {
	if items, isList := value.([]any); isList {
		for _, item := range items {
			all = append(all, Descend(item, fieldPath)...)
		}
		return all
	}
	if value == nil {
		return nil
	} else if fieldPath == "" {
		return []any{value}
	}
	fields, _ := value.(map[string]any)
	if text, ok := value.(string); ok {
		_ = json.Unmarshal([]byte(text), &fields)
	}
	name, rest, _ := strings.Cut(fieldPath, ".")
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if name == field || name == "*" {
			all = append(all, Descend(fields[field], rest)...)
		}
	}
	return all
}

// element is any XML.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// value is the element as JSON would have it, with each child in a list.
func (e element) value() any {
	if len(e.Children) == 0 {
		return strings.TrimSpace(e.Text)
	}
	fields := map[string]any{}
	for _, child := range e.Children {
		siblings, _ := fields[child.XMLName.Local].([]any)
		fields[child.XMLName.Local] = append(siblings, child.value())
	}
	return fields
}
