package plan

import (
	"regexp"
	"slices"

	"k8s-lab.local/awslab/internal/check/input"
)

// neverComposite matches the API groups of Kubernetes, Crossplane and the provider.
var neverComposite = regexp.MustCompile(`^[^.]*$|(^|\.)(k8s\.io|crossplane\.io|aws(\.m)?\.upbound\.io)$`)

// noteOther keeps a document that was not rendered, if it may be a composite whose XRD is elsewhere.
func (s *Side) noteOther(d input.Document) {
	if id := idOf(d.Unstructured); !neverComposite.MatchString(id.Group) {
		s.others[id] = canonical(d.Object["spec"])
	}
}

// hasOther reports whether the side has an object that it could not render, and whose scope it does not know.
func (s *Side) hasOther(id objectID) bool {
	if id.namespace == "" {
		id.namespace = "default"
	}
	return s.others[id] != ""
}

// warnOfOthers names the kinds of the objects that differ and could not be rendered.
func (p *Plan) warnOfOthers(base, head *Side) {
	var kinds []string
	for _, side := range []*Side{base, head} {
		for id := range side.others {
			if base.others[id] != head.others[id] {
				kinds = append(kinds, id.GroupKind.String())
			}
		}
	}
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		p.warn("objects of kind %s are not planned; if they are composites, add their XRD and Composition to the paths", kind)
	}
}
