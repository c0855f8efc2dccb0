package audit

import (
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
)

// A call does not say for which object the provider made it. This file works that out from the resource that it names.

// cause is what a call was made for.
type cause struct {
	// tested has the resources that it may have been made for.
	tested []*resource
	// ours is true if it was for the test, even if it is not known for which resource.
	ours bool
	// unsure is true if it may as well have been for the test as for something else in the lab.
	unsure bool
}

var readOnly = regexp.MustCompile(`^(GET|Get|List|Describe|Head)`)

// namedBy returns the ARN in a check, unless that stands for many resources.
func namedBy(check trace.Check) (awsapi.ARN, bool) {
	arn, ok := awsapi.ParseARN(check.Resource)
	return arn, ok && arn.Name != "" && !strings.Contains(arn.Name, "*")
}

// causeOf goes by the call's first check, which is on the resource that the call is about.
func (a *auditor) causeOf(call trace.Call) cause {
	inService := func(r *resource) bool { return r.service == call.Service }
	arn, named := namedBy(call.Checks[0])
	if !named {
		tested := where(a.tested, inService)
		shared := slices.ContainsFunc(a.others, inService)
		switch {
		case tested != nil:
			return cause{tested: tested, ours: true, unsure: shared}
		case shared:
			return cause{}
		}
		return cause{ours: a.others == nil, unsure: a.others != nil}
	}
	is := func(r *resource) bool { return r.is(arn) }
	names := func(r *resource) bool { return r.names(arn) }
	// The calls for a resource's settings name it too.
	isOrSets := func(r *resource) bool { return is(r) || (inService(r) && names(r)) }
	isPoll := readOnly.MatchString(call.Operation)
	switch {
	case isPoll && slices.ContainsFunc(a.others, is) && !slices.ContainsFunc(a.tested, is):
		return cause{}
	case slices.ContainsFunc(a.tested, isOrSets):
		return cause{tested: where(a.tested, isOrSets), ours: true}
	case slices.ContainsFunc(a.others, isOrSets):
		return cause{}
	case slices.ContainsFunc(a.tested, names):
		return cause{tested: where(a.tested, names), ours: true}
	}
	return cause{ours: a.others == nil, unsure: a.others != nil && slices.ContainsFunc(a.tested, inService)}
}

// likeliest keeps the resources whose kind has the longest name in an operation's, as BucketPolicy has in
// PutBucketPolicy. If no kind is in it, it keeps all.
func likeliest(all []*resource, operation string) []*resource {
	fit := func(r *resource) int {
		if strings.Contains(strings.ToLower(operation), strings.ToLower(r.Kind)) {
			return len(r.Kind)
		}
		return 0
	}
	best := 0
	for _, r := range all {
		best = max(best, fit(r))
	}
	return where(all, func(r *resource) bool { return fit(r) == best })
}
