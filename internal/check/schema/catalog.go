package schema

import (
	"cmp"
	"maps"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
)

// catalog admits catalog objects as the cluster would: by their schemas, and then by its admission policies.
type catalog struct {
	// kinds is nil for a stack with no catalog.
	kinds  map[string]*Kind
	judge  compose.Judge
	writes func(map[string]any) ([]string, error)
	// writers has the first object, as "<Kind> <name>", that writes each "<namespace>/<Kind> <name>".
	writers map[string]string
}

func newCatalog(offer *compose.Catalog) (*catalog, error) {
	if offer == nil {
		return &catalog{}, nil
	}
	c := &catalog{kinds: map[string]*Kind{}, writers: map[string]string{}}
	for _, kind := range compose.Kinds() {
		root := offer.Schema(kind)
		root.Properties["spec"].Properties["crossplane"] = extv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
		compiled, err := Compile(root)
		if err != nil {
			return nil, err
		}
		compiled.Namespaced = true
		c.kinds[kind.Name] = compiled
	}
	var err error
	c.judge, err = offer.Judge()
	if err != nil {
		return nil, err
	}
	c.writes, err = offer.Writes()
	return c, err
}

// check also gives the object its defaults. It returns its schema, or nil if the stack has no catalog.
func (c *catalog) check(o *input.Object) *Kind {
	gvk, before := o.GroupVersionKind(), o.Faults
	kind := c.kinds[gvk.Kind]
	switch {
	case kind == nil:
		o.Fail("kind", "the stack has no catalog; set awslab:catalog.enabled to true")
		return nil
	case gvk.Version != compose.Version:
		o.Fail("apiVersion", "%s has no version %s; write %s/%s", gvk.Kind, gvk.Version, gvk.Group, compose.Version)
		kind.applyDefaults(o)
	case len(o.GetName()) > 63:
		o.Fail("metadata.name", "has %d characters, and Crossplane takes 63; shorten it", len(o.GetName()))
		kind.Check(o)
	default:
		kind.Check(o)
	}
	o.SetNamespace(cmp.Or(o.GetNamespace(), "default"))
	if o.Faults > before {
		return kind
	}
	if c.judge(o.Object, o.GetNamespace()) != nil {
		path, refusal := c.locateRefusal(o)
		o.Fail(path, "%s", refusal)
		return kind
	}
	c.checkNames(o)
	return kind
}

// locateRefusal finds a field that the admission policy refuses, by asking it about pieces of the object.
func (c *catalog) locateRefusal(o *input.Object) (path string, refusal error) {
	withoutSets := o.DeepCopy()
	unstructured.RemoveNestedField(withoutSets.Object, "spec", "permissionSets")
	if c.judge(withoutSets.Object, o.GetNamespace()) == nil {
		return "spec.permissionSets", c.judge(o.Object, o.GetNamespace())
	}
	// judge asks about the object as a Workload that has only these entries.
	judge := func(entries map[string]any) error {
		workload := withoutSets.DeepCopy()
		workload.SetKind("Workload")
		_ = unstructured.SetNestedMap(workload.Object, entries, "spec", "resources")
		return c.judge(workload.Object, o.GetNamespace())
	}
	if err := judge(map[string]any{}); err != nil {
		return "metadata.namespace", err
	}
	entries, _ := o.Get("spec.resources").(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, _ := entries[name].(map[string]any)
		if err := judge(map[string]any{name: map[string]any{"engine": entry["engine"]}}); err != nil {
			return "spec.resources." + name + ".engine", err
		}
		if err := judge(map[string]any{name: entry}); err != nil {
			return "spec.resources." + name + ".region", err
		}
	}
	// A single-purpose object is its own entry, and its kind names the engine.
	withoutRegion := o.DeepCopy()
	unstructured.RemoveNestedField(withoutRegion.Object, "spec", "region")
	if err := c.judge(withoutRegion.Object, o.GetNamespace()); err != nil {
		return "kind", err
	}
	return "spec.region", c.judge(o.Object, o.GetNamespace())
}

// checkNames refuses an object that writes something which an earlier one of its namespace writes.
func (c *catalog) checkNames(o *input.Object) {
	names, err := c.writes(o.Object)
	if err != nil {
		o.Fail("spec", "%s", err)
	}
	self := o.GetKind() + " " + o.GetName()
	for _, name := range slices.Sorted(slices.Values(names)) {
		key := o.GetNamespace() + "/" + name
		c.writers[key] = cmp.Or(c.writers[key], self)
		if c.writers[key] != self {
			o.Fail("metadata.name", "%s", compose.Taken(name, c.writers[key]))
		}
	}
}
