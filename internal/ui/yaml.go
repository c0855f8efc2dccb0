package ui

import (
	"bytes"
	"encoding/json"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

// YAML writes a value as kubectl would, by its JSON names. The result has the exact values, and Text leaves it alone.
func YAML(value any) (string, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	// sigs.k8s.io/yaml would read the JSON as YAML here, which refuses or changes some characters.
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var plain any
	if err := decoder.Decode(&plain); err != nil {
		return "", err
	}
	document, err := yamlv2.Marshal(plain)
	if err != nil {
		return "", err
	}
	text := string(document)
	if Text(text) == text {
		return text, nil
	}
	return escapeYAML(document)
}

// escapeYAML puts the strings that need an escape between double quotes, where alone YAML reads one.
func escapeYAML(document []byte) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(document, &root); err != nil {
		return "", err
	}
	quoteUnsafe(&root)
	var quoted strings.Builder
	encoder := yaml.NewEncoder(&quoted)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := encoder.Encode(&root); err != nil {
		return "", err
	}
	if err := encoder.Close(); err != nil {
		return "", err
	}
	return Text(quoted.String()), nil
}

func quoteUnsafe(node *yaml.Node) {
	if Text(node.Value) != node.Value {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteUnsafe(child)
	}
}
