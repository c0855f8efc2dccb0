// Package fields says what an edit of each field of a managed resource does in AWS. Its table,
// fields.txt, is generated from the Terraform provider that the real provider embeds: run `make fields`.
package fields

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Type is the shape of a field's value.
type Type string

// The types. A Block is one mapping, which older API versions write as a list of one.
const (
	String   Type = "string"
	Number   Type = "number"
	Bool     Type = "bool"
	Map      Type = "map"
	List     Type = "list"
	Set      Type = "set"
	Secret   Type = "secret"
	Block    Type = "block"
	Blocks   Type = "blocks"
	BlockSet Type = "blockset"
)

// Field is a field under spec.forProvider, or spec.forProvider itself. A nil Field is one outside the table.
type Field struct {
	// Kind is <service>/<Kind>, and Path has the names below spec.forProvider, with dots between.
	Kind, Path string
	Type       Type
	Children   map[string]*Field
	// Named is true for a kind whose external name is the user's choice, and defaults to metadata.name.
	Named    bool
	Required bool
	// Replaces is true if another value needs a new resource. For a block, that is adding or removing one.
	Replaces bool
	// Kept is true if AWS chooses a value when the field is not set, and keeps it when the field is removed.
	Kept bool
	// Ignored is true if the provider does not notice an edit of the field.
	Ignored bool
	// Default is the value of a field that is not set, if that is known and not zero.
	Default any
	Ref     *Ref
	// CIDR is true for a range of addresses, or a list of them. Choices, if set, are the only texts that AWS takes.
	CIDR    bool
	Choices []string
	// Groups, which only a kind has, are sets of fields of which it needs one.
	Groups []Group
}

// Group is some fields of which a resource needs one.
type Group struct {
	Names []string
	// Exclusive is true if it may have no more than one.
	Exclusive bool
}

// Ref says where a field's reference or selector takes its value from.
type Ref struct {
	// Kind is the target's <service>/<Kind>. Value is "ext" for its external name,
	// "spec:<field>", or a field of its status.atProvider.
	Kind, Value string
	// Field and Selector are the names of the reference and the selector.
	Field, Selector string
}

//go:embed fields.txt
var text string

var table = sync.OnceValue(func() map[string]*Field {
	all := map[string]*Field{}
	var root *Field
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "#"):
		case !strings.HasPrefix(line, " "):
			root = &Field{Kind: words[0], Type: Block, Named: slices.Contains(words, "named"), Children: map[string]*Field{}}
			all[root.Kind] = root
		case words[0] == "oneOf:" || words[0] == "anyOf:":
			root.Groups = append(root.Groups, Group{Names: words[1:], Exclusive: words[0] == "oneOf:"})
		default:
			root.add(words[0], Type(words[1]), words[2:])
		}
	}
	return all
})

func (f *Field) add(path string, t Type, flags []string) {
	added := &Field{Kind: f.Kind, Path: path, Type: t, Children: map[string]*Field{}}
	added.Default = awsDefaults[f.Kind+"."+path]
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "required":
			added.Required = true
		case "replaces":
			added.Replaces = added.IsBlock() || added.Rules() == nil
		case "ignored":
			added.Ignored = true
		case "cidr":
			added.CIDR = true
		case "choices":
			added.Choices = strings.Split(value, ",")
		case "kept":
			added.Kept = true
		case "default":
			// The generator wrote it with the same library, and with no space.
			_ = json.Unmarshal([]byte(value), &added.Default)
		case "ref":
			words := strings.Split(value, ",")
			added.Ref = &Ref{words[0], words[1], words[2], words[3]}
		}
	}
	names := strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		f = f.Children[name]
	}
	f.Children[names[len(names)-1]] = added
}

// Of returns a kind's spec.forProvider, or nil if the table lacks the kind.
func Of(service, kind string) *Field { return table()[service+"/"+kind] }

// Child returns the field of that name in a block, or nil.
func (f *Field) Child(name string) *Field {
	if f == nil {
		return nil
	}
	return f.Children[name]
}

// Is reports whether the field has one of some types.
func (f *Field) Is(types ...Type) bool { return f != nil && slices.Contains(types, f.Type) }

// IsBlock reports whether the field has fields of its own.
func (f *Field) IsBlock() bool { return f.Is(Block, Blocks, BlockSet) }

// Unset is the value of a field that is not set: its default, or its type's zero.
func (f *Field) Unset() any {
	if f.Default != nil {
		return f.Default
	}
	return map[Type]any{String: "", Number: 0.0, Bool: false}[f.Type]
}

// All lists the fields below a block, each before its own.
func (f *Field) All() (all []*Field) {
	for _, name := range slices.Sorted(maps.Keys(f.Children)) {
		all = append(append(all, f.Children[name]), f.Children[name].All()...)
	}
	return all
}
