package plan

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/kube"
)

// disposableAnnotation marks a part that holds no data, and goes whatever the deletion policy is.
const disposableAnnotation = "platform.io/disposable"

// entry is one resource that a catalog object asks for, on one side. Where a method says so, it may be nil, which
// is the entry of anything that is no part of one.
type entry struct {
	render.Entry
	owner     *object
	composite render.Composite
	// parts has its resources and its server.
	parts []*resource
	// before is the entry that had the resource in the base, and after the one that has it after the change.
	before, after *entry
	// arrives is true if the change gives the entry a resource that it does not make, and refusal says why it cannot.
	arrives bool
	refusal string
	// isHandedOver is true if it gets the resource only once the parts of the entry before it have gone.
	isHandedOver bool
}

// readEntries ties the parts of the catalog objects among an object's composites to their entries.
func (o *object) readEntries() {
	byPath := map[string]*entry{}
	for _, composite := range o.composites {
		for _, written := range render.EntriesOf(composite.Unstructured, o.side.config.Region) {
			e := &entry{Entry: written, owner: o, composite: composite}
			o.entries, byPath[e.key()] = append(o.entries, e), e
		}
	}
	for _, r := range slices.Concat(o.resources, o.servers) {
		name, role := render.EntryOf(r.Unstructured)
		if e := byPath[path.Join(path.Dir(r.part), name)]; e != nil && role != "" {
			r.entry, r.role, e.parts = e, role, append(e.parts, r)
		}
	}
}

// key tells an entry from the others of its owner.
func (e *entry) key() string { return path.Join(e.composite.Path, e.Resource) }

// main is the resource that the entry is about, or else a lab's server. It is nil while the entry has neither.
func (e *entry) main() *resource { return cmp.Or(e.part("main"), e.part("server")) }

func (e *entry) part(role string) *resource {
	for _, r := range e.parts {
		if r.role == role {
			return r
		}
	}
	return nil
}

// option may be called on nil.
func (e *entry) option(name string) any {
	if e == nil {
		return nil
	}
	return e.Options[name]
}

// ownPolicy is the deletion policy that overrules the Workload's, or "". It may be called on nil.
func (e *entry) ownPolicy() string {
	policy, _ := e.option("deletionPolicy").(string)
	if policy == "" || !e.InWorkload() {
		return ""
	}
	return policy
}

// policy is the deletion policy that counts for the entry.
func (e *entry) policy() any {
	return cmp.Or(e.option("deletionPolicy"), lookUp(e.composite.Object, "spec", "deletionPolicy"))
}

// goesOn reports whether an entry of the base still has its resource after the change, under any name.
// It may be called on nil.
func (e *entry) goesOn() bool { return e != nil && e.after != nil }

// sharesObject reports whether two entries, of either side, are of one catalog object.
func (e *entry) sharesObject(other *entry) bool {
	return e.Kind == other.Kind && e.Namespace == other.Namespace && e.Workload == other.Workload
}

// likeness is the same for two entries that ask for the same. It may be called on nil, and is then "".
func (e *entry) likeness() string {
	if e == nil {
		return ""
	}
	options := maps.Clone(e.Options)
	for _, name := range []string{"existing", "movedFrom", "replace", "deletionPolicy", "access", "grants"} {
		delete(options, name)
	}
	return canonical(options)
}

// spec is that of the composite as it was written, or nil.
func (o *object) spec() map[string]any {
	if o == nil || o.written == nil {
		return nil
	}
	spec, _ := o.written.Object["spec"].(map[string]any)
	return spec
}

// writtenEntries has those of a Workload, even if it cannot be rendered.
func (o *object) writtenEntries() map[string]any {
	entries, _ := o.spec()["resources"].(map[string]any)
	return entries
}

// retains reports whether a part that a catalog object drops goes from Delete to Retain in the same edit, and so is
// kept. An entry keeps a policy of its own, and a resource that another entry of the object names is always kept.
func (o *object) retains(dropped *resource) bool {
	e := dropped.entry
	if o == nil || !o.ofCatalog() || e == nil || dropped.GetAnnotations()[disposableAnnotation] == "true" {
		return false
	}
	spared := e.goesOn() && e.after.owner == o && e.after.isHandedOver
	return spared || (e.ownPolicy() != "Delete" && o.spec()["deletionPolicy"] != "Delete")
}

// isDiscarded reports whether a dropped part is the key of a topic that stays and no longer needs it. No policy
// keeps that.
func (r *resource) isDiscarded() bool { return r.role == "key" && r.entry.goesOn() }

// isMain reports whether a part is the resource or the server that a catalog entry is about.
func (r *resource) isMain() bool { return r.role == "main" || r.role == "server" }

// standsForEntry is isMain for only one part of an entry that has both.
func (r *resource) standsForEntry() bool { return r.entry != nil && r.entry.main() == r }

func (r *resource) guarded() bool {
	return r.owner.side.live && r.GetAnnotations()[kube.WrittenAnnotation] != ""
}
