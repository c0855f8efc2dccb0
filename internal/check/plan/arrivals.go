package plan

import (
	"slices"
	"strings"
)

// changes finds and edits the changes of a plan by their resources.
type changes struct {
	*Plan
	of map[*resource]*Change
}

// showEntries says in the entries' terms what the changes of their parts amount to.
func (p *Plan) showEntries(steps []step) {
	x := changes{p, map[*resource]*Change{}}
	for _, c := range p.Changes {
		x.of[c.resource] = c
	}
	for _, s := range steps {
		for _, e := range s.now.allEntries() {
			if s.refusals == nil {
				x.showEntry(e)
			} else if e.before != nil && e.before.Claim() != e.Claim() && e.before.TakesOver() {
				x.set(e, Refused).note("entry %s must keep %s", e.Resource, e.lineToTake(e.before))
			}
		}
		if s.now != nil {
			x.showRoles(s.now)
		}
	}
	p.Changes = slices.DeleteFunc(p.Changes, func(c *Change) bool { return x.of[c.resource] == nil })
}

func (x changes) showEntry(e *entry) {
	switch {
	case e.refusal != "":
		for _, r := range e.parts {
			delete(x.of, r)
		}
		x.set(e, Refused).note("%s", e.refusal)
	case e.arrives && e.before != nil:
		x.showMove(e)
		x.showAcceptance(e)
	case e.arrives:
		x.showAdoption(e)
	case e.before != nil:
		x.showAcceptance(e)
	}
	if e.before.isGone() {
		x.showGone(e)
	}
}

// set gives the change of an entry's main resource an action, unless it is refused. It adds one if there is none.
func (x changes) set(e *entry, action Action) *Change {
	r := e.main()
	if r == nil {
		r = e.owner.asResource(e.composite.Unstructured, "", source(e.composite.Document, e.Path()))
	}
	if x.of[r] == nil {
		x.of[r] = x.add(action, r)
	}
	if x.of[r].Action != Refused {
		x.of[r].Action = action
	}
	return x.of[r]
}

func (x changes) showMove(e *entry) {
	old := e.before
	if server := e.part("server"); server != nil && server.was == nil && e.isHandedOver {
		x.of[server].note("a lab keeps a volume only within its namespace, so this server starts empty; " +
			"on AWS the data stays in place")
		if server.standsForEntry() {
			return
		}
	}
	c := x.set(e, Move)
	if old.InWorkload() {
		c.MovedFrom = old.Address
	}
	c.note("was %s; the resource stays as it is in AWS", old.Label())
	if old.InWorkload() && old.Resource != e.Resource {
		c.note("its variables now start with %s_ in place of %s_", e.variable(), old.variable())
	}
	if slices.Contains(old.owner.side.staying, old.owner) {
		c.note("the cluster still has that entry, and this one waits until it is removed there")
	}
	if !e.isHandedOver {
		return
	}
	c.note("neither entry has access to it between the old one's going and this one's start")
	for _, r := range old.parts {
		if r.handedOver && r.GetAnnotations()[disposableAnnotation] == "true" {
			c.note("its %s is off for that time", r.GetKind())
		}
	}
}

func (e *entry) variable() string { return strings.ToUpper(strings.ReplaceAll(e.Resource, "-", "_")) }

// showRoles is about the roles of the Workloads that an object's entries have moved from, and about its own.
// A role's policy comes with its first entry and goes with its last, which is an edit of what the role may do.
func (x changes) showRoles(o *object) {
	for _, e := range o.entries {
		if !e.isHandedOver {
			continue
		}
		old := e.before.owner
		if old.after == nil && old.movesTo(o) {
			x.showNewRole(old, o)
		}
		if old.after != nil && !slices.ContainsFunc(old.entries, func(e *entry) bool { return !e.goesOn() }) {
			x.showAsAccess(old.ownPart("access"), Delete, Update)
		}
		if role := o.ownPart("role"); role != nil && role.was != nil {
			x.showAsAccess(o.ownPart("access"), Create, Update)
		}
	}
}

// movesTo reports whether another object gets all the entries of one of the base.
func (o *object) movesTo(other *object) bool {
	return !slices.ContainsFunc(o.entries, func(e *entry) bool { return !e.goesOn() || e.after.owner != other })
}

// showNewRole shows the role of a Workload that gets another name or namespace as moved with it.
func (x changes) showNewRole(old, now *object) {
	own := func(o *object) []*resource {
		return slices.DeleteFunc(slices.Clone(o.resources), func(r *resource) bool { return r.entry != nil })
	}
	for _, r := range match(own(old), own(now), (*resource).Kind) {
		removal, creation := x.of[r.was], x.of[r.now]
		if removal == nil || creation == nil || removal.Action != Delete || creation.Action != Create {
			continue
		}
		delete(x.of, r.was)
		x.showAsAccess(r.now, Create, Move)
		if r.now.part == "role" {
			creation.note("takes the place of the role of %s, %s, which is deleted; correct whatever names that role",
				old.label, r.was.awsName())
		}
	}
}

func (o *object) ownPart(part string) *resource {
	i := slices.IndexFunc(o.resources, func(r *resource) bool { return r.part == part })
	if i < 0 {
		return nil
	}
	return o.resources[i]
}

// showAsAccess gives a change with one action another, and leaves only what is gained and lost of its fields.
func (x changes) showAsAccess(r *resource, from, to Action) {
	if c := x.of[r]; c != nil && c.Action == from {
		c.Action = to
		c.Fields = slices.DeleteFunc(c.Fields, func(f Field) bool { return f.access == nil })
	}
}
