package audit

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/permit"
)

var createsInEC2 = regexp.MustCompile(`^ec2:(Create|Run|Allocate|Authorize)`)

// checksOf adds what the gateway does not read in EC2's calls: making a resource with tags takes a second action.
func checksOf(call trace.Call, by *resource) []trace.Check {
	if by != nil && len(by.tags()) > 0 && createsInEC2.MatchString(call.Checks[0].Action) {
		return append(slices.Clone(call.Checks), trace.Check{Action: "ec2:CreateTags"})
	}
	return call.Checks
}

// attempt adds to a check what AWS would know of its resource. By is the resource that the call was made for, or nil.
//
// Every role is taken to have the stack's boundary. A lab has none that a manifest could name.
func (a *auditor) attempt(call trace.Call, check trace.Check, by *resource) permit.Attempt {
	attempt := permit.Attempt{
		Action: check.Action, Resource: check.Resource, Region: cmp.Or(call.Region, a.region),
		Boundary: a.judge.Boundary(), Context: iam.Context{},
	}
	maps.Copy(attempt.Context, check.Context)
	if by != nil && by.kind == "lambda/EventSourceMapping" && attempt.Context[awsapi.FunctionKey] == nil {
		function, _ := awsapi.ARNOf("lambda/Function", by.Argument("functionName"), call.Region, awsapi.LabAccountID)
		attempt.Context[awsapi.FunctionKey] = []string{function.String()}
	}
	arn, named := namedBy(check)
	if !named {
		if by != nil {
			attempt.Tags = by.tags()
		}
		return attempt
	}
	known := a.standingFor(arn)
	switch {
	case check.Action == awsapi.LookForRole && call.Error == "NoSuchEntity":
		// AWS knows only the name of a role that it does not have.
		arn.Path = "/"
	case arn.Service == "kms" && arn.Type == "alias" && !strings.HasSuffix(check.Action, "Alias"):
		// AWS checks the key that the alias leads to.
		arn.Type, arn.Name = "key", anything
	case known == nil:
		// Nothing tells what tags it would have on AWS.
		attempt.Tags = a.judge.OwnTags()
	default:
		attempt.Tags = known.tags()
		// A request may leave out a role's path, or the end of a secret's ARN.
		if arn.Service == "iam" || arn.Service == "secretsmanager" {
			arn.Path, arn.Name = cmp.Or(known.arn.Path, arn.Path), cmp.Or(known.arn.Name, arn.Name)
		}
	}
	attempt.Resource = arn.String()
	return attempt
}

// standingFor returns the object that stands for a resource, or nil.
func (a *auditor) standingFor(arn awsapi.ARN) *resource {
	for _, r := range slices.Concat(a.tested, a.others) {
		if r.is(arn) {
			return r
		}
	}
	return nil
}

// tolerated has the actions whose denial the provider only logs, by kind. It then leaves some of the status empty.
// A call that has a fallback is not among them: the lab lets the first call pass, so the fallback is never seen.
var tolerated = map[string][]string{
	"ec2/VPC": {"ec2:DescribeNetworkAcls", "ec2:DescribeRouteTables", "ec2:DescribeSecurityGroups"},
}
