// Package manifest reads Kubernetes objects as kubectl would, and remembers the
// line of every field.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Document is one object of a file.
type Document struct {
	File string
	// Object has no fields if the document is not a mapping.
	*unstructured.Unstructured
	node *yaml.Node
}

// Error is a fault that keeps a file, or part of it, from being read.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Parse returns the documents that can be read, and an Error for each fault.
func Parse(file string, data []byte) (documents []Document, faults []*Error) {
	fail := func(err error, offset int) {
		line, message := yamlsafe.Explain(err)
		faults = append(faults, &Error{file, max(line, 1) + offset, message})
	}
	offset := 0
	for _, part := range splitJSON(data) {
		for decoder := yaml.NewDecoder(bytes.NewReader(part.text)); ; {
			var doc yaml.Node
			err := decoder.Decode(&doc)
			if errors.Is(err, io.EOF) {
				break
			}
			if err == nil {
				err = yamlsafe.Check(&doc)
			}
			if err != nil {
				fail(err, offset)
				return documents, faults
			}
			shift(&doc, offset)
			if value, err := convert(doc.Content[0]); err != nil {
				fail(err, 0)
			} else if value != nil {
				documents = append(documents, unpack(file, value, doc.Content[0])...)
			}
		}
		offset += part.lines
	}
	return documents, faults
}

type part struct {
	text  []byte
	lines int
}

// escapes matches each escape in a JSON string, and a surrogate pair as one.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\.`)

// splitJSON cuts a stream of JSON values into texts that are also YAML.
func splitJSON(data []byte) []part {
	var parts []part
	decoder, start := json.NewDecoder(bytes.NewReader(data)), int64(0)
	for bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return parts
		} else if err != nil {
			break
		}
		text := bytes.ReplaceAll(data[start:decoder.InputOffset()], []byte("\t"), []byte(" "))
		text = escapes.ReplaceAllFunc(text, func(escape []byte) []byte {
			var plain string
			if (len(escape) > 2 || escape[1] == '/') && json.Unmarshal([]byte(`"`+string(escape)+`"`), &plain) == nil {
				return []byte(plain)
			}
			return escape
		})
		parts, start = append(parts, part{text, bytes.Count(text, []byte("\n"))}), decoder.InputOffset()
	}
	return []part{{text: data}}
}

func shift(n *yaml.Node, lines int) {
	if n.Line += lines; lines > 0 {
		for _, child := range n.Content {
			shift(child, lines)
		}
	}
}

func unpack(file string, value any, node *yaml.Node) []Document {
	fields, _ := value.(map[string]any)
	object := &unstructured.Unstructured{Object: fields}
	items, isList := fields["items"].([]any)
	if !isList || !strings.HasSuffix(object.GetKind(), "List") {
		return []Document{{file, object, node}}
	}
	var all []Document
	_, list := child(node, "items")
	for i, item := range items {
		all = append(all, unpack(file, item, list.Content[i])...)
	}
	return all
}

func resolve(n *yaml.Node) *yaml.Node {
	for n.Alias != nil {
		n = n.Alias
	}
	return n
}

// pairs lists a mapping's keys and values, the merged ones first, so that the last of a name wins.
func pairs(n *yaml.Node) (all [][2]*yaml.Node, own int) {
	var mine [][2]*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		if key.ShortTag() != "!!merge" {
			mine = append(mine, [2]*yaml.Node{key, value})
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range slices.Backward(sources) {
			if source = resolve(source); source.Kind == yaml.MappingNode {
				merged, _ := pairs(source)
				all = append(all, merged...)
			}
		}
	}
	return append(all, mine...), len(all)
}

// kubectl reads YAML 1.1, where these are not text unless they are quoted.
var (
	oldTrue  = regexp.MustCompile(`^(y|Y|yes|Yes|YES|on|On|ON)$`)
	oldFalse = regexp.MustCompile(`^(n|N|no|No|NO|off|Off|OFF)$`)
)

func convert(n *yaml.Node) (any, error) {
	switch n = resolve(n); n.Kind {
	case yaml.MappingNode:
		all, own := pairs(n)
		object, seen := make(map[string]any, len(all)), map[string]bool{}
		for i, pair := range all {
			if seen[pair[0].Value] {
				return nil, fmt.Errorf("yaml: line %d: key %q is set twice; keep one, or put --- between two objects", pair[0].Line, pair[0].Value)
			}
			seen[pair[0].Value] = i >= own
			value, err := convert(pair[1])
			if err != nil {
				return nil, err
			}
			object[pair[0].Value] = value
		}
		return object, nil
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			var err error
			if list[i], err = convert(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return scalar(n)
}

func scalar(n *yaml.Node) (any, error) {
	switch tag := n.ShortTag(); {
	case n.Style == 0 && (oldTrue.MatchString(n.Value) || oldFalse.MatchString(n.Value)):
		return oldTrue.MatchString(n.Value), nil
	case tag == "!!null":
		return nil, nil //nolint:nilnil // null is a value
	case tag == "!!bool":
		return strings.EqualFold(n.Value, "true"), nil
	case tag == "!!int" || tag == "!!float":
		var whole int64
		if tag == "!!int" && n.Decode(&whole) == nil {
			return whole, nil
		}
		var number float64
		if err := n.Decode(&number); err != nil || number-number != 0 {
			return nil, fmt.Errorf("yaml: line %d: %s is no number that Kubernetes takes; quote it if it is text", n.Line, n.Value)
		}
		if number == float64(int64(number)) {
			return int64(number), nil
		}
		return number, nil
	}
	return n.Value, nil
}

func child(n *yaml.Node, name string) (key, value *yaml.Node) {
	if n = resolve(n); n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.Content) {
			return n.Content[i], n.Content[i]
		}
	} else if n.Kind == yaml.MappingNode {
		all, _ := pairs(n)
		for _, pair := range slices.Backward(all) {
			if pair[0].Value == name {
				return pair[0], pair[1]
			}
		}
	}
	return nil, nil
}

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
