package testutil

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
)

// Policy is a short way to put requests to one policy with iam.Decide.
type Policy struct {
	iam.Policy
	service string
}

// ParsePolicy reads a policy, and fails the test if AWS would refuse it.
func ParsePolicy(t testing.TB, document string) Policy {
	t.Helper()
	policy, err := iam.Parse(document)
	if err == nil {
		err = iam.Check(document, awsapi.AnyPolicy)
	}
	if err != nil {
		t.Fatalf("%q is not a policy: %v", document, err)
	}
	return Policy{Policy: policy}
}

// For takes the policy as a resource's, and an AWS service as the caller.
func (p Policy) For(service string) Policy { return Policy{p.Policy, service} }

// Allows judges one request. Without For, the caller is a role in the resource's account that has the policy.
func (p Policy) Allows(action, resource string, context map[string]string) bool {
	request := iam.Request{Action: action, Resource: resource, Context: iam.Context{}}
	for key, value := range context {
		request.Context[key] = []string{value}
	}
	if p.service != "" {
		request.Principal.Service = p.service
		return iam.Decide(request, iam.Policies{Resource: &p.Policy}) == iam.Allowed
	}
	// A resource that is no ARN has no account.
	parts, _ := arn.Parse(resource)
	request.Principal.ARN = "arn:aws:iam::" + parts.AccountID + ":role/caller"
	return iam.Decide(request, iam.Policies{Identity: []iam.Policy{p.Policy}}) == iam.Allowed
}
