package render

import (
	"cmp"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
)

// crossplaneField reads one of Crossplane's own fields of a composite. A claim or an older composite has them
// straight under spec.
func crossplaneField(composite *unstructured.Unstructured, keys ...string) any {
	for _, start := range [][]string{{"spec", "crossplane"}, {"spec"}} {
		value, _, _ := unstructured.NestedFieldNoCopy(composite.Object, append(start, keys...)...)
		if value != nil {
			return value
		}
	}
	return nil
}

// asked returns the name of the Composition that a composite must have, or else the labels that select it.
func asked(o *schema.Object) (name string, selector labels.Set) {
	name, _ = crossplaneField(o.Unstructured, "compositionRef", "name").(string)
	written, hasSelector := crossplaneField(o.Unstructured, "compositionSelector", "matchLabels").(map[string]any)
	selector, _, _ = unstructured.NestedStringMap(written)
	if o.Definition == nil {
		return name, selector
	}
	if name == "" && !hasSelector {
		name = o.Definition.Text("spec.defaultCompositionRef.name")
	}
	return cmp.Or(o.Definition.Text("spec.enforcedCompositionRef.name"), name), selector
}

// candidates returns the Compositions among which Crossplane would select, the nearest first.
func (r *renderer) candidates(o *schema.Object, composite *unstructured.Unstructured) (found []*schema.Composition) {
	name, selector := asked(o)
	for _, c := range input.Nearby(r.schemas.Compositions()[composite.GroupVersionKind().GroupKind()], o.Object) {
		selected := name == "" && labels.SelectorFromValidatedSet(selector).Matches(labels.Set(c.GetLabels()))
		if selected || (name != "" && c.GetName() == name) {
			found = append(found, c)
		}
	}
	return found
}

// choose returns the Composition that Crossplane would select, or nil if there is none that can be run.
func (r *renderer) choose(o *schema.Object, composite *unstructured.Unstructured) *schema.Composition {
	found := r.candidates(o, composite)
	switch name, _ := asked(o); {
	case len(found) == 0 && name != "":
		cannotRender(o, "these files have no Composition %q for %s; add it to the paths", name, composite.GetKind())
		return nil
	case len(found) == 0:
		cannotRender(o, "these files have no Composition for %s that it selects; add one to the paths", composite.GetKind())
		return nil
	case found[0].Failed():
		cannotRender(o, "%s has faults", found[0].Place())
		return nil
	}
	chosen := found[0]
	// Those in a folder further away are likely for another cluster.
	isBeside := filepath.Dir(chosen.Source.File) == filepath.Dir(o.Source.File)
	found = slices.DeleteFunc(found, func(c *schema.Composition) bool {
		return isBeside && c.Source.Closeness(o.Source) < chosen.Source.Closeness(o.Source)
	})
	if found[len(found)-1].GetName() != chosen.GetName() {
		o.Warn("spec", "Crossplane picks at random among %d Compositions, and this check used %s; name one with "+
			"compositionRef, or with defaultCompositionRef in the XRD", len(found), chosen.GetName())
	}
	return chosen
}
