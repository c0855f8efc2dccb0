package plan

import (
	"slices"

	"k8s-lab.local/awslab/internal/awsapi/fields"
)

const rotation = "this rotates the password, so a client with the old one cannot log in again"

// noteEffect says what an edit does to a resource that is running. After has all its new settings.
func noteEffect(c *Change, e edit, before, after settings) {
	name := e.keys[len(e.keys)-1]
	switch e.field.Effect(plain(e.before), plain(e.after)) {
	case fields.NoEffect:
	case fields.Restarts:
		when := "in its next maintenance window"
		if after["applyImmediately"] == true {
			when = "at once"
		}
		c.note("the edit of %s restarts the %s %s, and connections are dropped", name, c.resource.noun(), when)
	case fields.RestartsNow:
		c.note("the edit of %s restarts the %s at once, and connections are dropped", name, c.resource.noun())
	case fields.NeedsRestart:
		c.note("the edit of %s counts only once you restart the %s", name, c.resource.noun())
	case fields.Rotates:
		c.note(rotation)
	case fields.RebuildsIndex:
		for _, index := range rebuiltIndexes(c.resource, before, after) {
			c.note("this rebuilds the index %s: it is deleted, and answers no query until it is filled again", index)
		}
	}
}

func (r *resource) noun() string {
	switch r.Service {
	case "rds":
		return "database"
	case "elasticache":
		return "cache"
	}
	return "instance"
}

const tableIndexes = "globalSecondaryIndex"

// dropsLastIndex reports whether the catalog deletes all indexes of a table. The provider would keep those that a spec
// leaves out, so in a cluster the part has one without keys until they have gone.
func (r *resource) dropsLastIndex(was *resource) bool {
	if !r.owner.ofCatalog() {
		return false
	}
	now := blocksOf(r.wanted()[tableIndexes])
	if len(now) == 1 && now[0]["hashKey"] == nil {
		return true
	}
	listed, _ := r.entry.option("indexes").(map[string]any)
	return len(listed) == 0 && was.wanted()[tableIndexes] != nil
}

// rebuiltIndexes names the indexes of a table that stay, and get other keys or attributes.
func rebuiltIndexes(r *resource, before, after settings) (names []string) {
	for _, was := range blocksOf(before[tableIndexes]) {
		for _, now := range blocksOf(after[tableIndexes]) {
			name, _ := now["name"].(string)
			if was["name"] != name {
				continue
			}
			d := differ{service: r.Service, kind: r.GetKind()}
			d.compareBlocks(r.root().child(tableIndexes), was, now, 1)
			if slices.ContainsFunc(d.edits, func(e edit) bool { return e.field.Effect(nil, nil) == fields.RebuildsIndex }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// rotates reports whether the part's catalog entry asks for a new password.
func (r *resource) rotates(was *resource) bool {
	const option = "passwordGeneration"
	return r.isMain() && canonical(was.entry.option(option)) != canonical(r.entry.option(option))
}
