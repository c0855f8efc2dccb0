package provisioner

import (
	"slices"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
)

// Path is the IAM path of a stack's roles and policies.
func Path(cfg *config.Config) string { return "/awslab/" + cfg.NamePrefix + "/" }

// roles lets the provisioner change only the roles and policies that it has made. Others' may start
// with the prefix too, so a name proves nothing. Ours are under a path of their own, or else have the
// stack's prefix as a tag, which they get as they are made and which the provisioner cannot add to any other.
func roles(cfg *config.Config) []statement {
	a := cfg.AWS
	read := actions("iam", "GetRole GetRolePolicy ListRolePolicies ListAttachedRolePolicies")
	if a.PermissionsBoundaryARN == "" {
		// The credentials check reads the role itself.
		return []statement{{Effect: "Allow", Action: read, Resource: []string{a.ProvisionerARN()}}}
	}
	iam := "arn:" + awsapi.Partition(cfg.Region) + ":iam::" + string(a.AccountID) + ":"
	read = slices.Concat(read, actions("iam", "ListInstanceProfilesForRole GetPolicy GetPolicyVersion ListPolicyVersions"))
	bounded := actions("iam", `CreateRole DeleteRole UpdateRole UpdateRoleDescription UpdateAssumeRolePolicy
		PutRolePermissionsBoundary PutRolePolicy DeleteRolePolicy AttachRolePolicy DetachRolePolicy`)
	// AWS offers no test of the boundary for these.
	unbounded := actions("iam", `TagRole UntagRole CreatePolicy DeletePolicy CreatePolicyVersion DeletePolicyVersion
		TagPolicy UntagPolicy`)

	tagged := with(nil, "StringEquals", resourceTag, cfg.NamePrefix)
	readable := []string{a.ProvisionerARN()}
	var all []statement
	for _, ours := range []struct {
		name string
		// tagging is for the actions that can set a tag.
		only, tagging conditions
	}{
		{Path(cfg) + "*", nil, nil},
		{"/" + cfg.NamePrefix + "-*", tagged, with(tagged, equalsIfThere, requestedTag, cfg.NamePrefix)},
	} {
		role, policy := iam+"role"+ours.name, iam+"policy"+ours.name
		// AWS checks the read of a role that does not exist yet against its name, with no path and no tag.
		readable = append(readable, role, policy)
		all = append(all, statement{
			Effect: "Allow", Action: bounded, Resource: []string{role},
			Condition: with(ours.only, "StringEquals", "iam:PermissionsBoundary", a.PermissionsBoundaryARN),
		}, statement{
			Effect: "Allow", Action: unbounded, Resource: []string{role, policy}, Condition: ours.tagging,
		}, statement{
			Effect: "Allow", Action: []string{"iam:PassRole"}, Resource: []string{role},
			Condition: with(ours.only, "StringEquals", "iam:PassedToService",
				"lambda.amazonaws.com", "pods.eks.amazonaws.com", "apigateway.amazonaws.com"),
		})
	}
	reads := sparingNeighbours(statement{Effect: "Allow", Action: read, Resource: readable}, cfg.NamePrefix)
	return append(all, reads, statement{
		// The provider removes a tag that a manifest lacks. Without this one, it could never change the role again.
		Effect: "Deny", Action: []string{"iam:Untag*"}, Resource: []string{"*"},
		Condition: with(nil, "ForAnyValue:StringEquals", "aws:TagKeys", PrefixTag),
	}, statement{
		// Someone may have put these under the path, or given them the tag.
		Effect: "Deny", NotAction: []string{"iam:Get*", "iam:List*", "sts:*"},
		Resource: []string{a.PermissionsBoundaryARN, a.ProvisionerARN()},
	})
}
