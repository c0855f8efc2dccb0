package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/finding"
)

// refusal is why the cluster would not take an object.
type refusal struct {
	finding.Finding
	composite render.Composite
	old       map[string]any
}

func refusalsOf(o pair[object]) (all []refusal) {
	if o.now == nil {
		return nil
	}
	for _, now := range o.now.composites {
		i := slices.IndexFunc(o.was.composites, func(was render.Composite) bool { return was.Path == now.Path })
		if i < 0 {
			continue
		}
		was := o.was.composites[i]
		if now.Schema != nil && canonical(was.Object["spec"]) != canonical(now.Object["spec"]) {
			for _, f := range now.Schema.Refusals(was.Unstructured, now.Unstructured) {
				f.Message = fmt.Sprintf("the cluster refuses %s: %s", o.now.label, f.Text())
				all = append(all, refusal{f, now, was.Object})
			}
		}
	}
	if o.now.ofCatalog() {
		if was, now := o.was.side.naming, o.now.side.naming; was != now {
			all = append(all, refusal{composite: o.now.composites[0], Finding: finding.Finding{Message: "AWS names come from " +
				was + ", and `up` refuses to change that while catalog objects exist; undo it in the stack file"}})
		}
	}
	return all
}

// refuse replaces an object's changes, from start on, with those that show why the cluster refuses it.
func (p *Plan) refuse(s step, start int) {
	refused := map[*resource]*Change{}
	for _, c := range p.Changes[start:] {
		if c.Action == Refused {
			refused[c.resource] = c
		}
	}
	p.Changes = p.Changes[:start]
	for _, r := range s.resources {
		if r.was != nil && r.now != nil && r.now.leaves(r.was) {
			c := cmp.Or(refused[r.now], newChange(Refused, r.now))
			name := renamed(r.was, r.now)
			name.Replaces = true
			c.Fields = append(c.Fields, name)
			refused[r.now] = c
		}
		if c := refused[r.now]; c != nil {
			// The way forward is that of the object that was written.
			p.Changes, c.Notes = append(p.Changes, c), nil
		}
	}
	if len(p.Changes) == start {
		p.refuseComposite(s)
	}
	for _, c := range p.Changes[start:] {
		for _, r := range s.refusals {
			c.note("%s", r.Message)
		}
	}
}

func (p *Plan) refuseComposite(s step) {
	written := s.now.composites[0]
	c := p.add(Refused, s.now.asResource(written.Unstructured, "", ""))
	c.Source = source(written.Document, s.refusals[0].Path)
	for _, r := range slices.CompactFunc(slices.Clone(s.refusals), func(a, b refusal) bool { return a.Path == b.Path }) {
		if r.Path == "" {
			continue
		}
		keys := strings.Split(r.Path, ".")
		// Crossplane keeps its own fields there.
		d := differ{removes: func(keys []string) bool { return !slices.Contains(keys, "crossplane") }}
		d.compare(place{path: r.Path, keys: keys}, lookUp(r.old, keys...), lookUp(r.composite.Object, keys...))
		for _, e := range d.edits {
			c.Fields = append(c.Fields, e.shown())
		}
	}
}
