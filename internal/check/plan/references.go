package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
)

// These start the text that stands for a value which no file has.
const (
	afterCreation = "(known after creation"
	onlyInAWS     = "(known only to AWS"
	// elsewhere is for a reference whose target is not among the files.
	elsewhere = onlyInAWS + ": from the object"
)

// reference is a field that a reference or selector fills.
type reference struct {
	// written is the reference or selector, without its policy.
	written string
	// always is true if the provider resolves it again once the field has a value.
	always  bool
	value   any
	targets []*resource
}

// referenceNames lists what the reference and the selector of a field may be called.
func referenceNames(field string) (refs, selectors []string) {
	one := strings.TrimSuffix(field, "s")
	return []string{field + "Ref", field + "Refs", one + "Refs"}, []string{field + "Selector", one + "Selector"}
}

// referredTo returns the field of a block that one of that name refers for.
func referredTo(block *fields.Field, name string) (field string, ok bool) {
	if block.Child(name) != nil || !awsapi.IsReference(name) {
		return "", false
	}
	field = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "Refs"), "Ref"), "Selector")
	if block.Child(field) == nil {
		field += "s"
	}
	return field, block.Child(field) != nil
}

func first(block map[string]any, names []string) any {
	for _, name := range names {
		if block[name] != nil {
			return block[name]
		}
	}
	return nil
}

// referring is the value of a field in a block that has a reference or selector for it.
func (r *resource) referring(f *fields.Field, block map[string]any) any {
	name := f.Path[strings.LastIndex(f.Path, ".")+1:]
	refNames, selectorNames := referenceNames(name)
	given, refs, selector := r.value(f, block[name]), blocksOf(first(block, refNames)), first(block, selectorNames)
	ref := &reference{}
	if selector != nil && (refs == nil || r.owner.side.live) {
		// In a cluster, the provider has added the reference that the selector led to.
		refs = blocksOf(selector)
	}
	var values []any
	for _, item := range refs {
		ref.always = ref.always || lookUp(item, "policy", "resolve") == "Always"
		namespace, _ := item["namespace"].(string)
		namespace = cmp.Or(namespace, r.namespace)
		wanted := item["name"]
		if wanted == nil {
			wanted = "selected by " + canonical(item["matchLabels"])
		}
		ref.written += canonical([]any{namespace, wanted, item["matchControllerRef"] == true})
		found := r.find(f, namespace, item)
		for _, target := range found {
			ref.targets, values = append(ref.targets, target), append(values, target.attribute(f.Ref.Value))
		}
		if found == nil {
			values = append(values, fmt.Sprintf("%s %v)", elsewhere, wanted))
		}
	}
	switch {
	case given != nil && r.owner.side.live:
		ref.value = given
	case refs == nil || (given != nil && !ref.always):
		return given
	case f.Is(fields.List, fields.Set):
		ref.value = values
	default:
		ref.value = values[0]
	}
	return ref
}

// targetKey indexes resources. Its match is a name, "<label>=<value>", or "" for all of a kind.
type targetKey struct{ set, kind, namespace, match string }

// anySet is the set of all resources, whichever kustomization built them.
const anySet = "*"

func (s *Side) index() {
	s.targets = map[targetKey][]*resource{}
	var all []*resource
	for _, o := range s.objects {
		all = append(all, o.resources...)
	}
	// A selector takes the first by name.
	slices.SortStableFunc(all, func(a, b *resource) int { return strings.Compare(a.GetName(), b.GetName()) })
	for _, r := range all {
		matches := []string{"", r.GetName()}
		for key, value := range r.GetLabels() {
			matches = append(matches, key+"="+value)
		}
		for _, match := range matches {
			for _, set := range []string{r.owner.set, anySet} {
				key := targetKey{set, r.service + "/" + r.GetKind(), r.namespace, match}
				s.targets[key] = append(s.targets[key], r)
			}
		}
	}
}

// withAWSName returns the resource of a <service>/<Kind> that has a name in AWS, or nil. It prefers one that exists.
func (s *Side) withAWSName(kind, name string) *resource {
	if s.named == nil {
		s.named = map[targetKey]*resource{}
		for _, o := range s.objects {
			for _, r := range o.resources {
				key := targetKey{kind: r.service + "/" + r.GetKind(), match: r.awsName()}
				if key.match != "" && (s.named[key] == nil || !r.isNew) {
					s.named[key] = r
				}
			}
		}
	}
	return s.named[targetKey{kind: kind, match: name}]
}

// find returns what a reference or selector leads to. It prefers the resources of the same kustomization.
func (r *resource) find(f *fields.Field, namespace string, item map[string]any) (found []*resource) {
	if f.Ref == nil {
		return nil
	}
	side := r.owner.side
	if side.targets == nil {
		side.index()
	}
	name, _ := item["name"].(string)
	labels, _ := item["matchLabels"].(map[string]any)
	for _, set := range []string{r.owner.set, anySet} {
		key := targetKey{set, f.Ref.Kind, namespace, name}
		candidates := side.targets[key]
		for label, value := range labels {
			if key.match = fmt.Sprint(label, "=", value); len(side.targets[key]) < len(candidates) {
				candidates = side.targets[key]
			}
		}
		siblings := item["matchControllerRef"] == true
		if siblings {
			candidates = r.owner.resources
		}
		for _, c := range candidates {
			matches := c.service+"/"+c.GetKind() == f.Ref.Kind && (!siblings || path.Dir(c.part) == path.Dir(r.part))
			for label, value := range labels {
				matches = matches && lookUp(c.Object, "metadata", "labels", label) == value
			}
			if matches {
				if found = append(found, c); name != "" || !f.Is(fields.List, fields.Set) {
					return found
				}
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// attribute is the value that a reference takes from its target, or a text that says which it will be.
func (r *resource) attribute(name string) any {
	value := r.was.seen()[name]
	if field, ok := strings.CutPrefix(name, "spec:"); ok {
		name, value = field, lookUp(r.Object, "spec", "forProvider", field)
	} else if name == "ext" {
		name, value = "ID", r.externalName()
	}
	if text, _ := value.(string); text != "" {
		return text
	}
	when := onlyInAWS
	if r.isNew {
		when = afterCreation
	}
	return fmt.Sprintf("%s: the %s of %s %s)", when, name, r.GetKind(), cmp.Or(r.awsName(), r.GetName()))
}

// referred lists the resources that a value's references lead to.
func referred(value any) (targets []*resource) {
	if ref, ok := value.(*reference); ok {
		return ref.targets
	}
	for _, block := range blocksOf(value) {
		for _, name := range sortedKeys(block) {
			targets = append(targets, referred(block[name])...)
		}
	}
	return targets
}
