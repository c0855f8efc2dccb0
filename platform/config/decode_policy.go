package config

import (
	"encoding/json"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// policy reads an IAM policy in any form that people write: a document, a list of statements or one statement,
// each as YAML or as JSON text.
func (d decoder) policy(key string, n *yaml.Node, v reflect.Value) {
	before := len(d.problems)
	value := d.plain(key, n)
	if text, isText := value.(string); isText {
		if !json.Valid([]byte(text)) {
			// Validation says what is wrong with it.
			v.SetString(text)
			return
		}
		reader := json.NewDecoder(strings.NewReader(text))
		reader.UseNumber()
		_ = reader.Decode(&value)
	}
	if len(d.problems) > before {
		d.failed[key] = true
		return
	}
	fields, _ := value.(map[string]any)
	if fields["Statement"] == nil && fields["Version"] == nil {
		value = map[string]any{"Statement": value}
	}
	data, _ := json.Marshal(value) //nolint:errchkjson // only text and numbers that were JSON
	v.SetString(string(data))
}

// plain turns YAML into what JSON can hold. Every single value becomes text, as it does in IAM.
func (d decoder) plain(key string, n *yaml.Node) any {
	for n.Alias != nil {
		n = n.Alias
	}
	d.set[key] = position{d.layer.File, n.Line}
	if encrypted(n) {
		d.opaque(key, reflect.ValueOf(""))
		return nil
	}
	switch n.Kind {
	case yaml.MappingNode:
		fields := map[string]any{}
		for _, pair := range d.pairs(key, n) {
			fields[pair[0].Value] = d.plain(childKey(key, pair[0].Value), pair[1])
		}
		return fields
	case yaml.SequenceNode:
		items := []any{}
		for i, item := range n.Content {
			items = append(items, d.plain(indexKey(key, i), item))
		}
		return items
	}
	switch tag := n.ShortTag(); {
	case strings.HasSuffix(key, ".Version"):
		// Without quotes it is a date to YAML, and Pulumi hands it on with a time of day.
		return strings.TrimSuffix(n.Value, " 00:00:00 +0000 UTC")
	case tag == "!!bool":
		return strings.ToLower(n.Value)
	case tag == "!!int" && wholeNumber.MatchString(n.Value):
		return n.Value
	}
	var text string
	d.scalar(key, n, reflect.ValueOf(&text).Elem())
	return text
}
