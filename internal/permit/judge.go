// Package permit says what the provisioner's policy and the permissions boundary allow, and which edit of a resource
// would end a denial. It asks the evaluator about the very documents that `awslab iam` prints.
package permit

import (
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

// Attempt is one action of the provisioner's, with all that its policy may look at.
type Attempt struct {
	Action string
	// Resource is as in an iam.Request.
	Resource string
	Region   string
	// Tags are the resource's, and Boundary is its permissions boundary, if it is a role.
	Tags     map[string]string
	Boundary string
	// Context has the condition keys that the request itself gives.
	Context iam.Context
}

// Judge decides by the policy that `awslab iam policy` prints.
type Judge struct {
	cfg    *config.Config
	policy iam.Policy
}

// NewJudge takes a stack on real AWS. For a lab, it takes the stack that is like it: that has the lab's prefix,
// services, engines and account, and may use any region and any EKS cluster.
func NewJudge(cfg *config.Config) Judge {
	if cfg.Lab() {
		cfg = onAWS(cfg)
	}
	// The text is awslab's own.
	policy, _ := iam.Parse(provisioner.Policies(cfg).Policy)
	return Judge{cfg, policy}
}

func onAWS(lab *config.Config) *config.Config {
	account := "arn:" + awsapi.Partition(lab.Region) + ":iam::" + awsapi.LabAccountID + ":"
	like := *lab
	like.LocalStack = nil
	like.AWS = &config.AWS{
		AccountID: awsapi.LabAccountID, Identity: config.IdentityIRSA, ClusterName: "*", AllowedRegions: awsapi.Regions(),
		RoleARN: account + "role/awslab/provisioner", PermissionsBoundaryARN: account + "policy/awslab/boundary",
	}
	return &like
}

// Boundary is the ARN of the stack's permissions boundary.
func (j Judge) Boundary() string { return j.cfg.AWS.PermissionsBoundaryARN }

// OwnTags mark a resource as the stack's.
func (j Judge) OwnTags() map[string]string {
	return map[string]string{provisioner.PrefixTag: j.cfg.NamePrefix}
}

// Decide judges an attempt by the provisioner's policy alone.
func (j Judge) Decide(a Attempt) iam.Decision {
	context := iam.Context{"aws:RequestedRegion": {a.Region}}
	if strings.HasPrefix(a.Action, "s3:") {
		// A bucket's ARN has no account. IAM sees its tags only if attribute-based access control is on.
		context["s3:ResourceAccount"] = []string{string(j.cfg.AWS.AccountID)}
		a.Tags = nil
	}
	maps.Copy(context, a.Context)
	for key, value := range a.Tags {
		context["aws:ResourceTag/"+key] = []string{value}
	}
	if a.Boundary != "" {
		context["iam:PermissionsBoundary"] = []string{a.Boundary}
	}
	principal := iam.Principal{ARN: j.cfg.AWS.ProvisionerARN()}
	request := iam.Request{Principal: principal, Action: a.Action, Resource: a.Resource, Context: context}
	return decideAlone(request, j.policy)
}

// Allows reports whether the policy allows every one of some attempts.
func (j Judge) Allows(attempts ...Attempt) bool {
	return !slices.ContainsFunc(attempts, func(a Attempt) bool { return j.Decide(a) != iam.Allowed })
}

// Scope lists the patterns of the resources on which the policy allows an action, be it under a condition.
func (j Judge) Scope(action string) (patterns []string) {
	covers := func(pattern string) bool { return iam.Match(strings.ToLower(pattern), strings.ToLower(action)) }
	for _, s := range j.policy.Statement {
		if s.Effect == "Allow" && slices.ContainsFunc(s.Action, covers) {
			patterns = append(patterns, s.Resource...)
		}
	}
	// A statement may be for several services.
	service, _, _ := strings.Cut(action, ":")
	return slices.DeleteFunc(iam.Unique(patterns), func(pattern string) bool {
		arn, ok := awsapi.ParseARN(pattern)
		return ok && !iam.Match(arn.Service, service)
	})
}

// agrees stands for the policy of a resource in another account, which is not for the stack to judge.
var agrees = iam.Policy{Statement: []iam.Statement{
	{Effect: "Allow", Principal: iam.Principals{"AWS": {"*"}}, Action: []string{"*"}, Resource: []string{"*"}},
}}

func decideAlone(request iam.Request, policy iam.Policy) iam.Decision {
	policies := iam.Policies{Identity: []iam.Policy{policy}}
	decision := iam.Decide(request, policies)
	if decision != iam.NoResourceAllows {
		return decision
	}
	policies.Resource = &agrees
	return iam.Decide(request, policies)
}
