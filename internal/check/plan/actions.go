package plan

import "k8s-lab.local/awslab/internal/awsapi"

func (p *Plan) add(action Action, r *resource) *Change {
	c := newChange(action, r)
	p.Changes = append(p.Changes, c)
	return c
}

func (p *Plan) create(r *resource) *Change {
	if !r.manages() || r.paused() {
		return nil
	}
	c := p.add(Create, r)
	switch {
	case r.was != nil && !r.was.missing():
		c.note("adopts the resource of %s", r.was.label())
		if r.policies().ShouldUpdate() {
			p.judge(c, r.was)
		}
		return c
	case !r.policies().ShouldCreate():
		c.note("adopts the resource of that external name, and fails if there is none")
	case r.annotated() != "" && r.part == "":
		c.note("adopts the resource of that external name if AWS has one")
	}
	for _, e := range r.describe() {
		c.Fields = append(c.Fields, e.shown())
	}
	return c
}

func (p *Plan) update(was, r *resource) {
	switch {
	case r.paused() || !r.manages():
		if edits, _, _ := r.edits(was); len(edits) > 0 || (was.manages() && !was.paused()) {
			p.warn("%s is paused or only observes, so nothing changes in AWS", r.label())
		}
		return
	case !was.manages():
		p.create(r)
		return
	case was.missing():
		if edits, _, _ := r.edits(was); len(edits) > 0 {
			p.create(r).note("the cluster has the object, but the resource was never created")
		}
		return
	}
	c := newChange(Update, r)
	if r.policies().ShouldUpdate() {
		p.judge(c, was)
	} else if edits, _, _ := r.edits(was); len(edits) > 0 {
		p.warn("%s may not update its resource, so the edit of %s changes nothing in AWS", r.label(), edits[0].path)
	}
	compareOwnFields(c, was)
	if len(c.Fields) > 0 {
		p.Changes = append(p.Changes, c)
	}
	if old := was.externalName(); old == "" && r.annotated() != "" && r.annotated() != was.awsName() {
		p.warn("%s gets an external name; unless that is the one that AWS gave it, the old resource is left behind", r.label())
	}
}

// compareOwnFields adds the edits outside spec.forProvider that decide a resource's fate.
func compareOwnFields(c *Change, was *resource) {
	r := c.resource
	if deletes := r.policies().ShouldDelete(); deletes != was.policies().ShouldDelete() {
		for _, name := range []string{"deletionPolicy", "managementPolicies"} {
			if old, now := lookUp(was.Object, "spec", name), lookUp(r.Object, "spec", name); canonical(old) != canonical(now) {
				c.Fields = append(c.Fields, Field{Path: "spec." + name, Old: old, New: now})
			}
		}
		c.note("from now on, removing the object %s", map[bool]string{true: "deletes the resource", false: "keeps the resource"}[deletes])
	}
	if r.account() != was.account() {
		c.Fields = append(c.Fields, Field{Path: "spec.providerConfigRef",
			Old: lookUp(was.Object, "spec", "providerConfigRef"), New: lookUp(r.Object, "spec", "providerConfigRef")})
		c.note("if that config is for another account, a new resource is made there and the old one is left behind")
	}
}

const externalNamePath = "metadata.annotations." + awsapi.ExternalName

// switchName is the edit of an external name.
func (p *Plan) switchName(was, r *resource) {
	if c := p.create(r); c != nil {
		c.note("the external name was %q: an edit of it makes a new resource, and leaves the old one behind", was.externalName())
	}
	if was.manages() && !was.missing() {
		c := p.add(Retain, was)
		c.Source, c.Fields = r.source, []Field{{Path: externalNamePath, Old: was.externalName(), New: r.externalName()}}
		c.note("its object now has another external name, so this resource is left behind in AWS, with its data")
	}
}

// remove is the removal of a resource's object. Its owner may remain.
func (p *Plan) remove(r *resource, owner *object) {
	if !r.manages() || r.missing() {
		return
	}
	c := p.add(Retain, r)
	if owner != nil && c.Source == "" {
		c.Source = source(owner.composites[0].Document, "")
	}
	if gitops := r.owner.side.config.GitOps; owner == nil && gitops != nil && !*gitops.Prune {
		c.note("Argo CD does not prune in this stack, so this happens only when someone deletes the object")
	}
	if !r.policies().ShouldDelete() {
		c.note("the resource stays in AWS, and nothing manages it any more")
		return
	}
	// The only key that the catalog makes is a topic's, and a topic stores nothing.
	c.Action, c.losesData = Delete, r.fields.HoldsData() && (!r.owner.ofCatalog() || r.service != "kms")
	for _, e := range r.describe() {
		if e.access != nil {
			e.before, e.after, e.access.lost, e.access.gained = e.after, e.before, e.access.gained, nil
			c.Fields = append(c.Fields, e.shown())
		}
	}
	switch spec := r.initial(); {
	case c.losesData:
		c.note("ITS DATA IS DELETED WITH IT. To keep it, first merge %s, and remove it in a later change", r.howToKeep())
		if spec["deletionProtection"] == true || spec["deletionProtectionEnabled"] == true {
			c.note("it has deletion protection, so AWS refuses and the object stays, half deleted, until that is off")
		}
	case r.fields == nil:
		c.note("any data in it is deleted with it")
	}
}
