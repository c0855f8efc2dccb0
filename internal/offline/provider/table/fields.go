package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/zclconf/go-cty/cty"

	"k8s-lab.local/awslab/internal/awsapi"
)

// Field is a Terraform attribute or block as Kubernetes sees it.
type Field struct {
	// Path and Terraform are its full and own name there, and Name its name in JSON.
	Path, Terraform, Name string
	// Type is set for a value, and Children for a block.
	Type     cty.Type
	Children []Field
	// Single blocks are objects in the latest version, and lists in older ones.
	Single bool

	Argument, Required, Sensitive, LateInit, Init bool
	Ref                                           *Ref
}

// Ref says where a reference takes its value from.
type Ref struct {
	Kind  awsapi.Kind
	Value string
	// Field and Selector are the names of the reference's own fields.
	Field, Selector string
}

// Camel is a Terraform name in JSON.
func Camel(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// Fields derives a kind's fields from its schema.
func (r Row) Fields(schema *configschema.Block) []Field { return r.fields("", schema, true) }

func (r Row) fields(prefix string, block *configschema.Block, settable bool) []Field {
	var all []Field
	names := slices.Concat(slices.Collect(maps.Keys(block.Attributes)), slices.Collect(maps.Keys(block.BlockTypes)))
	slices.Sort(names)
	for _, name := range names {
		path := prefix + name
		if path == r.Fills || listed("name_prefix timeouts", path) || listed(r.Omit, path) {
			continue
		}
		f := Field{Path: path, Terraform: name, Name: Camel(name), LateInit: !listed(r.NoLateInit, path)}
		f.Init = path != "region" && !listed(r.NoInit, path)
		f.Argument = settable && !listed(r.StatusOnly, path) && !listed("id tags_all", path)
		if nested, ok := block.BlockTypes[name]; ok {
			f.Single = nested.MaxItems == 1
			f.Required = nested.MinItems > 0
			f.Children = append([]Field{}, r.fields(path+".", &nested.Block, f.Argument)...)
		} else {
			a := block.Attributes[name]
			f.Argument = f.Argument && (a.Optional || a.Required)
			f.Type, f.Required, f.Sensitive = a.Type, a.Required, a.Sensitive
			if a.Type.IsCollectionType() && a.Type.ElementType().IsObjectType() {
				f.Type, f.Children = cty.NilType, r.fields(path+".", asBlock(a.Type.ElementType()), f.Argument)
			}
		}
		f.Ref = r.ref(f)
		all = append(all, f)
	}
	return all
}

func asBlock(object cty.Type) *configschema.Block {
	block := &configschema.Block{Attributes: map[string]*configschema.Attribute{}}
	for name, t := range object.AttributeTypes() {
		block.Attributes[name] = &configschema.Attribute{Type: t, Optional: true}
	}
	return block
}

func (r Row) ref(f Field) *Ref {
	for entry := range strings.FieldsSeq(r.Refs) {
		path, target, _ := strings.Cut(entry, ">")
		if path == f.Path {
			service, target, _ := strings.Cut(target, "/")
			name, value, _ := strings.Cut(target, ".")
			kind, _ := awsapi.FindKind(service, name)
			ref := &Ref{Kind: kind, Value: value, Field: f.Name + "Ref", Selector: f.Name + "Selector"}
			if f.Type.IsCollectionType() {
				ref.Field += "s"
			}
			if strings.HasSuffix(path, "subnet_ids") || strings.HasSuffix(path, "security_group_ids") {
				one := strings.TrimSuffix(f.Name, "s")
				ref.Field, ref.Selector = one+"Refs", one+"Selector"
			}
			return ref
		}
	}
	return nil
}

// Each calls visit for every field of an object in the latest version, and then
// for those of its blocks. Visit gets the object that holds the field.
func Each(fields []Field, object map[string]any, visit func(Field, map[string]any) error) error {
	for _, f := range fields {
		if err := visit(f, object); err != nil {
			return err
		}
		if f.Children == nil {
			continue
		}
		for _, block := range Blocks(object[f.Name]) {
			if err := Each(f.Children, block, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// Blocks returns a block's objects, whether it is written as one or as a list.
func Blocks(value any) []map[string]any {
	if object, ok := value.(map[string]any); ok {
		return []map[string]any{object}
	}
	var objects []map[string]any
	items, _ := value.([]any)
	for _, item := range items {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// Convert rewrites single blocks as objects for the latest version, or as
// lists for an older one.
func Convert(fields []Field, object map[string]any, latest bool) {
	_ = Each(fields, object, func(f Field, holder map[string]any) error {
		blocks := Blocks(holder[f.Name])
		switch {
		case !f.Single:
		case len(blocks) == 0:
			delete(holder, f.Name)
		case latest:
			holder[f.Name] = blocks[0]
		default:
			holder[f.Name] = []any{blocks[0]}
		}
		return nil
	})
}
