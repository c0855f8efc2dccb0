package validate

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Pin says whether a composite follows its Composition, or stays on one revision of it.
type Pin struct {
	Manual bool
	// Revision is the name of the one that the composite asks for, or "".
	Revision string
}

// PinOf reads a composite or claim, whose XRD may have a default update policy.
func PinOf(u *unstructured.Unstructured, defaultPolicy string) Pin {
	o := object{Unstructured: u}
	either := func(field string) string {
		modern, legacy := o.text("spec.crossplane."+field), o.text("spec."+field)
		return cmp.Or(modern, legacy)
	}
	policy := cmp.Or(either("compositionUpdatePolicy"), defaultPolicy)
	return Pin{Manual: policy == "Manual", Revision: either("compositionRevisionRef.name")}
}

// Holds reports whether a composite with this pin stays on its revision when it gets the next.
func (p Pin) Holds(next Pin) bool {
	return p.Manual && next.Manual && (next.Revision == "" || next.Revision == p.Revision)
}

// pinned returns the Composition that a composite stays on in place of the chosen one, or nil.
func (c *Checker) pinned(o object, pin Pin, chosen *composition) *composition {
	if c.Pinned == nil || !pin.Manual {
		return nil
	}
	written := c.Pinned(o.source.Unstructured, o.path, pin)
	if written == nil || written.GetName() != chosen.GetName() {
		return nil
	}
	held := &composition{chosen.object, written, map[string]string{}}
	steps, _ := object{Unstructured: written}.get("spec.pipeline").([]any)
	for _, step := range steps {
		fields, _ := step.(map[string]any)
		name, _, _ := unstructured.NestedString(fields, "functionRef", "name")
		held.functions[name] = c.own.packageOf(c.Config, name)
	}
	return held
}
