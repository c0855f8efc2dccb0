package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/managed"
)

// followEntries finds, for each entry after the change, the one that had its resource before.
func followEntries(steps []step, base *Side) {
	var left, came []*entry
	for _, s := range steps {
		for _, e := range match(s.was.allEntries(), s.now.allEntries(), (*entry).key) {
			switch {
			case e.was != nil && e.now != nil && (e.was.hasResource() || !e.now.TakesOver()):
				e.was.after, e.now.before = e.now, e.was
			case s.refusals != nil:
			case e.now == nil && e.was.hasResource():
				left = append(left, e.was)
			case e.now != nil && (s.was == nil || !s.was.invalid):
				came = append(came, e.now)
			}
		}
	}
	for _, o := range base.staying {
		for _, e := range o.entries {
			if e.hasResource() {
				left = append(left, e)
			}
		}
	}
	if !slices.ContainsFunc(slices.Concat(left, came), (*entry).TakesOver) {
		return
	}
	for _, e := range match(left, came, (*entry).claimInFolder, (*entry).claim, (*entry).identity) {
		switch {
		case e.now == nil:
		case e.was != nil && (e.was.TakesOver() || e.now.TakesOver()):
			e.now.arrives = true
			e.now.takeFrom(e.was)
		case e.now.TakesOver():
			e.now.arrives = true
			e.now.refusal = e.now.checkSource(base)
		}
	}
}

func (o *object) allEntries() []*entry {
	if o == nil {
		return nil
	}
	return o.entries
}

// hasResource is false for an entry of a cluster that still waits to take its resource over.
func (e *entry) hasResource() bool {
	if !e.owner.side.live || !e.TakesOver() || e.isGone() {
		return true
	}
	main := e.main()
	return main != nil && main.manages() && (main.role == "server" || !main.missing())
}

func (e *entry) claim() any { return e.Claim() }

// claimInFolder keeps apart the entries of two environments.
func (e *entry) claimInFolder() any { return [2]any{e.Claim(), e.owner.folder()} }

// identity is that of the main resource, or nil if that is not known.
func (e *entry) identity() any {
	main := e.part("main")
	if main == nil || main.identity() == (managed.Identity{}) {
		return nil
	}
	return main.identity()
}

// takeFrom makes the entry go on with the resource of another, unless that cannot end well.
func (e *entry) takeFrom(old *entry) {
	renamed := old.main() != nil && e.main() != nil && e.sharesObject(old) && e.main().part == old.main().part
	switch {
	case old.identity() != nil && e.identity() != nil && old.identity() != e.identity():
		e.refusal = fmt.Sprintf("with these options it names another resource than %s has; keep the options that "+
			"cannot change, such as fifo", old.Label())
		return
	case !e.sharesObject(old) && old.isDeletedOnLeaving():
		e.refusal = fmt.Sprintf("THE MOVE WOULD DELETE THE DATA, since %s deletes its resource when it goes. First "+
			"merge %s there, and move it in a later change", old.Label(), old.main().howToKeep())
		return
	}
	e.before, old.after = old, e
	if renamed {
		return
	}
	e.isHandedOver = true
	for _, r := range match(old.parts, e.parts, (*resource).lastingName, (*resource).purpose) {
		if r.was != nil && r.now != nil {
			r.now.was, r.now.isNew, r.was.handedOver = r.was, false, true
		}
	}
}

// isDeletedOnLeaving reports whether the resource goes with an entry of the base.
func (e *entry) isDeletedOnLeaving() bool {
	return slices.ContainsFunc(e.parts, func(r *resource) bool {
		deletes := r.volumePolicy() == "Delete" || (r.role == "main" && r.deletes())
		return deletes && !e.owner.after.retains(r)
	})
}

// lastingName is the same for two parts that stand for one resource, or for one volume of a lab. It may be nil.
func (r *resource) lastingName() any {
	if r.role == "server" {
		return r.Namespace + "/" + r.GetName()
	}
	if identity := r.identity(); identity != (managed.Identity{}) {
		return identity
	}
	return nil
}

// purpose tells apart the parts of an entry whose names AWS chooses. It is nil for any other.
func (r *resource) purpose() any {
	if _, field := r.Name(); r.role == "server" || r.NamedByUser() || strings.HasPrefix(field, "spec.") {
		return nil
	}
	if endpoint := r.Argument("endpoint"); endpoint != nil {
		return r.Kind() + " to " + canonical(endpoint)
	}
	return r.Kind() + " as " + r.role
}
