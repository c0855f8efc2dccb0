package plan

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/managed"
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
	refNames, selectorNames := managed.ReferenceNames(name)
	given, refs, selector := r.value(f, block[name]), blocksOf(first(block, refNames)), first(block, selectorNames)
	ref := &reference{}
	if selector != nil && (refs == nil || r.owner.side.live) {
		// In a cluster, the provider has added the reference that the selector led to.
		refs = blocksOf(selector)
	}
	var values []any
	for _, written := range refs {
		item := managed.ReadReference(written)
		wanted := item.Name
		if wanted == "" {
			wanted = "selected by " + canonical(written["matchLabels"])
		}
		ref.always = ref.always || item.Always
		ref.written += canonical([]any{cmp.Or(item.Namespace, r.Namespace), wanted, item.SameComposite})
		found := r.find(f, item)
		for _, target := range found {
			ref.targets, values = append(ref.targets, target), append(values, target.attribute(f.Ref.Value))
		}
		if found == nil {
			values = append(values, fmt.Sprintf("%s %s)", elsewhere, wanted))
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

// find returns what the reference or selector of a field leads to.
func (r *resource) find(f *fields.Field, ref managed.Reference) []*resource {
	if f.Ref == nil {
		return nil
	}
	side := r.owner.side
	if side.index == nil {
		side.index = managed.NewIndex(side.resources())
	}
	most := 1
	if f.Is(fields.List, fields.Set) {
		most = math.MaxInt
	}
	return side.index.Find(r.Resource, f.Ref.Kind, ref, most)
}

// awsName is a name in AWS, with the <service>/<Kind> that it is of.
type awsName struct{ kind, name string }

// withAWSName returns the resource of a <service>/<Kind> that has a name in AWS, or nil. It prefers one that exists.
func (s *Side) withAWSName(kind, name string) *resource {
	if s.named == nil {
		s.named = map[awsName]*resource{}
		for _, r := range s.resources() {
			key := awsName{r.Kind(), r.awsName()}
			if key.name != "" && (s.named[key] == nil || !r.isNew) {
				s.named[key] = r
			}
		}
	}
	return s.named[awsName{kind, name}]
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
