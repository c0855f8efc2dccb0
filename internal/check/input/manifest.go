// Package input reads Kubernetes objects as kubectl would, and remembers the
// line of every field.
package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	kubectlyaml "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Document is one object of a file.
type Document struct {
	File string
	// Set is the kustomization that built the object, or "". Objects of different sets may be for different clusters.
	Set string
	// Object has no fields if the document is not a mapping.
	*unstructured.Unstructured
	outline *outline
}

// Error is a fault that keeps a file, or part of it, from being read.
type Error struct {
	File    string
	Line    int
	Message string
	// ofAll is true if the fault keeps other files from being read too, as those of a kustomization.
	ofAll bool
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Parse returns the documents that can be read, and an Error for each fault.
func Parse(file string, data []byte) ([]Document, []*Error) {
	return parse(new(yamlsafe.Budget), file, data, false)
}

// explain turns a parser's error into a fault. The parsed text starts after offset lines of the file.
func explain(file string, err error, offset int) *Error {
	if err == nil {
		return nil
	}
	line, message := yamlsafe.Explain(err)
	return &Error{File: file, Line: max(line, 1) + offset, Message: message}
}

// parse reads a file. With lastWins, a key may be set twice, as it may for kubectl and Argo CD.
func parse(budget *yamlsafe.Budget, file string, data []byte, lastWins bool) (documents []Document, faults []*Error) {
	offset := 0
	for _, part := range splitJSON(data) {
		// One decoder gives each document's lines, and kubectl's own gives its values.
		values := kubectlyaml.NewDecoder(bytes.NewReader(part.text))
		unread := budget.Each(part.text, func(doc *yaml.Node) {
			value, err := nextValue(values)
			shift(doc, offset)
			if err != nil {
				err = fmt.Errorf("yaml: line %d: %s", doc.Line, strings.TrimPrefix(err.Error(), "yaml: "))
			}
			if err := cmp.Or(refuseAmbiguous(doc, lastWins), err); err != nil {
				faults = append(faults, explain(file, err, 0))
			} else if value != nil {
				lines := outlineOf(doc.Content[0], "", doc.Content[0].Line)
				documents = append(documents, unpack(file, value, &lines)...)
			}
		})
		if yamlsafe.IsLimit(unread) {
			return nil, []*Error{explain(file, unread, offset)}
		}
		if unread != nil {
			return documents, append(faults, explain(file, unread, offset))
		}
		offset += part.lines
	}
	return documents, faults
}

// nextValue decodes the next document as YAML 1.1, and gives it the types of an unstructured object.
func nextValue(decoder *kubectlyaml.Decoder) (any, error) {
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	text, err := kubectlyaml.Marshal(value)
	if err != nil {
		return nil, err
	}
	var converted any
	err = utilyaml.Unmarshal(text, &converted)
	return converted, err
}

// refuseAmbiguous finds a key that is set twice, which kubectl may silently
// overwrite, and a number that JSON lacks.
func refuseAmbiguous(n *yaml.Node, lastWins bool) error {
	if n.ShortTag() == "!!float" && notFinite.MatchString(n.Value) {
		return fmt.Errorf("yaml: line %d: %s is no number that Kubernetes takes; quote it if it is text", n.Line, n.Value)
	}
	seen := map[string]bool{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.ShortTag() != "!!merge" {
			// Two of these are two objects that have lost the --- between them, and the first may have been applied.
			secondObject := child.Value == "kind" && seen["metadata"]
			if seen[child.Value] && (!lastWins || secondObject) {
				return fmt.Errorf("yaml: line %d: key %q is set twice; keep one, or put --- between two objects",
					child.Line, child.Value)
			}
			seen[child.Value] = true
		}
		if err := refuseAmbiguous(child, lastWins); err != nil {
			return err
		}
	}
	return nil
}

var notFinite = regexp.MustCompile(`(?i)\.(inf|nan)$`)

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

func unpack(file string, value any, lines *outline) []Document {
	fields, _ := value.(map[string]any)
	object := &unstructured.Unstructured{Object: fields}
	items, isList := fields["items"].([]any)
	if !isList || !strings.HasSuffix(object.GetKind(), "List") {
		return []Document{{File: file, Unstructured: object, outline: lines}}
	}
	var all []Document
	list := cmp.Or(lines.child("items"), lines)
	for i, item := range items {
		itemLines := list.child(strconv.Itoa(i))
		all = append(all, unpack(file, item, cmp.Or(itemLines, lines))...)
	}
	return all
}
