package request

var stsRules = []rule{
	// A token or an assertion stands in for the signature of the last two.
	{operations: "GetCallerIdentity GetSessionToken AssumeRoleWithWebIdentity AssumeRoleWithSAML"},
	{on: arns("RoleArn"), operations: "AssumeRole", also: describeSession, keys: keys{
		"sts:ExternalId": "ExternalId", "sts:RoleSessionName": "RoleSessionName", "sts:SourceIdentity": "SourceIdentity",
		"sts:TransitiveTagKeys": "TransitiveTagKeys",
	}},
	{on: one(federatedUser), operations: "GetFederationToken", tagging: "TagSession"},
	{on: noResource, operations: "GetAccessKeyInfo DecodeAuthorizationMessage GetWebIdentityToken"},
}

func describeSession(in *reading) {
	if in.tagged {
		in.need("TagSession", in.fields.text("RoleArn"))
	}
	if in.fields.text("SourceIdentity") != "" {
		in.need("SetSourceIdentity", in.fields.text("RoleArn"))
	}
}

func federatedUser(in *reading) string {
	name := in.fields.text("Name")
	if name == "" {
		return unknown
	}
	return in.arnIn("sts", "", in.account, "federated-user/"+name)
}
