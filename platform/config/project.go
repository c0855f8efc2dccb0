package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

// ParseProject makes a layer from the `config` of a Pulumi.yaml. Load reports its faults.
func ParseProject(file string, data []byte) Layer {
	layer := Layer{File: file}
	var project struct {
		Name   string
		Config yaml.Node
	}
	err := new(yamlsafe.Budget).Text(data)
	if err == nil {
		err = yaml.Unmarshal(data, &project)
	}
	if err != nil {
		layer.problems = Problems{yamlsafe.Explain(file, err)}
	}
	if project.Config.Kind != yaml.MappingNode {
		return layer
	}
	for pair := range slices.Chunk(project.Config.Content, 2) {
		key, value := pair[0], pair[1]
		if project.Name != Namespace && !strings.Contains(key.Value, ":") {
			continue
		}
		if value.Kind == yaml.MappingNode {
			// A mapping declares the key, and may give it a value or a default.
			value = declared(value)
		}
		if value != nil {
			layer.add(key, value)
		}
	}
	return layer
}

func declared(declaration *yaml.Node) *yaml.Node {
	for field := range slices.Chunk(declaration.Content, 2) {
		if field[0].Value == "value" || field[0].Value == "default" {
			return field[1]
		}
	}
	return nil
}

// Over returns the layer with a project's values for the top-level keys that it does not set, as Pulumi does.
func (l Layer) Over(project Layer) Layer {
	under := Layer{File: project.File, problems: project.problems}
	for pair := range slices.Chunk(project.values, 2) {
		if !l.Has(pair[0].Value) {
			under.values = append(under.values, pair...)
		}
	}
	l.under = &under
	return l
}
