package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/render"
)

// Unknown is the error of a plan whose old side cannot be known. It is nil if there is no reason.
func Unknown(reasons []string) error {
	if len(reasons) == 0 {
		return nil
	}
	return fmt.Errorf("what this change deletes cannot be known:\n  %s\n"+
		"without --base, the plan takes the old side from the running stack", strings.Join(reasons, "\n  "))
}

func (p *Plan) doNotKnow(format string, args ...any) {
	p.Unknown = append(p.Unknown, fmt.Sprintf(format, args...))
}

// checkKnown notes why the base may not say what an object has in AWS.
func (p *Plan) checkKnown(o pair[object]) {
	switch {
	case o.was == nil:
	case o.was.opaque && !o.now.keepsEntriesOf(o.was):
		p.doNotKnow("%s (%s) cannot be rendered in the base, where it or its Composition has a fault", o.was.label, o.was.file)
	case o.now != nil:
		for _, now := range o.now.composites {
			i := slices.IndexFunc(o.was.composites, func(was render.Composite) bool { return was.Path == now.Path })
			if i >= 0 {
				p.checkRevision(o.now.label, o.was.composites[i], now)
			}
		}
	}
}

// keepsEntriesOf reports whether a catalog object drops no entry, so that no resource of one goes.
func (o *object) keepsEntriesOf(was *object) bool {
	if o == nil || !o.ofCatalog() {
		return false
	}
	if was.writtenEntries() == nil && was.spec()["resources"] != nil {
		return false
	}
	isDropped := func(name string) bool { return o.writtenEntries()[name] == nil }
	return !slices.ContainsFunc(sortedKeys(was.writtenEntries()), isDropped)
}
