package manifest

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Line is that of a path such as spec.rule[0].id, or of as much of it as exists.
func (d Document) Line(path string) int {
	n, line := d.node, d.node.Line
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
		if key, value := child(n, strings.Trim(name, ".[]")); key != nil {
			n, line, name = value, key.Line, ""
		}
	}
	return line
}

// child finds a list's item or a mapping's entry, also in a mapping that is merged in.
func child(n *yaml.Node, name string) (key, value *yaml.Node) {
	if n.Alias != nil {
		n = n.Alias
	}
	if n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.Content) {
			return n.Content[i], n.Content[i]
		}
		return nil, nil
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
		if pair[0].ShortTag() == "!!merge" && key == nil {
			key, value = child(pair[1], name)
		}
	}
	return key, value
}
