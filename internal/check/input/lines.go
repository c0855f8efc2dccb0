package input

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// outline has the lines of a value and of all that is in it. It takes a sixth of the memory of the parser's nodes.
type outline struct {
	// name is the key of a mapping's entry.
	name     string
	children []outline
	line     int32
	isList   bool
}

func outlineOf(n *yaml.Node, name string, line int) outline {
	if n.Alias != nil {
		n = n.Alias
	}
	o := outline{name: name, line: int32(line), isList: n.Kind == yaml.SequenceNode} //nolint:gosec // a file has fewer lines
	if o.isList {
		o.children = make([]outline, len(n.Content))
		for i, item := range n.Content {
			o.children[i] = outlineOf(item, "", item.Line)
		}
		return o
	}
	var merged []outline
	o.children = make([]outline, 0, len(n.Content)/2)
	for pair := range slices.Chunk(n.Content, 2) {
		entry := outlineOf(pair[1], pair[0].Value, pair[0].Line)
		if pair[0].ShortTag() == "!!merge" {
			merged = append(merged, entry.children...)
		} else {
			o.children = append(o.children, entry)
		}
	}
	// A mapping's own entries come before those that are merged in.
	o.children = append(o.children, merged...)
	return o
}

// Line is that of a path such as spec.rule[0].id, or of as much of it as exists.
func (d Document) Line(path string) int {
	at := d.outline
	for name := ""; path != ""; {
		end := strings.IndexAny(path[1:], ".[") + 1
		if path[0] == '[' {
			end = strings.Index(path, "]") + 1
		}
		if end == 0 {
			end = len(path)
		}
		name, path = name+path[:end], path[end:]
		// A name that is not found may go on after a dot, as an annotation's does.
		if found := at.child(strings.Trim(name, ".[]")); found != nil {
			at, name = found, ""
		}
	}
	return int(at.line)
}

// child finds a list's item or a mapping's entry, or returns nil.
func (o *outline) child(name string) *outline {
	if o.isList {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(o.children) {
			return &o.children[i]
		}
		return nil
	}
	for i := range o.children {
		if o.children[i].name == name {
			return &o.children[i]
		}
	}
	return nil
}
