package render

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/schema"
)

// Pin says whether a composite follows its Composition, or stays on one revision of it.
type Pin struct {
	Manual bool
	// Revision is the name of the one that the composite asks for, or "".
	Revision string
}

// PinOf reads a composite or claim, whose XRD may have a default update policy.
func PinOf(u *unstructured.Unstructured, defaultPolicy string) Pin {
	policy, _ := crossplaneField(u, "compositionUpdatePolicy").(string)
	revision, _ := crossplaneField(u, "compositionRevisionRef", "name").(string)
	return Pin{Manual: cmp.Or(policy, defaultPolicy) == "Manual", Revision: revision}
}

// Holds reports whether a composite with this pin stays on its revision when it gets the next.
func (p Pin) Holds(next Pin) bool {
	return p.Manual && next.Manual && (next.Revision == "" || next.Revision == p.Revision)
}

// pinned says which Composition a composite is rendered with: the chosen one, or the one that its pin holds it on.
func (r *renderer) pinned(o *schema.Object, path string, chosen *unstructured.Unstructured) Composite {
	defaultPolicy := ""
	if o.Definition != nil {
		defaultPolicy = o.Definition.Text("spec.defaultCompositionUpdatePolicy")
	}
	c := Composite{Pin: PinOf(o.Unstructured, defaultPolicy), Composition: chosen}
	if r.Pinned == nil || !c.Pin.Manual {
		return c
	}
	held := r.Pinned(o.Source.Unstructured, path, c.Pin)
	if held != nil && held.GetName() == chosen.GetName() {
		c.Composition, c.Newer = held, chosen
	}
	return c
}
