package permit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/provisioner"
)

// Fix is an edit of a resource that may bring it within the provisioner's reach.
type Fix int

// The fixes. Where either of two would do, the later is advised.
const (
	FixTag Fix = iota
	FixName
	FixPath
	FixBoundary
	FixRegion
)

var allFixes = []Fix{FixTag, FixName, FixPath, FixBoundary, FixRegion}

// Fixes tries each edit on the attempts for one resource. It returns those edits that it takes, and the attempts
// that stay denied whatever is edited. Both are empty if the policy allows everything.
func (j Judge) Fixes(attempts ...Attempt) (needed []Fix, hopeless []Attempt) {
	if j.Allows(attempts...) {
		return nil, nil
	}
	var mendable []Attempt
	for _, a := range attempts {
		if j.Allows(j.edited(a, allFixes)) {
			mendable = append(mendable, a)
		} else if !j.Allows(a) {
			hopeless = append(hopeless, a)
		}
	}
	needed = allFixes
	for _, fix := range allFixes {
		fewer := slices.DeleteFunc(slices.Clone(needed), func(f Fix) bool { return f == fix })
		stillDenied := slices.ContainsFunc(mendable, func(a Attempt) bool { return !j.Allows(j.edited(a, fewer)) })
		if !stillDenied {
			needed = fewer
		}
	}
	return needed, hopeless
}

// Advice puts a fix into words. What names the resource, as in "the Bucket".
func (j Judge) Advice(fix Fix, what string) string {
	switch fix {
	case FixTag:
		return fmt.Sprintf("give %s the tag %s: %s", what, provisioner.PrefixTag, j.cfg.NamePrefix)
	case FixName:
		return fmt.Sprintf("give %s a name in AWS that starts with %q", what, j.cfg.NamePrefix+"-")
	case FixPath:
		return fmt.Sprintf("give %s the path %s", what, provisioner.Path(j.cfg))
	case FixBoundary:
		return fmt.Sprintf("give %s the permissionsBoundary %s", what, j.Boundary())
	default:
		return fmt.Sprintf("use a region of awslab:aws.allowedRegions (%s)", strings.Join(j.cfg.AWS.AllowedRegions, ", "))
	}
}

// edited is the attempt that the provider would make after some fixes.
func (j Judge) edited(a Attempt, fixes []Fix) Attempt {
	context := iam.Context{}
	maps.Copy(context, a.Context)
	a.Context = context
	for _, fix := range fixes {
		switch fix {
		case FixTag:
			a.Tags = j.withOwnTag(a.Tags)
			delete(context, "aws:RequestTag/"+provisioner.PrefixTag)
		case FixName:
			a.Resource = j.renamed(a.Resource)
			if functions := context[awsapi.FunctionKey]; len(functions) > 0 {
				context[awsapi.FunctionKey] = []string{j.renamed(functions[0])}
			}
		case FixPath:
			a.Resource = j.moved(a)
		case FixBoundary:
			a.Boundary = j.Boundary()
		case FixRegion:
			a.Region = j.cfg.Region
			delete(context, "aws:RequestedRegion")
		}
	}
	return a
}

func (j Judge) withOwnTag(tags map[string]string) map[string]string {
	more := map[string]string{}
	maps.Copy(more, tags)
	maps.Copy(more, j.OwnTags())
	return more
}

func (j Judge) renamed(resource string) string {
	arn, ok := awsapi.ParseARN(resource)
	if !ok || strings.HasPrefix(arn.Name, j.cfg.NamePrefix+"-") {
		return resource
	}
	arn.Name = j.cfg.NamePrefix + "-" + arn.Name
	return arn.String()
}

func (j Judge) moved(a Attempt) string {
	arn, ok := awsapi.ParseARN(a.Resource)
	// AWS cannot know the path of a role that it does not have, and checks the provider's first look without one.
	if !ok || arn.Service != "iam" || a.Action == awsapi.LookForRole {
		return a.Resource
	}
	arn.Path = provisioner.Path(j.cfg)
	return arn.String()
}
