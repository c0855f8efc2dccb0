package input

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// valueReader gives the nodes of one document the values that kubectl sends for them.
type valueReader struct {
	file     string
	lastWins bool
	// fault is the first thing that has no such value.
	fault *finding.Finding
}

func (r *valueReader) fail(n *yaml.Node, format string, args ...any) {
	if r.fault == nil {
		r.fault = new(yamlsafe.Unreadable(r.file, n.Line, fmt.Sprintf(format, args...)))
	}
}

func (r *valueReader) value(n *yaml.Node) any {
	switch n.Kind {
	case yaml.AliasNode:
		return r.value(n.Alias)
	case yaml.MappingNode:
		return r.mapping(n)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.value(item)
		}
		return items
	}
	return r.scalar(n)
}

func (r *valueReader) mapping(n *yaml.Node) map[string]any {
	fields, seen := make(map[string]any, len(n.Content)/2), map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		if key.ShortTag() == "!!merge" {
			r.merge(fields, value)
			continue
		}
		name := r.key(key)
		// Two of these are two objects that have lost the --- between them, and the first may have been applied.
		secondObject := name == "kind" && seen["metadata"]
		if seen[name] && (!r.lastWins || secondObject) {
			r.fail(key, "key %q is set twice; keep one, or put --- between two objects", name)
		}
		fields[name], seen[name] = r.value(value), true
	}
	return fields
}

func (r *valueReader) key(n *yaml.Node) string {
	switch key := r.value(n).(type) {
	case string:
		return key
	case bool, int64, float64:
		return fmt.Sprint(key)
	}
	r.fail(n, "a key is empty, a list or a mapping; quote it if it is text, as {{ }} of a template is")
	return ""
}

// merge adds what the key << names: one mapping, or a list of them of which the first wins.
func (r *valueReader) merge(fields map[string]any, n *yaml.Node) {
	sources := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		sources = n.Content
	}
	for _, source := range slices.Backward(sources) {
		more, isMapping := r.value(source).(map[string]any)
		if !isMapping {
			r.fail(source, "<< takes a mapping, or a list of them")
		}
		maps.Copy(fields, more)
	}
}

// switches are the words that are text in YAML 1.2, which the parser reads, and not in kubectl's YAML 1.1.
var switches = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

func (r *valueReader) scalar(n *yaml.Node) any {
	on, isSwitch := switches[n.Value]
	switch tag := n.ShortTag(); {
	case isSwitch && (n.Style == 0 || tag == "!!bool"):
		return on
	case tag == "!!str", tag == "!!timestamp":
		return n.Value
	}
	var value any
	if err := n.Decode(&value); err != nil {
		r.fail(n, "this value is no %s; remove that tag", n.ShortTag())
	}
	switch number := value.(type) {
	case int:
		return int64(number)
	case uint64:
		return float64(number)
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			r.fail(n, "%s is no number that Kubernetes takes; quote it if it is text", n.Value)
		}
		// JSON writes 1.0 as 1.
		if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int64(number)
		}
	}
	return value
}
