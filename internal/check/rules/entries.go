package rules

import (
	"fmt"
	"slices"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
)

// claimant lays claim to resources in AWS. It is an entry of a catalog object, or a managed resource.
type claimant struct {
	// Entry is the zero value for a managed resource.
	render.Entry
	tree *render.Tree
	// label names it for people, and field is where its document has it.
	label, field string
	// keys has an entry's render.Claim, and the managed.Identity of each resource that it manages.
	keys []any
}

// claims finds who else has a resource.
type claims struct {
	*related
	stack Stack
	// versions has the documents of each kind and name, of which there may be one for each environment.
	versions  map[string][]*schema.Object
	byKey     map[any][]*claimant
	byAddress map[render.Address][]*claimant
}

// checkEntries refuses an entry with existing or movedFrom whose resource has another owner.
func checkEntries(trees []render.Tree, stack Stack) {
	if !slices.ContainsFunc(trees, func(tree render.Tree) bool { return takesOver(tree, stack) }) {
		return
	}
	x := &claims{
		stack: stack, versions: map[string][]*schema.Object{}, byKey: map[any][]*claimant{},
		byAddress: map[render.Address][]*claimant{},
	}
	var resources []resource
	for _, tree := range trees {
		x.versions[nameOf(tree.Object)] = append(x.versions[nameOf(tree.Object)], tree.Object)
		resources = append(resources, outsideCatalog(tree)...)
	}
	x.related = &related{Index: managed.NewIndex(resources)}
	var takers []*claimant
	for i := range trees {
		for _, c := range x.claimantsOf(&trees[i]) {
			if c.InWorkload() {
				x.byAddress[c.Address] = append(x.byAddress[c.Address], c)
			}
			if c.TakesOver() {
				takers = append(takers, c)
			} else {
				x.add(c)
			}
		}
	}
	for _, c := range takers {
		if x.admit(c) {
			x.add(c)
		}
	}
}

// isTakenOver is true for a part of such an entry. The other rules on owners leave it to checkEntries.
func isTakenOver(o *input.Object) bool {
	return o.Composite != nil && o.GetAnnotations()[render.EntryAnnotation] != ""
}

func takesOver(tree render.Tree, stack Stack) bool {
	return slices.ContainsFunc(tree.Composites, func(c render.Composite) bool {
		return slices.ContainsFunc(render.EntriesOf(c.Unstructured, stack.Region), render.Entry.TakesOver)
	})
}

func nameOf(o *schema.Object) string {
	return o.GetKind() + " " + managed.NamespaceOf(o.Unstructured) + "/" + o.GetName()
}

// outsideCatalog lists the managed resources of a tree that a person or a user's Composition has written.
func outsideCatalog(tree render.Tree) (all []resource) {
	for _, o := range append([]*schema.Object{tree.Object}, tree.Parts...) {
		ofCatalog := o.Composite != nil && render.EntriesOf(o.Composite.Unstructured, "") != nil
		if o.Class == schema.ManagedResource && !ofCatalog {
			all = append(all, newResource(o))
		}
	}
	return all
}

func (x *claims) claimantsOf(tree *render.Tree) (all []*claimant) {
	for _, r := range outsideCatalog(*tree) {
		if r.Policies().Manages() {
			keys := x.keysOf(r.Resource, func(field string) string { return x.valueOf(r, field) })
			all = append(all, &claimant{tree: tree, label: describe(r.Object.Object), keys: keys})
		}
	}
	for _, composite := range tree.Composites {
		for _, e := range render.EntriesOf(composite.Unstructured, x.stack.Region) {
			c := &claimant{Entry: e, tree: tree, field: "spec", keys: []any{e.Claim()}}
			if composite.Path == "" {
				c.field = e.Path()
			}
			c.label = fmt.Sprintf("%s (%s:%d)", e.Label(), tree.Source.File, tree.Source.Line(c.field))
			for _, part := range composite.Objects {
				if entry, _ := render.EntryOf(part); entry != e.Resource || !managed.Is(part) || render.IsPeek(part) {
					continue
				}
				r := managed.Of(part)
				c.keys = append(c.keys, x.keysOf(r, func(field string) string {
					text, _ := r.Argument(field).(string)
					return text
				})...)
			}
			all = append(all, c)
		}
	}
	return all
}

// keysOf has the resource's identity, unless only AWS can tell it.
func (x *claims) keysOf(r managed.Resource, argument func(field string) string) []any {
	name, _ := r.Name()
	identity, known := managed.Facts{
		Service: r.Service, Kind: r.GetKind(), Account: r.Config().Account(r.Namespace, x.stack.ConfigNames()),
		Name: name, Argument: argument,
	}.Identity()
	if !known {
		return nil
	}
	return []any{identity}
}

func (x *claims) add(c *claimant) {
	for _, key := range c.keys {
		x.byKey[key] = append(x.byKey[key], c)
	}
}

// admit reports an entry's first rival. It only warns of one in another kustomization, which may be for another
// account.
func (x *claims) admit(c *claimant) bool {
	// The old entry's name may have been given to another resource since.
	rivals := slices.DeleteFunc(slices.Clone(x.byAddress[c.MovedFrom]), func(rival *claimant) bool {
		return rival.TakesOver() || rival.Engine != c.Engine
	})
	for _, key := range c.keys {
		rivals = append(rivals, x.byKey[key]...)
	}
	rivals = slices.DeleteFunc(rivals, func(rival *claimant) bool {
		return rival == c || !x.meets(c.tree.Object, rival.tree.Object) || !x.meets(rival.tree.Object, c.tree.Object)
	})
	for _, rival := range rivals {
		if rival.tree.Source.Set == c.tree.Source.Set {
			c.tree.Fail(c.takingField(), "%s", c.clashWith(rival))
			return false
		}
	}
	if len(rivals) > 0 {
		c.tree.Warn(c.takingField(), "if both kustomizations are for one account, %s", c.clashWith(rivals[0]))
	}
	return true
}

// meets reports whether other is the version of its object that belongs with o.
func (x *claims) meets(o, other *schema.Object) bool {
	if nameOf(o) == nameOf(other) {
		return o == other
	}
	return input.Nearby(x.versions[nameOf(other)], o.Object)[0] == other
}

func (c *claimant) takingField() string {
	switch {
	case c.field != c.Path():
		return c.field
	case c.Existing != "":
		return c.field + ".existing"
	}
	return c.field + ".movedFrom"
}

func (c *claimant) clashWith(rival *claimant) string {
	switch {
	case rival.Engine == "":
		return rival.label + " manages this resource or a setting of it too, and a resource can have only one owner; " +
			"give that object managementPolicies: [Observe], and remove it in a later change"
	case rival.Address == c.MovedFrom:
		return rival.label + " is still there, and a resource can have only one owner; remove that entry in the " +
			"change that moves it"
	case c.Existing == "" && rival.MovedFrom == c.MovedFrom:
		return rival.label + " is moved from the same entry, and a resource can have only one owner; keep one of " +
			"the two, and give the other Workload a grant and uses"
	}
	return rival.label + " has this resource too, and it can have only one owner; keep one of the two entries, " +
		"and give the other Workload a grant and uses"
}
