package permit

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

// Limit is what the boundary that `awslab iam boundary` prints leaves of a role's grants.
type Limit struct {
	cfg *config.Config
	// boundary has no condition on what it allows, since a request may meet any.
	boundary iam.Policy
}

// NewLimit fails for a stack for which awslab can write no boundary.
func NewLimit(cfg *config.Config) (Limit, error) {
	text, err := provisioner.Boundary(cfg)
	if err != nil {
		return Limit{}, err
	}
	boundary, err := iam.Parse(text)
	for i, s := range boundary.Statement {
		if s.Effect == "Allow" {
			boundary.Statement[i].Condition = nil
		}
	}
	return Limit{cfg, boundary}, err
}

// Cancels reports whether the boundary denies every request that a grant allows. Its action and resource may have
// wildcards, and an empty resource is one that is not known.
func (l Limit) Cancels(action, resource string) bool {
	actions, resources := []string{action}, []string{resource}
	for _, s := range l.boundary.Statement {
		for _, allowed := range s.Action {
			actions = append(actions, narrowed(strings.ToLower(action), strings.ToLower(allowed)))
		}
		for _, allowed := range s.Resource {
			resources = append(resources, narrowedARN(resource, allowed))
		}
	}
	resources = iam.Unique(resources)
	for _, action := range iam.Unique(actions) {
		if slices.ContainsFunc(resources, func(resource string) bool { return l.allows(action, resource) }) {
			return false
		}
	}
	return true
}

func (l Limit) allows(action, resource string) bool {
	region := l.cfg.Region
	arn, _ := awsapi.ParseARN(resource)
	if awsapi.CheckRegion(arn.Region) == nil {
		region = arn.Region
	}
	request := iam.Request{
		Principal: iam.Principal{ARN: l.cfg.AWS.ProvisionerARN()}, Action: action, Resource: resource,
		Context: iam.Context{"aws:RequestedRegion": {region}},
	}
	return decideAlone(request, l.boundary) == iam.Allowed
}

// narrowed returns the boundary's pattern if a granted one may include that, and otherwise the granted one.
func narrowed(granted, allowed string) string {
	wildcard := strings.IndexAny(granted, "*?")
	if wildcard >= 0 && strings.HasPrefix(allowed, granted[:wildcard]) {
		return allowed
	}
	return granted
}

// narrowedARN narrows each part of an ARN by itself. One that lacks parts, such as "*", may stand for any resource.
func narrowedARN(granted, allowed string) string {
	const parts = 6
	grantedParts, allowedParts := strings.SplitN(granted, ":", parts), strings.SplitN(allowed, ":", parts)
	if len(grantedParts) < parts {
		return ""
	}
	for i, part := range allowedParts {
		grantedParts[i] = narrowed(grantedParts[i], part)
	}
	return strings.Join(grantedParts, ":")
}
