package tfstate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// managed is the mode of a resource that is no data source.
const managed = "managed"

// storedResource is a resource block in a state of version 4.
type storedResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Instances []struct {
		// Key is a number for count, and a text for for_each.
		Key        any            `json:"index_key"`
		Deposed    string         `json:"deposed"`
		Attributes map[string]any `json:"attributes"`
		// Sensitive has paths, each of which starts with an attribute's name.
		Sensitive [][]struct {
			Value any `json:"value"`
		} `json:"sensitive_attributes"`
	} `json:"instances"`
}

func (s storedResource) resources() (all []Resource) {
	if s.Mode != managed {
		return nil
	}
	for _, instance := range s.Instances {
		r := Resource{
			Address: address(s.Module, s.Type, s.Name, instance.Key), Type: s.Type,
			Attributes: instance.Attributes, Deposed: instance.Deposed != "",
		}
		for _, path := range instance.Sensitive {
			if len(path) > 0 {
				r.Sensitive = append(r.Sensitive, fmt.Sprint(path[0].Value))
			}
		}
		all = append(all, r)
	}
	return all
}

// shownModule is a module in the output of `terraform show -json`.
type shownModule struct {
	Address   string `json:"address"`
	Resources []struct {
		Mode    string         `json:"mode"`
		Type    string         `json:"type"`
		Name    string         `json:"name"`
		Key     any            `json:"index"`
		Deposed string         `json:"deposed_key"`
		Values  map[string]any `json:"values"`
		// Sensitive has the shape of Values, with true for what is sensitive.
		Sensitive map[string]any `json:"sensitive_values"`
	} `json:"resources"`
	Children []shownModule `json:"child_modules"`
}

func (m shownModule) resources() (all []Resource) {
	for _, shown := range m.Resources {
		if shown.Mode != managed {
			continue
		}
		// Older releases leave the module and the key out of a resource's own address.
		r := Resource{
			Address: address(m.Address, shown.Type, shown.Name, shown.Key), Type: shown.Type,
			Attributes: shown.Values, Deposed: shown.Deposed != "",
		}
		for _, name := range slices.Sorted(maps.Keys(shown.Sensitive)) {
			if hasTrue(shown.Sensitive[name]) {
				r.Sensitive = append(r.Sensitive, name)
			}
		}
		all = append(all, r)
	}
	for _, child := range m.Children {
		all = append(all, child.resources()...)
	}
	return all
}

func hasTrue(value any) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, hasTrue)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), hasTrue)
	}
	return value == true
}

// templateMarks start a template in one of Terraform's texts, unless they are doubled.
var templateMarks = strings.NewReplacer("${", "$${", "%{", "%%{")

func address(module, resourceType, name string, key any) string {
	block := strings.TrimPrefix(module+"."+resourceType+"."+name, ".")
	switch k := key.(type) {
	case string:
		return block + "[" + templateMarks.Replace(strconv.Quote(k)) + "]"
	case float64:
		return fmt.Sprintf("%s[%.0f]", block, k)
	}
	return block
}
