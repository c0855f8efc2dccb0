package input

import (
	"cmp"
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

// lineMap has, for each line of a template's output, the line of the template that it comes from.
type lineMap []int32

// sourceLines pairs each line of output with the next line of the template that has the same key. After the last
// such line it goes on with the first, as a loop does. A line with no partner counts as the one before it.
func sourceLines(template, output string) lineMap {
	key := func(line string) string {
		name, _, _ := strings.Cut(strings.TrimLeft(line, " -"), ":")
		return strings.TrimSpace(name)
	}
	places := map[string][]int32{}
	number := int32(0)
	for line := range strings.Lines(template) {
		number++
		places[key(line)] = append(places[key(line)], number)
	}
	var lines lineMap
	at := int32(0)
	for line := range strings.Lines(output) {
		if candidates := places[key(line)]; key(line) != "" && len(candidates) > 0 {
			next, _ := slices.BinarySearch(candidates, at+1)
			at = candidates[next%len(candidates)]
		}
		lines = append(lines, max(at, 1))
	}
	return lines
}

func (m lineMap) of(line int32) int32 {
	if line < 1 || int(line) > len(m) {
		return 1
	}
	return m[line-1]
}

func (o *outline) renumber(lines lineMap) {
	o.line = lines.of(o.line)
	for i := range o.children {
		o.children[i].renumber(lines)
	}
}

// LineInText is the line of the file that has some line, counted from 1, of the text at a path. That is right for
// a text in a block that starts with |, as templates are written.
func (d Document) LineInText(path string, line int) int { return d.Line(path) + line }

// Below returns the document with the lines of one of its fields, for an object that is written there.
func (d Document) Below(field string) Document {
	d.outline = cmp.Or(d.outline.child(field), d.outline)
	return d
}
