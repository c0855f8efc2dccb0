package yamlsafe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// splitJSON cuts a stream of JSON objects into one text for each, or returns nil if it is none. YAML's parser
// takes neither such a stream, as jq writes it, nor all of JSON's escapes.
func splitJSON(data []byte) (texts [][]byte) {
	if !utilyaml.IsJSONBuffer(data) || !utf8.Valid(data) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	for {
		start := decoder.InputOffset()
		err := decoder.Decode(new(json.RawMessage))
		if errors.Is(err, io.EOF) {
			return texts
		}
		if err != nil {
			return nil
		}
		texts = append(texts, data[start:decoder.InputOffset()])
	}
}

// jsonReader gives valid JSON the nodes that YAML's parser would.
type jsonReader struct {
	*json.Decoder
	text []byte
	// line is that of the last token, which ends at offset.
	line   int
	offset int64
}

func readJSON(text []byte, line int) (*yaml.Node, error) {
	r := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: line}
	r.UseNumber()
	root, err := r.node()
	if err != nil {
		return nil, err
	}
	return &yaml.Node{Kind: yaml.DocumentNode, Line: root.Line, Content: []*yaml.Node{root}}, nil
}

func (r *jsonReader) node() (*yaml.Node, error) {
	token, err := r.Token()
	if err != nil {
		return nil, err
	}
	r.line += bytes.Count(r.text[r.offset:r.InputOffset()], []byte("\n"))
	r.offset = r.InputOffset()
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch value := token.(type) {
	case string:
		n.Value, n.Style = value, yaml.DoubleQuotedStyle
	case json.Number, bool:
		n.Value = fmt.Sprint(value)
	case json.Delim:
		n.Kind = yaml.MappingNode
		if value == '[' {
			n.Kind = yaml.SequenceNode
		}
		return n, r.fill(n)
	}
	return n, nil
}

// fill reads the keys and values of an object or an array, and then its closing bracket.
func (r *jsonReader) fill(n *yaml.Node) error {
	for r.More() {
		child, err := r.node()
		if err != nil {
			return err
		}
		n.Content = append(n.Content, child)
	}
	_, err := r.Token()
	return err
}
