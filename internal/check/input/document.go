// Package input reads Kubernetes objects as kubectl would, from files, folders and kustomizations. It remembers
// the line of every field, so that the later steps of a check can say where a fault is.
package input

import (
	"cmp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Document is one object of a file.
type Document struct {
	File string
	// Set is the kustomization that built the object, or "". Objects of different sets may be for different clusters.
	Set string
	// Filler names the Flux Kustomization that filled in its variables, or is "".
	Filler string
	// Object has no fields if the document is not a mapping.
	*unstructured.Unstructured
	outline *outline
}

// Parse returns the documents that can be read, and a finding for each that cannot.
func Parse(file string, data []byte) ([]Document, []finding.Finding) {
	return parse(new(yamlsafe.Budget), file, data, false)
}

// parse reads a file. With lastWins, a key may be set twice, as it may for kubectl and Argo CD.
func parse(
	budget *yamlsafe.Budget, file string, data []byte, lastWins bool,
) (documents []Document, faults []finding.Finding) {
	err := budget.Each(data, func(doc *yaml.Node) {
		root := doc.Content[0]
		reader := valueReader{file: file, lastWins: lastWins}
		value := reader.value(root)
		if reader.fault != nil {
			faults = append(faults, *reader.fault)
		} else if value != nil {
			documents = append(documents, unpack(file, value, new(outlineOf(root, "", root.Line)))...)
		}
	})
	switch {
	case yamlsafe.IsLimit(err):
		return nil, []finding.Finding{explain(file, err)}
	case err != nil:
		return documents, append(faults, explain(file, err))
	}
	return documents, faults
}

func explain(file string, err error) finding.Finding {
	fault := yamlsafe.Explain(file, err)
	fault.Line = max(fault.Line, 1)
	return fault
}

// unpack returns a value as a document, or the items of a List as documents.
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
