package plan

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// takenAnnotation marks the main part of an adoption that the catalog has gone ahead with.
const takenAnnotation = "platform.io/taken"

// isHeld is true for the main part of an adoption that only reads its resource so far.
func (r *resource) isHeld() bool {
	if r.role != "main" || r.entry.Existing == "" || r.GetAnnotations()[takenAnnotation] != "" {
		return false
	}
	return r.owner.side.live || r.Policies().OnlyObserves()
}

var nextFault = regexp.MustCompile(`; [A-Z]\w+ [a-z0-9.-]+: `)

// fault is what the catalog says is wrong with the entry's main part, or "".
func (e *entry) fault() string {
	main := e.main()
	if main == nil {
		return ""
	}
	_, rest, _ := strings.Cut(e.composite.Error, main.GetKind()+" "+main.GetName()+": ")
	return nextFault.Split(rest, 2)[0]
}

// showAdoption is about an entry that takes over a resource which no entry of the base has.
func (x changes) showAdoption(e *entry) {
	if server := e.main(); server != nil && server.role == "server" {
		x.set(e, Create).note("it starts empty, unless its namespace still has the volume; " +
			"on AWS it takes the resource over")
		return
	}
	for _, r := range e.parts {
		if c := x.of[r]; c != nil && c.Action == Create && r.isTakenOver() && r.role != "server" {
			c.Action = Adopt
		}
	}
	c := x.set(e, Adopt)
	var read *resource
	if e.main() != nil {
		read = e.main().was
	}
	switch {
	case read != nil && read.entry.isMissed() && !e.makesWhatIsMissing():
		c.note("it was not found in AWS; check its name and region")
	case e.Existing == "":
		if c.Action != Refused {
			c.Action, c.MovedFrom = Move, e.MovedFrom
		}
		c.note("was %s, which this plan does not see. That entry must go with deletionPolicy: Retain, or it takes "+
			"the data along", e.MovedFrom)
	case read != nil && read.seen() != nil && !read.missing():
		noteReplacements(c, e)
	default:
		noteUnread(c, e)
	}
}

// noteUnread is for an adoption whose resource no cluster has read.
func noteUnread(c *Change, e *entry) {
	var settings []string
	for _, r := range e.parts {
		if r.isSetting() {
			settings = append(settings, ", its "+r.GetKind())
		}
	}
	c.note("what AWS has for it is not known until a cluster has read it. At stake: the fields below%s",
		strings.Join(settings, ""))
	if accepted := e.accepted(); accepted != nil {
		c.note("replace lets go of whatever it has as: %s", strings.Join(accepted, ", "))
	}
	c.note("if the catalog would replace anything that replace does not list, the resource is only read, and " +
		"`awslab status` says what")
}

// noteReplacements says what the catalog would replace on a resource that a cluster has read.
func noteReplacements(c *Change, e *entry) {
	found := e.composite.Replaces[e.Resource]
	c.Replaces = map[string]string{}
	var waiting []string
	for _, word := range slices.Sorted(maps.Keys(found)) {
		c.Replaces[word] = shownSetting(found[word])
		if slices.Contains(e.accepted(), word) {
			c.note("replace lets go of its %s: %s", word, c.Replaces[word])
		} else {
			c.note("the catalog would replace its %s: %s", word, c.Replaces[word])
			waiting = append(waiting, word)
		}
	}
	switch {
	case waiting != nil:
		all := slices.Sorted(slices.Values(append(waiting, e.accepted()...)))
		c.note("nothing of that is changed until the entry has replace: [%s]", strings.Join(all, ", "))
	case e.fault() != "":
		c.note("%s", e.fault())
	case len(found) == 0:
		c.note("the catalog replaces nothing that it has")
	}
}

// shownSetting is what AWS has for a setting, as a pull request may show it.
func shownSetting(text string) string {
	if holdsSecret(text) {
		return hidden
	}
	return Redact(text)
}

// accepted lists the words of the entry's replace.
func (e *entry) accepted() (words []string) {
	items, _ := e.option("replace").([]any)
	for _, item := range items {
		if word, ok := item.(string); ok {
			words = append(words, word)
		}
	}
	return words
}

// showAcceptance is about an entry that was adopted earlier, or in files, that may still wait for its replace.
func (x changes) showAcceptance(e *entry) {
	if len(e.composite.Replaces[e.Resource]) > 0 {
		noteReplacements(x.atLeast(e, Adopt), e)
	}
	earlier := e.before.accepted()
	added := slices.DeleteFunc(e.accepted(), func(word string) bool { return slices.Contains(earlier, word) })
	if len(added) == 0 || e.before.owner.side.live {
		return
	}
	c := x.atLeast(e, Adopt)
	c.Fields = append(c.Fields, Field{
		Path: e.Path() + ".replace", Old: e.before.option("replace"), New: e.option("replace"),
	})
	c.note("replace now lets go of whatever it has as: %s. A plan against the running stack shows what that is",
		strings.Join(added, ", "))
}

// atLeast is set for a main resource that has no change yet.
func (x changes) atLeast(e *entry, action Action) *Change {
	if c := x.of[e.main()]; c != nil {
		return c
	}
	return x.set(e, action)
}
