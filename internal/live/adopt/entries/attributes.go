package entries

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// decode reads the attributes that a struct has fields for, and no others. The field HashKey takes both Terraform's
// hash_key and the provider's hashKey. It fails rather than read one that is sensitive.
func decode[T any](r tfstate.Resource) (T, error) {
	var attributes T
	if r.Attributes == nil {
		return attributes, errors.New("the state has them in an old form; run `terraform apply -refresh-only` first")
	}
	for _, name := range r.Sensitive {
		isField := func(field string) bool { return strings.EqualFold(field, joined(name)) }
		if _, read := reflect.TypeFor[T]().FieldByNameFunc(isField); read {
			return attributes, fmt.Errorf("the state marks %s as sensitive; write the entry yourself", name)
		}
	}
	data, err := json.Marshal(withJoinedNames(r.Attributes))
	if err != nil {
		return attributes, err
	}
	if json.Unmarshal(data, &attributes) != nil {
		// That error may have a value in it.
		return attributes, errors.New("an attribute has a type that the AWS provider never gives it")
	}
	return attributes, nil
}

func joined(name string) string { return strings.ReplaceAll(name, "_", "") }

func withJoinedNames(value any) any {
	switch v := value.(type) {
	case []any:
		var items []any
		for _, item := range v {
			items = append(items, withJoinedNames(item))
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for name, child := range v {
			fields[joined(name)] = withJoinedNames(child)
		}
		return fields
	}
	return value
}

// block is one that occurs once at most. Terraform has it in a list, and the provider may have it alone.
type block[T any] struct{ value T }

func (b *block[T]) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &b.value)
	}
	var list []T
	err := json.Unmarshal(data, &list)
	if len(list) > 0 {
		b.value = list[0]
	}
	return err
}

// isUnset reports whether a value has only the zeros and empty blocks with which Terraform fills what was left out.
func isUnset(value any) bool {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			if !isUnset(item) {
				return false
			}
		}
		return true
	case map[string]any:
		for _, child := range v {
			if !isUnset(child) {
				return false
			}
		}
		return true
	}
	return value == nil || reflect.ValueOf(value).IsZero()
}
