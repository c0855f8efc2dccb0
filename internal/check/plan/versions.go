package plan

import (
	"fmt"
	"regexp"
	"strings"
)

// takingBack is for a plan that cannot see which version a database has.
const takingBack = "if this takes back an upgrade that failed, it is allowed, which only a plan against the " +
	"running stack can tell"

// startedAnnotation has the last major version that has started on the volume of a lab's database.
const startedAnnotation = "platform.io/version"

// majorPattern finds the major version in a version, or in an image of PostgreSQL.
var majorPattern = regexp.MustCompile(`(?:^|postgres:)(\d+)(?:\.\d+)?$`)

// majorOf is empty for anything else. All the catalog's major versions have two digits, and so sort as text.
func majorOf(version any) string {
	found := majorPattern.FindStringSubmatch(fmt.Sprint(version))
	if found == nil {
		return ""
	}
	return found[1]
}

// judgeVersion takes a refusal of an edit, and returns what is left of it. Where the files of a catalog
// database show an older version, the database may have any.
func judgeVersion(c *Change, was *resource, e edit, refusal string) string {
	if refusal == "" || e.path != "spec.forProvider.engineVersion" || was.entry == nil || was.owner.side.live {
		return refusal
	}
	switch {
	case majorOf(e.before) == majorOf(e.after):
		c.note("a database that has a newer minor version keeps it")
		return ""
	case was.entry.Existing != "" && c.resource.entry.option("version") == nil:
		c.note("the database keeps the version that it has")
		return ""
	case was.entry.Existing != "" && was.entry.option("version") == nil:
		c.note("only AWS knows the database's version; if that is newer, it is left as it is")
		return ""
	}
	c.note(takingBack)
	return refusal
}

// refuseOlderServer refuses the change of a lab's database that asks for an older major version than it has.
func refuseOlderServer(c *Change, was *resource) {
	has, asked := majorOf(was.image()), majorOf(c.resource.image())
	if was.owner.side.live {
		has = was.GetAnnotations()[startedAnnotation]
	}
	if asked == "" || asked >= has {
		return
	}
	c.Action, c.Notes = Refused, nil
	c.Fields = []Field{{Path: "version", Old: has, New: asked, Replaces: true}}
	c.note("a database cannot go back to an older major version; keep version %q, or make a new one", has)
	if !was.owner.side.live {
		c.note(takingBack)
	}
}

// conflicts reports whether the catalog would leave a resource as it is, because its entry asks for what cannot be.
func (r *resource) conflicts() bool {
	return r.role == "main" && strings.HasPrefix(r.entry.fault(), "it is left as it is")
}

// refuseConflict refuses the edits of such a resource, none of which would reach AWS.
func (p *Plan) refuseConflict(was, r *resource) {
	edits, _, _ := r.edits(was)
	if len(edits) == 0 {
		p.warn("%s: %s", r.label(), r.entry.fault())
		return
	}
	c := p.add(Refused, r)
	c.note("%s", r.entry.fault())
	for _, e := range edits {
		c.Fields = append(c.Fields, e.shown())
	}
}
