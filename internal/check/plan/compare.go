package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"k8s-lab.local/awslab/internal/managed"
)

// pair is an object or resource on both sides. One of them is nil if that side lacks it.
type pair[T any] struct{ was, now *T }

// match pairs the items that have the same key, unless that is zero. It tries each key in turn on those that are left.
func match[T any, K comparable](before, after []*T, keys ...func(*T) K) (pairs []pair[T]) {
	var none K
	for _, key := range keys {
		waiting, taken := map[K][]*T{}, map[*T]bool{}
		for _, was := range before {
			k := key(was)
			waiting[k] = append(waiting[k], was)
		}
		after = slices.DeleteFunc(slices.Clone(after), func(now *T) bool {
			k := key(now)
			if k == none || len(waiting[k]) == 0 {
				return false
			}
			pairs, taken[waiting[k][0]] = append(pairs, pair[T]{waiting[k][0], now}), true
			waiting[k] = waiting[k][1:]
			return true
		})
		before = slices.DeleteFunc(slices.Clone(before), func(was *T) bool { return taken[was] })
	}
	for _, was := range before {
		pairs = append(pairs, pair[T]{was: was})
	}
	for _, now := range after {
		pairs = append(pairs, pair[T]{now: now})
	}
	return pairs
}

// pairObjects pairs objects by what a cluster knows them by. Of several with one name, as in the
// folders of two environments, it first pairs those in files and folders of one name.
func pairObjects(base, head *Side) []pair[object] {
	folder := func(o *object) string { return fmt.Sprint(o.objectID, " in ", o.folder()) }
	filler := func(o *object) string {
		if o.filler == "" {
			return ""
		}
		return fmt.Sprint(o.objectID, " for ", o.filler)
	}
	return match(base.objects, head.objects, filler,
		func(o *object) string { return folder(o) + "/" + filepath.Base(o.file) }, folder,
		func(o *object) string { return fmt.Sprint(o.objectID) })
}

func (o *object) folder() string { return filepath.Base(filepath.Dir(cmp.Or(o.set, o.file))) }

// step is what is left to judge of one object, once every resource knows what it was.
type step struct {
	pair[object]
	resources []pair[resource]
	refusals  []refusal
}

// Compare returns what happens in AWS when head is applied to a cluster that has base.
func Compare(base, head *Side) *Plan {
	p := &Plan{Changes: []*Change{}}
	var steps []step
	for _, objects := range pairObjects(base, head) {
		p.checkKnown(objects)
		steps = append(steps, p.prepare(objects))
	}
	followEntries(steps, base)
	var removed, added []*resource
	for _, s := range steps {
		for _, r := range s.resources {
			if r.now == nil && s.refusals == nil && !r.was.handedOver {
				removed = append(removed, r.was)
			} else if r.was == nil && s.refusals == nil && r.now.was == nil {
				added = append(added, r.now)
			}
		}
	}
	moves := match(removed, added, (*resource).identity)
	for _, move := range moves {
		if move.now != nil && move.was != nil {
			move.now.was, move.now.isNew = move.was, false
		}
	}
	// That index has names in AWS, which a move may have changed.
	head.named = nil
	for _, s := range steps {
		p.carryOut(s)
	}
	p.showEntries(steps)
	p.noteMoves()
	p.warnOfOthers(base, head)
	p.redact()
	p.sort()
	return p
}

// prepare pairs an object's resources.
func (p *Plan) prepare(objects pair[object]) step {
	s := step{pair: objects}
	var before, after []*resource
	if s.now != nil {
		after = s.now.resources
	}
	if s.was != nil {
		before, s.was.after = s.was.resources, s.now
	}
	// A cluster may not have taken an invalid version, so no edit of it is refused.
	if s.was != nil && !s.was.invalid {
		s.refusals = refusalsOf(objects)
	}
	byPart := func(r *resource) string { return r.part + " " + r.GroupVersionKind().GroupKind().String() }
	for _, r := range match(before, after, byPart) {
		switch {
		case r.now == nil:
		case r.was == nil:
			r.now.isNew = r.now.isCreated() && (s.was == nil || !s.was.opaque)
		case s.was.invalid:
		case s.refusals == nil && r.now.leaves(r.was):
			r.now.isNew = r.now.isCreated()
		default:
			r.now.was, r.now.isNew = r.was, r.was.missing() && !r.now.isTakenOver()
		}
		s.resources = append(s.resources, r)
	}
	return s
}

// isCreated reports whether a new object makes its resource.
func (r *resource) isCreated() bool { return r.Policies().May(managed.Create) && !r.isTakenOver() }

// isTakenOver is true for the resource that an entry's existing or movedFrom names, and for its settings.
func (r *resource) isTakenOver() bool {
	return r.entry != nil && r.entry.TakesOver() && (r.isMain() || r.isSetting())
}

// leaves reports whether the object now stands for another resource than it did.
func (r *resource) leaves(was *resource) bool {
	old, now := was.externalName(), r.annotated()
	if now == "" && was.wroteExternalName() {
		now = r.externalName()
	} else if now == "" {
		return false
	}
	// In a cluster, the provider may have replaced a name with the ID that AWS gave it.
	return old != "" && now != old && now != was.awsName()
}

func (p *Plan) carryOut(s step) {
	start := len(p.Changes)
	for _, r := range s.resources {
		switch {
		case r.now == nil:
			p.remove(r.was, s.now)
		case s.was != nil && s.was.invalid:
			p.repair(r.was, r.now)
		case r.was == nil && r.now.was != nil && r.now.was.handedOver:
			p.update(r.now.was, r.now)
		case r.was == nil:
			p.create(r.now, nil)
		case r.now.was != r.was:
			p.switchName(r.was, r.now)
		default:
			p.update(r.was, r.now)
		}
	}
	p.compareServers(s.pair)
	if s.refusals != nil {
		p.refuse(s, start)
	}
}
