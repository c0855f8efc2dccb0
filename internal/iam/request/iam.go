package request

import "strings"

var (
	role = named("role/", "RoleName")
	user = named("user/", "UserName")
	// A request has a boundary only if it sets one. For the other calls, AWS takes that of the role or user.
	iamKeys = keys{"iam:PermissionsBoundary": "PermissionsBoundary", "iam:PolicyARN": "PolicyArn"}
)

var iamRules = []rule{
	{on: underPath("role", "RoleName"), keys: iamKeys, operations: "CreateRole", tagging: "TagRole"},
	{on: role, keys: iamKeys, operations: `GetRole DeleteRole UpdateRole UpdateRoleDescription UpdateAssumeRolePolicy
		PutRolePermissionsBoundary DeleteRolePermissionsBoundary GetRolePolicy PutRolePolicy DeleteRolePolicy
		ListRolePolicies AttachRolePolicy DetachRolePolicy ListAttachedRolePolicies ListInstanceProfilesForRole
		ListRoleTags TagRole UntagRole DeleteServiceLinkedRole`},
	// AWS chooses the role's name.
	{on: role, keys: keys{"iam:AWSServiceName": "AWSServiceName"}, operations: "CreateServiceLinkedRole"},

	{on: underPath("policy", "PolicyName"), operations: "CreatePolicy", tagging: "TagPolicy"},
	{on: arns("PolicyArn"), operations: `GetPolicy DeletePolicy CreatePolicyVersion GetPolicyVersion DeletePolicyVersion
		ListPolicyVersions SetDefaultPolicyVersion ListEntitiesForPolicy ListPolicyTags TagPolicy UntagPolicy`},

	{on: underPath("user", "UserName"), keys: iamKeys, operations: "CreateUser", tagging: "TagUser"},
	{on: user, keys: iamKeys, operations: `GetUser DeleteUser UpdateUser PutUserPermissionsBoundary
		DeleteUserPermissionsBoundary GetUserPolicy PutUserPolicy DeleteUserPolicy ListUserPolicies AttachUserPolicy
		DetachUserPolicy ListAttachedUserPolicies ListGroupsForUser ListUserTags TagUser UntagUser CreateAccessKey
		UpdateAccessKey DeleteAccessKey ListAccessKeys CreateLoginProfile GetLoginProfile UpdateLoginProfile
		DeleteLoginProfile`},

	{on: underPath("group", "GroupName"), operations: "CreateGroup"},
	{on: named("group/", "GroupName"), keys: iamKeys, operations: `GetGroup DeleteGroup UpdateGroup AddUserToGroup
		RemoveUserFromGroup GetGroupPolicy PutGroupPolicy DeleteGroupPolicy ListGroupPolicies AttachGroupPolicy
		DetachGroupPolicy ListAttachedGroupPolicies`},

	{on: underPath("instance-profile", "InstanceProfileName"), operations: "CreateInstanceProfile",
		tagging: "TagInstanceProfile"},
	{on: named("instance-profile/", "InstanceProfileName"), operations: `GetInstanceProfile DeleteInstanceProfile
		RemoveRoleFromInstanceProfile ListInstanceProfileTags TagInstanceProfile UntagInstanceProfile`},
	{on: named("instance-profile/", "InstanceProfileName"), operations: "AddRoleToInstanceProfile",
		also: func(in *reading) { in.passRoles("ec2", role(in)...) }},

	{on: one(newIdentityProvider), operations: "CreateOpenIDConnectProvider", tagging: "TagOpenIDConnectProvider"},
	{on: arns("OpenIDConnectProviderArn"), operations: `GetOpenIDConnectProvider DeleteOpenIDConnectProvider
		AddClientIDToOpenIDConnectProvider RemoveClientIDFromOpenIDConnectProvider UpdateOpenIDConnectProviderThumbprint
		ListOpenIDConnectProviderTags TagOpenIDConnectProvider UntagOpenIDConnectProvider`},

	{on: fixed("role/"), operations: "ListRoles"},
	{on: noResource, operations: "ListAccountAliases GetAccountSummary GetAccountAuthorizationDetails"},
}

// underPath finds what a request makes under its Path, which starts and ends with a slash.
func underPath(kind, field string) locator {
	return func(in *reading) []string {
		path := in.fields.text("Path")
		if path == "" {
			path = "/"
		}
		return named(kind+path, field)(in)
	}
}

func newIdentityProvider(in *reading) string {
	return in.arnOf("oidc-provider/", strings.TrimPrefix(in.fields.text("Url"), "https://"))
}
