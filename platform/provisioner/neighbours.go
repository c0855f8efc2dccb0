package provisioner

import (
	"slices"
	"strings"
)

// The pattern prod-* also matches the names of a stack with the prefix prod-eu, and a Workload "eu" of
// prod has names just like those. So the catalog tags what it makes with its stack's prefix.
const (
	// PrefixTag has the prefix of the stack that a resource belongs to.
	PrefixTag     = "awslab-prefix"
	resourceTag   = "aws:ResourceTag/" + PrefixTag
	requestedTag  = "aws:RequestTag/" + PrefixTag
	equalsIfThere = "StringEqualsIfExists"
)

// sparingNeighbours keeps a statement that goes by the prefix away from what is tagged with another.
// What has no tag stays in reach, because that includes all that does not exist yet.
func sparingNeighbours(s statement, prefix string) statement {
	if slices.ContainsFunc(s.Resource, func(arn string) bool { return strings.Contains(arn, prefix+"-*") }) {
		s.Condition = with(s.Condition, equalsIfThere, resourceTag, prefix)
	}
	return s
}
