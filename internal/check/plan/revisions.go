package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/render"
)

// Pinned is the option Pinned for a base in files. A composite is taken to be on the Composition that they have.
func (s *Side) Pinned(written *unstructured.Unstructured, path string, pin render.Pin) *unstructured.Unstructured {
	if s.byID == nil {
		s.byID = map[objectID][]*object{}
		for _, o := range s.objects {
			s.byID[o.objectID] = append(s.byID[o.objectID], o)
		}
	}
	id := idOf(written)
	found := slices.Concat(s.byID[id], s.byID[objectID{id.GroupKind, "", id.name}])
	var pinned *unstructured.Unstructured
	// Several environments may have the object. Unless they agree, it takes the new Composition, which hides nothing.
	for _, o := range found {
		i := slices.IndexFunc(o.composites, func(was render.Composite) bool { return was.Path == path })
		if i < 0 || !o.composites[i].Pin.Holds(pin) {
			return nil
		}
		composition := o.composites[i].Composition
		if pinned != nil && !sameComposition(pinned, composition) {
			return nil
		}
		pinned = composition
	}
	return pinned
}

// Pinned is the option Pinned for a running stack, which knows each composite's revision.
func (c *Cluster) Pinned(written *unstructured.Unstructured, path string, pin render.Pin) *unstructured.Unstructured {
	var was render.Pin
	if live, _ := c.Composite(written, path); live != nil {
		was = render.PinOf(live, "")
	}
	if pin.Revision == "" && !was.Manual {
		return nil
	}
	revision := c.revisions[cmp.Or(pin.Revision, was.Revision)]
	if revision == nil {
		return nil
	}
	spec, _, _ := unstructured.NestedMap(revision.Object, "spec")
	delete(spec, "revision")
	composition := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	composition.SetAPIVersion(revision.GetAPIVersion())
	composition.SetKind("Composition")
	composition.SetName(revision.GetLabels()["crossplane.io/composition-name"])
	return composition
}

func sameComposition(a, b *unstructured.Unstructured) bool {
	return a != nil && b != nil && canonical(a.Object["spec"]) == canonical(b.Object["spec"])
}

// checkRevision looks at a composite whose compositionUpdatePolicy is or was Manual.
func (p *Plan) checkRevision(label string, was, now render.Composite) {
	switch {
	case now.Newer != nil && !sameComposition(now.Newer, now.Composition):
		p.warn("%s has compositionUpdatePolicy: Manual, so it stays on its revision, and the files' Composition %s "+
			"does not reach it", label, now.Newer.GetName())
	case !was.Pin.Manual || was.Pin.Holds(now.Pin):
	case sameComposition(was.Composition, now.Composition):
		p.doNotKnow("%s leaves the revision that compositionUpdatePolicy: Manual held it on, and only the cluster has "+
			"that revision", label)
	default:
		p.warn("%s leaves its revision, which is taken to be the base's Composition; only a plan against the running "+
			"stack can tell whether it is older", label)
	}
}
