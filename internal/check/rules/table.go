package rules

import (
	"fmt"
	"maps"
	"slices"
)

// items returns the mappings in a list under spec.forProvider.
func (o resource) items(field string) (all []map[string]any) {
	list, _ := o.Get(forProvider + field).([]any)
	for _, item := range list {
		fields, _ := item.(map[string]any)
		all = append(all, fields)
	}
	return all
}

// tableKeys has the attribute that each key of a table or its indexes names, by the key's path.
func tableKeys(o resource) map[string]string {
	keys := map[string]string{}
	add := func(path string, fields map[string]any, names ...string) {
		for _, name := range names {
			if attribute, _ := fields[name].(string); attribute != "" {
				keys[path+name] = attribute
			}
		}
	}
	table, _ := o.Get("spec.forProvider").(map[string]any)
	add(forProvider, table, "hashKey", "rangeKey")
	for _, field := range []string{"globalSecondaryIndex", "localSecondaryIndex"} {
		for i, index := range o.items(field) {
			path := fmt.Sprintf("%s%s[%d].", forProvider, field, i)
			add(path, index, "hashKey", "rangeKey")
			schema, _ := index["keySchema"].([]any)
			for j, item := range schema {
				key, _ := item.(map[string]any)
				add(fmt.Sprintf("%skeySchema[%d].", path, j), key, "attributeName")
			}
		}
	}
	return keys
}

// checkTable holds a table's attributes against its keys: DynamoDB takes those that are keys, and no others.
func checkTable(o resource) {
	keys, used, listed := tableKeys(o), map[string]bool{}, map[string]bool{}
	for _, name := range keys {
		used[name] = true
	}
	// With these, the keys or attributes come from somewhere else.
	elsewhere := o.Get("spec.initProvider") != nil || o.Gives("restoreSourceName") || o.Gives("restoreSourceTableArn")
	for i, attribute := range o.items("attribute") {
		path := fmt.Sprintf("%sattribute[%d].", forProvider, i)
		if kind, ok := attribute["type"].(string); ok && !slices.Contains([]string{"S", "N", "B"}, kind) {
			o.Fail(path+"type", `%q is refused by AWS; write S, "N" or B`, kind)
		}
		name, _ := attribute["name"].(string)
		if listed[name] {
			o.Fail(path+"name", "%q is listed twice; a table's keys must differ", name)
		} else if !used[name] && !elsewhere {
			o.Fail(path+"name", "%q is no key of the table or of an index; remove it, since attribute lists only keys", name)
		}
		listed[name] = true
	}
	for _, path := range slices.Sorted(maps.Keys(keys)) {
		if !listed[keys[path]] && !elsewhere {
			o.Fail(path, "%q is not in attribute; add {name: %[1]s, type: S} there", keys[path])
		}
	}
}
