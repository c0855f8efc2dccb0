package schema

import (
	"regexp"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/managed"
)

// Target is what a reference or selector leads to.
type Target struct {
	// Kind is <service>/<Kind>.
	Kind string
	// Many is true if it fills a list.
	Many bool
}

// The provider's CRDs say what a reference or selector leads to only in its description.
var leadsTo = regexp.MustCompile(`^(?:References? to|Selector for)(?: a| an)?( list of)? (\w+) in (\w+) to`)

// FromCRD reports whether the provider's own schema was used for the object, and not awslab's table.
func (o *Object) FromCRD() bool { return o.Schema != nil && o.Schema.root != nil }

// TargetOf looks at the field of a managed resource that some keys lead to from spec.forProvider. It returns false
// if that is no reference or selector.
func (o *Object) TargetOf(keys []string) (Target, bool) {
	if !o.FromCRD() {
		return targetInTable(managed.Of(o.Unstructured).Fields, keys)
	}
	s := o.Schema.root.Properties["spec"].Properties["forProvider"]
	for _, key := range keys {
		if s.Items != nil {
			s = *s.Items
		}
		s = s.Properties[key]
	}
	m := leadsTo.FindStringSubmatch(s.Description)
	if m == nil {
		return Target{}, false
	}
	return Target{Kind: m[3] + "/" + m[2], Many: m[1] != ""}, true
}

func targetInTable(block *fields.Field, keys []string) (Target, bool) {
	last := len(keys) - 1
	for _, key := range keys[:last] {
		block = block.Child(key)
	}
	filled := block.Child(managed.FilledBy(block, keys[last]))
	if filled == nil || filled.Ref == nil {
		return Target{}, false
	}
	return Target{Kind: filled.Ref.Kind, Many: filled.Is(fields.List, fields.Set)}, true
}
