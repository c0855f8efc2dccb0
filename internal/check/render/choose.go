package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/versions"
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

// choose returns the Composition that Crossplane would select, or nil if there is none that awslab can run.
func (r *renderer) choose(o *schema.Object, composite *unstructured.Unstructured) *schema.Composition {
	name, selector := asked(o)
	var found []*schema.Composition
	for _, c := range input.Nearby(r.schemas.Compositions()[composite.GroupVersionKind().GroupKind()], o.Object) {
		selected := name == "" && labels.SelectorFromValidatedSet(selector).Matches(labels.Set(c.GetLabels()))
		if selected || (name != "" && c.GetName() == name) {
			found = append(found, c)
		}
	}
	switch {
	case len(found) == 0 && name != "":
		r.cannotRender(o, "these files have no Composition %q for %s", name, composite.GetKind())
		return nil
	case len(found) == 0:
		r.cannotRender(o, "these files have no Composition for %s that it selects", composite.GetKind())
		return nil
	case found[0].Failed():
		r.cannotRender(o, "%s has faults", found[0].Place())
		return nil
	}
	chosen := found[0]
	if functions := r.platform.unrunnable(chosen.Written); len(functions) > 0 {
		r.cannotRender(o, "%s calls %s; without a cluster, awslab runs only %s", chosen.Place(),
			strings.Join(functions, " and "), strings.Join(slices.Sorted(maps.Keys(versions.Functions)), ", "))
		return nil
	}
	if found[len(found)-1].GetName() != chosen.GetName() {
		o.Warn("spec", "Crossplane picks at random among %d Compositions, and this check used %s; name one with "+
			"compositionRef, or with defaultCompositionRef in the XRD", len(found), chosen.GetName())
	}
	return chosen
}
