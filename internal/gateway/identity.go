package gateway

import (
	"errors"
	"slices"

	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/iam"
)

// identity is a role or user. One that does not exist has no ARN.
type identity struct {
	arn, id  string
	tags     map[string]string
	policies []iam.Policy
	boundary *iam.Policy
	// testsTags is true if the policies or the boundary look at a resource's tags.
	testsTags bool
}

// RolePolicies reads the policies of a role from the emulator at an endpoint.
func RolePolicies(endpoint, region, role string) ([]iam.Policy, error) {
	id, err := (&view{endpoint: endpoint}).identity(region, "Role", role)
	return id.policies, err
}

// identity reads a "Role" or "User".
func (v *view) identity(region, sort, name string) (identity, error) {
	return once(v, sort+" "+name, func() (identity, error) {
		found, err := v.ask(region, "iam", "Get"+sort, sort+"Name", name)
		if errors.As(err, new(calls.Refusal)) || (err == nil && found == nil) {
			return identity{}, nil
		}
		if err != nil {
			return identity{}, err
		}
		id := identity{
			arn: found.text(sort + ".Arn"), id: found.text(sort + "." + sort + "Id"), tags: found.tags(sort + ".Tags.member"),
		}
		id.policies, err = v.policiesOf(region, sort, name)
		if err != nil {
			return identity{}, err
		}
		id.testsTags = testsResourceTags(id.policies)
		boundary := found.text(sort + ".PermissionsBoundary.PermissionsBoundaryArn")
		if boundary == "" {
			return id, nil
		}
		policies, err := v.managedPolicy(region, boundary)
		// A boundary that does not exist allows nothing.
		id.boundary = &append(policies, iam.Policy{})[0]
		id.testsTags = id.testsTags || testsResourceTags(policies)
		return id, err
	})
}

// policiesOf reads the inline and attached policies of a role, user or group, and those of a user's groups.
func (v *view) policiesOf(region, sort, name string) (all []iam.Policy, _ error) {
	for _, source := range []struct {
		list, path string
		read       func(item string) ([]iam.Policy, error)
	}{
		{"List" + sort + "Policies", "PolicyNames.member", func(policy string) ([]iam.Policy, error) {
			return v.inlinePolicy(region, sort, name, policy)
		}},
		{"ListAttached" + sort + "Policies", "AttachedPolicies.member.PolicyArn", func(arn string) ([]iam.Policy, error) {
			return v.managedPolicy(region, arn)
		}},
		{"ListGroupsForUser", "Groups.member.GroupName", func(group string) ([]iam.Policy, error) {
			return v.policiesOf(region, "Group", group)
		}},
	} {
		if source.list == "ListGroupsForUser" && sort != "User" {
			continue
		}
		list, err := v.ask(region, "iam", source.list, sort+"Name", name)
		if err != nil {
			return nil, err
		}
		for _, item := range list.texts(source.path) {
			policies, err := source.read(item)
			if err != nil {
				return nil, err
			}
			all = slices.Concat(all, policies)
		}
	}
	return all, nil
}

func (v *view) inlinePolicy(region, sort, owner, name string) ([]iam.Policy, error) {
	found, err := v.ask(region, "iam", "Get"+sort+"Policy", sort+"Name", owner, "PolicyName", name)
	if err != nil {
		return nil, err
	}
	return found.policies("PolicyDocument")
}

func (v *view) managedPolicy(region, arn string) ([]iam.Policy, error) {
	return once(v, "policy "+arn, func() ([]iam.Policy, error) {
		policy, err := v.ask(region, "iam", "GetPolicy", "PolicyArn", arn)
		if policy == nil {
			return nil, err
		}
		version := policy.text("Policy.DefaultVersionId")
		found, err := v.ask(region, "iam", "GetPolicyVersion", "PolicyArn", arn, "VersionId", version)
		if err != nil {
			return nil, err
		}
		return found.policies("PolicyVersion.Document")
	})
}
