package plan

import (
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/managed"
)

func (p *Plan) add(action Action, r *resource) *Change {
	c := newChange(action, r)
	p.Changes = append(p.Changes, c)
	return c
}

// create is a new object. Doubtful, if set, is its version in a base where it is invalid.
func (p *Plan) create(r, doubtful *resource) *Change {
	if !r.manages() || r.paused() {
		return nil
	}
	c := p.add(Create, r)
	switch {
	case r.was != nil && !r.was.missing():
		if r.was.entry == nil || r.entry == nil {
			c.note("adopts the resource of %s", r.was.label())
		}
		if r.Policies().May(managed.Update) {
			p.judge(c, r.was)
		}
		return c
	case r.entry != nil:
	case !r.Policies().May(managed.Create):
		c.note("adopts the resource of that external name, and fails if there is none")
	case r.annotated() != "" && r.part == "":
		c.note("adopts the resource of that external name if AWS has one")
	}
	for _, e := range r.describe() {
		c.Fields = append(c.Fields, e.shown())
	}
	if doubtful != nil {
		c.noteLosses(r.losses(doubtful))
	} else if r.entry != nil || r.Policies().May(managed.Create) || r.Policies().May(managed.Update) {
		c.noteLosses(r.lossesOnCreation())
	}
	return c
}

// repair is the creation of a resource whose object is invalid in the base, and so may exist or not.
func (p *Plan) repair(was, r *resource) {
	if c := p.create(r, was); c != nil {
		c.note("the base's version is invalid; if it or an earlier one was applied, this updates that")
	}
}

func (p *Plan) update(was, r *resource) {
	switch {
	case r.isHeld():
		return
	case r.conflicts() && !was.missing():
		p.refuseConflict(was, r)
		return
	case r.paused() || !r.manages():
		if edits, _, _ := r.edits(was); len(edits) > 0 || (was.manages() && !was.paused()) {
			p.warn("%s is paused or only observes, so nothing changes in AWS", r.label())
		}
		if r.paused() && r.manages() && r.losses(was) != nil {
			p.warn("%s DELETES DATA with this edit once it is no longer paused", r.label())
		}
		return
	case !was.manages():
		p.create(r, nil)
		return
	case was.missing():
		if edits, _, _ := r.edits(was); len(edits) > 0 {
			p.create(r, nil).note("the cluster has the object, but the resource was never created")
		}
		return
	}
	c := newChange(Update, r)
	if r.Policies().May(managed.Update) {
		p.judge(c, was)
	} else if edits, _, _ := r.edits(was); len(edits) > 0 {
		p.warn("%s may not update its resource, so the edit of %s changes nothing in AWS", r.label(), edits[0].path)
	}
	compareOwnFields(c, was)
	if len(c.Fields) > 0 || c.losesData {
		p.Changes = append(p.Changes, c)
	}
	if old := was.externalName(); old == "" && r.annotated() != "" && r.annotated() != was.awsName() {
		p.warn("%s gets an external name; unless that is the one that AWS gave it, the old resource is left behind", r.label())
	}
}

// compareOwnFields adds the edits outside spec.forProvider that decide a resource's fate.
func compareOwnFields(c *Change, was *resource) {
	r := c.resource
	if deletes := r.deletes(); deletes != was.deletes() {
		for _, name := range []string{"deletionPolicy", "managementPolicies"} {
			if old, now := lookUp(was.Object, "spec", name), lookUp(r.Object, "spec", name); canonical(old) != canonical(now) {
				c.Fields = append(c.Fields, Field{Path: "spec." + name, Old: old, New: now})
			}
		}
		c.note("from now on, removing the object %s the resource", deletesOrKeeps(deletes))
	}
	if r.account() != was.account() {
		c.Fields = append(c.Fields, Field{Path: "spec.providerConfigRef",
			Old: lookUp(was.Object, "spec", "providerConfigRef"), New: lookUp(r.Object, "spec", "providerConfigRef")})
		c.note("if that config is for another account, a new resource is made there and the old one is left behind")
	}
}

func deletesOrKeeps(deletes bool) string {
	if deletes {
		return "deletes"
	}
	return "keeps"
}

const externalNamePath = "metadata.annotations." + awsapi.ExternalName

func renamed(was, r *resource) Field {
	return Field{Path: externalNamePath, Old: redactValue(was.externalName()), New: redactValue(r.externalName())}
}

// switchName is the edit of an external name.
func (p *Plan) switchName(was, r *resource) {
	if c := p.create(r, nil); c != nil {
		c.note("the external name was %q: an edit of it makes a new resource, and leaves the old one behind", was.externalName())
	}
	if was.manages() && !was.missing() {
		c := p.add(Retain, was)
		c.Source, c.Fields = r.source, []Field{renamed(was, r)}
		c.note("its object now has another external name, so this resource is left behind in AWS, with its data")
	}
}

// addRemoval starts the change of something that the files drop, as a retain. Its owner may remain.
func (p *Plan) addRemoval(r *resource, owner *object) *Change {
	c := p.add(Retain, r)
	if owner != nil && c.Source == "" {
		c.Source = source(owner.composites[0].Document, "")
	}
	if gitops := r.owner.side.config.GitOps; owner == nil && gitops != nil && !*gitops.Prune {
		c.note("Argo CD does not prune in this stack, so this happens only when someone deletes the object")
	}
	return c
}

// remove is the removal of a resource's object.
func (p *Plan) remove(r *resource, owner *object) {
	if !r.manages() || r.missing() || r.handedOver || r.entry.isGone() {
		return
	}
	c := p.addRemoval(r, owner)
	kept := !r.deletes() || owner.retains(r)
	if kept && !r.isDiscarded() {
		c.note("the resource stays in AWS, and nothing manages it any more")
		if r.owner.ofCatalog() && expires(r.wanted()) {
			c.note("its expiry is switched off")
		}
		return
	}
	if r.removesExpiry() {
		c.endExpiry()
		return
	}
	// The only key that the catalog makes is a topic's, and a topic stores nothing.
	c.Action, c.losesData = Delete, r.Fields.HoldsData() && (!r.owner.ofCatalog() || r.Service != "kms")
	for _, e := range r.describe() {
		if e.access != nil {
			e.before, e.after, e.access.lost, e.access.gained = e.after, e.before, e.access.gained, nil
			c.Fields = append(c.Fields, e.shown())
		}
	}
	switch spec := r.initial(); {
	case c.losesData:
		advice := "first merge " + r.howToKeep() + ", and remove it in a later change"
		if owner != nil && owner.ofCatalog() && r.entry.ownPolicy() == "" {
			advice = "set " + r.howToKeep()
		}
		c.note("ITS DATA IS DELETED WITH IT. To keep it, %s", advice)
		if spec["deletionProtection"] == true || spec["deletionProtectionEnabled"] == true {
			c.note("it has deletion protection, so AWS refuses and the object stays, half deleted, until that is off")
		}
	case r.Fields == nil:
		c.note("any data in it is deleted with it")
	}
}
