package terraform

import (
	"encoding/json"
	"reflect"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Value types JSON-like attributes by a schema. Absent blocks become empty
// lists, as Terraform itself would send them.
func Value(schema *configschema.Block, attributes map[string]any) (cty.Value, error) {
	data, err := json.Marshal(withBlocks(schema, attributes))
	if err != nil {
		return cty.NilVal, err
	}
	return ctyjson.Unmarshal(data, schema.ImpliedType())
}

func withBlocks(schema *configschema.Block, attributes map[string]any) map[string]any {
	filled := map[string]any{}
	for name := range schema.Attributes {
		filled[name] = attributes[name]
	}
	for name, nested := range schema.BlockTypes {
		if nested.Nesting == configschema.NestingSingle {
			continue
		}
		blocks := []any{}
		items, _ := attributes[name].([]any)
		for _, item := range items {
			object, _ := item.(map[string]any)
			blocks = append(blocks, withBlocks(&nested.Block, object))
		}
		filled[name] = blocks
	}
	return filled
}

type unknown struct{}

// Plain is the opposite of Value.
func Plain(v cty.Value) any {
	t := v.Type()
	switch {
	case !v.IsKnown():
		return unknown{}
	case v.IsNull():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		f := v.AsBigFloat()
		if !f.IsInt() {
			number, _ := f.Float64()
			return number
		}
		number, _ := v.AsBigFloat().Int64()
		return number
	case t.IsObjectType(), t.IsMapType():
		object := map[string]any{}
		for name, child := range v.AsValueMap() {
			if !child.IsNull() {
				object[name] = Plain(child)
			}
		}
		return object
	}
	list := []any{}
	for _, child := range v.AsValueSlice() {
		list = append(list, Plain(child))
	}
	return list
}

// Zero reports whether a plain value is absent, empty or its type's zero.
func Zero(value any) bool {
	switch v := value.(type) {
	case nil:
		return true
	case unknown:
		return false
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return reflect.ValueOf(value).IsZero()
}

// same compares values as Terraform's older half does: null equals zero.
func same(a, b cty.Value) bool {
	t := a.Type()
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case a.IsNull() || b.IsNull() || t.IsPrimitiveType() || t.IsMapType():
		pa, pb := Plain(a), Plain(b)
		return (Zero(pa) && Zero(pb)) || reflect.DeepEqual(pa, pb)
	case t.IsObjectType():
		for name := range t.AttributeTypes() {
			if !same(a.GetAttr(name), b.GetAttr(name)) {
				return false
			}
		}
		return true
	}
	as, bs := a.AsValueSlice(), b.AsValueSlice()
	if len(as) != len(bs) {
		return false
	}
	for i, item := range as {
		found := same(item, bs[i])
		for j := 0; !found && a.Type().IsSetType() && j < len(bs); j++ {
			found = same(item, bs[j])
		}
		if !found {
			return false
		}
	}
	return true
}
