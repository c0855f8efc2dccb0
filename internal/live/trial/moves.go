package trial

import (
	"slices"

	"k8s-lab.local/awslab/components/catalog/compose"
)

// When a change moves an entry to another Workload, a new part takes over the resource that the old part has made.

// resource tells the member's resource from all others, once the provider has seen it.
func (m member) resource() awsResource {
	return awsResource{m.service() + " " + m.Kind, m.Argument("region"), m.Status.AtProvider.ID}
}

// owns is false for an observer. An entry's own part is none, even while it may do nothing but read.
func (m member) owns() bool { return m.Policies().Manages() || m.Labels[compose.ResourceLabel] != "" }

// trace notes the resource that a member has made, or that it has inherited one which another member made.
func (t *Trial) trace(m member) member {
	switch {
	case m.Status.AtProvider.ID == "":
	case m.made():
		t.made[m.resource()] = true
	default:
		m.inherited = t.made[m.resource()] && m.owns()
	}
	return m
}

// handedOver reports whether a later member has inherited the resource, and so decides what becomes of it.
func (t *Trial) handedOver(m member) bool {
	return slices.ContainsFunc(t.members(), func(next member) bool {
		isLater := !m.inherited || m.CreationTimestamp.Before(&next.CreationTimestamp)
		return next.inherited && isLater && next.resource() == m.resource()
	})
}
