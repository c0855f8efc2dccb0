package config

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/suggest"
)

// decoder fills a Config from YAML nodes. Unlike a library's, it goes on after
// an error and never turns one type into another silently.
type decoder struct {
	*report
	layer Layer
}

func (d decoder) decode(key string, n *yaml.Node, v reflect.Value) {
	for n.Alias != nil {
		n = n.Alias
	}
	if n.ShortTag() == "!!null" {
		return
	}
	d.set[key] = position{d.layer.File, n.Line}
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	if encrypted(n) {
		// Pulumi hands the program the plain value, which is checked then.
		d.opaque(key, v)
		return
	}
	if v.Type() == reflect.TypeFor[Policy]() {
		d.policy(key, n, v)
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		d.structure(key, n, v)
	case reflect.Map:
		d.mapping(key, n, v)
	case reflect.Slice:
		d.list(key, n, v)
	default:
		d.scalar(key, n, v)
	}
}

// Encrypted stands for a secret that only Pulumi can read.
const Encrypted Secret = "[secret]"

func encrypted(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && len(n.Content) == 2 && n.Content[0].Value == "secure"
}

func (d decoder) opaque(key string, v reflect.Value) {
	if v.Type() != reflect.TypeFor[Secret]() {
		d.add(key, "is encrypted, but it is no secret and awslab must be able to read it; set it without --secret")
		return
	}
	v.SetString(string(Encrypted))
}

// pairs lists a mapping's keys and values, with merge keys expanded first so
// that the mapping's own keys win.
func (d decoder) pairs(key string, n *yaml.Node) [][2]*yaml.Node {
	var merged, own [][2]*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		name, value := pair[0], pair[1]
		if name.ShortTag() == "!!merge" {
			sources := []*yaml.Node{value}
			if value.Kind == yaml.SequenceNode {
				sources = slices.Clone(value.Content)
				slices.Reverse(sources)
			}
			for _, source := range sources {
				if source.Alias != nil {
					source = source.Alias
				}
				if source.Kind == yaml.MappingNode {
					merged = append(merged, d.pairs(key, source)...)
				}
			}
			continue
		}
		if seen[name.Value] {
			d.set[childKey(key, name.Value)] = position{d.layer.File, name.Line}
			d.add(childKey(key, name.Value), "is set twice; keep one")
			continue
		}
		seen[name.Value] = true
		own = append(own, [2]*yaml.Node{name, value})
	}
	return append(merged, own...)
}

// keyedFields lists a struct's fields, with those of an embedded struct in its place.
func keyedFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return f.Anonymous || !f.IsExported()
	})
}

func fieldKeys(t reflect.Type) []string {
	var keys []string
	for _, field := range keyedFields(t) {
		keys = append(keys, field.Tag.Get("key"))
	}
	return keys
}

func (d decoder) structure(key string, n *yaml.Node, v reflect.Value) {
	keys := fieldKeys(v.Type())
	if n.Kind == yaml.ScalarNode && (v.Type() == reflect.TypeFor[Function]() || v.Type() == reflect.TypeFor[OtherProvider]()) {
		// A function or a provider may be just its name or its package.
		field := "Name"
		if strings.Contains(n.Value, "/") {
			field = "Package"
		}
		d.scalar(key, n, v.FieldByName(field))
		return
	}
	if n.Kind != yaml.MappingNode {
		d.add(key, "%s is not a mapping; write one with the keys %s", describe(n), strings.Join(keys, ", "))
		return
	}
	for _, pair := range d.pairs(key, n) {
		name, child := pair[0].Value, childKey(key, pair[0].Value)
		i := slices.Index(keys, name)
		if i >= 0 {
			d.decode(child, pair[1], v.FieldByIndex(keyedFields(v.Type())[i].Index))
			continue
		}
		// The parent's other keys are still worth checking.
		message := "unknown key; " + unknownKeyHint(key, name, keys)
		d.problems = append(d.problems, Problem{File: d.layer.File, Line: pair[0].Line, Path: Namespace + ":" + child, Message: message})
	}
}

func unknownKeyHint(parent, name string, siblings []string) string {
	i := strings.IndexAny(name, ".:")
	if i > 0 && slices.Contains(siblings, name[:i]) {
		path := childKey(parent, strings.ReplaceAll(name, ":", "."))
		return "nest it under " + name[:i] + ", or set it with " +
			"`pulumi config set --path " + Namespace + ":" + path + " VALUE`"
	}
	if suggest.Nearest(name, siblings) == "" {
		var elsewhere []string
		for _, setting := range Settings() {
			if strings.EqualFold(setting.Key[strings.LastIndex(setting.Key, ".")+1:], name) {
				elsewhere = append(elsewhere, Namespace+":"+setting.Key)
			}
		}
		if len(elsewhere) > 0 && len(elsewhere) < 4 {
			return "did you mean " + strings.Join(elsewhere, " or ") + "?"
		}
	}
	return suggest.Hint(name, siblings)
}

func (d decoder) mapping(key string, n *yaml.Node, v reflect.Value) {
	if n.Kind != yaml.MappingNode {
		d.add(key, "%s is not a mapping; write it as {name: value}", describe(n))
		return
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, pair := range d.pairs(key, n) {
		element := reflect.New(v.Type().Elem()).Elem()
		d.decode(childKey(key, pair[0].Value), pair[1], element)
		v.SetMapIndex(reflect.ValueOf(pair[0].Value), element)
	}
}

func (d decoder) list(key string, n *yaml.Node, v reflect.Value) {
	items := n.Content
	switch {
	case n.Kind == yaml.ScalarNode && (v.Type().Elem().Kind() == reflect.String || key == "functions" || key == "providers"):
		// `pulumi config set awslab:services s3,sqs` is what people type.
		items = nil
		for word := range strings.FieldsFuncSeq(n.Value, func(r rune) bool { return strings.ContainsRune(", \n[]", r) }) {
			items = append(items, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: word, Line: n.Line})
		}
	case n.Kind != yaml.SequenceNode:
		d.add(key, "%s is not a list; write it as [a, b]", describe(n))
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		name, ok := secretReference(key, item)
		if ok {
			item = name
		}
		d.decode(indexKey(key, i), item, v.Index(i))
	}
}

// secretReference reads {name: x} in a list of pull secrets as x, since a pod's spec has that form.
func secretReference(key string, item *yaml.Node) (name *yaml.Node, ok bool) {
	if !strings.HasSuffix(key, "PullSecrets") || item.Kind != yaml.MappingNode ||
		len(item.Content) != 2 || item.Content[0].Value != "name" {
		return nil, false
	}
	return item.Content[1], true
}
