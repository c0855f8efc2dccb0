package plan

import (
	"cmp"
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/managed"
)

// identity is equal for two objects that stand for one AWS resource. It is the zero value if only AWS can tell.
func (r *resource) identity() managed.Identity {
	spec := r.initial()
	identity, known := managed.Facts{
		Service: r.Service, Kind: r.GetKind(), Account: r.account(), Name: r.awsName(),
		Argument: func(field string) string {
			text, _ := plain(spec[field]).(string)
			return text
		},
	}.Identity()
	if !known {
		return managed.Identity{}
	}
	return identity
}

// likeness is the same for two resources that differ only in their names. Some settings repeat the name,
// and with anonymous that is left out.
func (r *resource) likeness(anonymous bool) string {
	if isServer(r.Unstructured) {
		return r.image()
	}
	spec := r.initial()
	if _, field := r.Name(); strings.HasPrefix(field, "spec.") {
		delete(spec, strings.TrimPrefix(field, "spec.forProvider."))
	}
	var text strings.Builder
	d := differ{service: r.Service, kind: r.GetKind()}
	d.compareBlocks(place{field: r.Fields, whole: true}, nil, spec, 0)
	for _, e := range d.edits {
		// The provider adds the tags that start so.
		if _, isSecret := e.after.(*secret); !isSecret && !strings.HasPrefix(e.path, ".tags.crossplane-") {
			value := canonical(e.after)
			for _, name := range []string{r.awsName(), r.GetName()} {
				if anonymous && name != "" {
					value = strings.ReplaceAll(value, `"`+name, `"`)
				}
			}
			fmt.Fprintln(&text, e.path, value)
		}
	}
	return r.Kind() + "\n" + text.String()
}

// noteMoves finds each removal that has a creation beside it: of the same resource, or of one just like it.
func (p *Plan) noteMoves() {
	var removals, creations []*Change
	adopters := map[*resource]*resource{}
	for _, c := range p.Changes {
		if c.resource.was != nil {
			adopters[c.resource.was] = c.resource
		}
	}
	for _, c := range p.Changes {
		r := c.resource
		// Of a catalog object's parts, only an entry's own resource holds anything.
		minor := r.isSetting() || ((r.owner.ofCatalog() || r.entry != nil) && !r.standsForEntry())
		switch adopter := adopters[r]; {
		case c.Action == Delete && adopter != nil:
			c.note("%s adopts this resource, but the old object still deletes it; first merge %s on the old one",
				adopter.label(), r.howToKeep())
		case c.Action == Retain && adopter != nil:
			c.Notes = []string{"the resource stays in AWS, and " + adopter.label() + " adopts it"}
		case minor || r.entry.goesOn():
		case c.Action == Delete || c.Action == Retain:
			removals = append(removals, c)
		case c.Action == Create && r.was == nil && (r.entry == nil || !r.entry.TakesOver()):
			creations = append(creations, c)
		}
	}
	if removals == nil || creations == nil {
		return
	}
	for _, m := range match(removals, creations,
		func(c *Change) string { return c.resource.owner.label + c.resource.likeness(true) },
		func(c *Change) string { return c.resource.likeness(false) },
		func(c *Change) string { return c.resource.likeness(true) },
		// The parts of an entry in another namespace have other tags, and some name its Secret.
		func(c *Change) string { return c.resource.entry.likeness() },
	) {
		if m.was == nil || m.now == nil {
			continue
		}
		// The edit of an external name has its own notes.
		was, now := m.was.resource, m.now.resource
		if was.part != now.part || was.owner.objectID != now.owner.objectID {
			noteRename(m.was, m.now)
		}
	}
}

func noteRename(removal, creation *Change) {
	old := removal.resource
	advice := fmt.Sprintf("give the new object the annotation %s: %s", awsapi.ExternalName,
		cmp.Or(old.externalName(), "<that of the old object in the cluster>"))
	if removal.Action == Delete {
		advice = "first merge " + old.howToKeep() + " on the old object, and then " + advice
	}
	if now := creation.resource.entry; old.entry != nil && now != nil && now.InWorkload() {
		advice = "give the new entry " + now.lineToTake(old.entry)
		if removal.Action == Delete && !now.sharesObject(old.entry) {
			advice = "first merge " + old.howToKeep() + " on the old Workload, and then " + advice
		}
	} else if old.owner.ofCatalog() {
		advice = "keep the old name, since the AWS name follows from the namespace and the object's name"
	} else if old.part != "" {
		advice = "keep the names of the composite and of its part"
	}
	removal.note("likely a rename to %s, which would start empty. To keep this resource, %s", creation.resource.label(), advice)
	creation.note("likely a rename of %s: this one is new and empty. To keep the old resource, %s", old.label(), advice)
}
