package provider

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s-lab.local/awslab/internal/offline/provider/table"
)

// checkIndexes holds a DynamoDB table's attributes against its keys, and fails where the real provider does.
//
// Terraform looks for the keys of global indexes in its plan. The real provider gives it the last state in the plan's
// place, so the keys of an index that is yet to be added do not count, and a key that an index lacks counts as "".
// The state is older than the table if that no longer exists.
func checkIndexes(arguments, state map[string]any, exists bool) error {
	keys := map[string]bool{}
	for _, name := range []string{cmp.Or(text(arguments, "hash_key"), text(state, "hash_key")), text(arguments, "range_key")} {
		if name != "" {
			keys[name] = true
		}
	}
	for _, index := range table.Blocks(arguments["local_secondary_index"]) {
		keys[text(index, "range_key")] = true
	}
	inAWS := map[string]bool{}
	for _, index := range table.Blocks(state["global_secondary_index"]) {
		names := []string{text(index, "hash_key"), text(index, "range_key")}
		for _, key := range table.Blocks(index["key_schema"]) {
			names = append(names, text(key, "attribute_name"))
		}
		for _, name := range names {
			keys[name] = true
			inAWS[name] = exists && name != ""
		}
	}

	attributes := table.Blocks(arguments["attribute"])
	if len(attributes) == 0 {
		attributes = table.Blocks(state["attribute"])
	}
	var unused []string
	unmatched := maps.Clone(keys)
	for _, attribute := range attributes {
		name := text(attribute, "name")
		if !keys[name] {
			unused = append(unused, name)
		}
		delete(unmatched, name)
	}
	maps.DeleteFunc(unmatched, func(name string, _ bool) bool { return inAWS[name] })

	var faults []error
	if len(unused) > 0 {
		slices.Sort(unused)
		faults = append(faults, fmt.Errorf("all attributes must be indexed. Unused attributes: %q", unused))
	}
	if len(unmatched) > 0 {
		faults = append(faults, fmt.Errorf("all indexes must match a defined attribute. Unmatched indexes: %q",
			slices.Sorted(maps.Keys(unmatched))))
	}
	return errors.Join(faults...)
}

// text is a block's argument, or "" if that is not set.
func text(block map[string]any, name string) string {
	value, _ := block[name].(string)
	return value
}
