package request

import "strings"

var ssmRules = []rule{
	{on: parameters("Name"), operations: "GetParameter", also: referencedSecrets("Name")},
	{on: parameters("Names"), operations: "GetParameters", also: referencedSecrets("Names")},
	{on: parameters("Path"), operations: "GetParametersByPath", keys: keys{"ssm:Recursive": "Recursive"}},
	{on: parameters("Name"), operations: "PutParameter", keys: keys{"ssm:Overwrite": "Overwrite"},
		tagging: "AddTagsToResource"},
	{on: parameters("Name"), operations: `DeleteParameter GetParameterHistory LabelParameterVersion
		UnlabelParameterVersion`},
	{on: parameters("Names"), operations: "DeleteParameters"},
	{on: taggedParameter, operations: "ListTagsForResource AddTagsToResource RemoveTagsFromResource"},
	{on: arns("ResourceArn"), operations: "GetResourcePolicies PutResourcePolicy DeleteResourcePolicy"},
	{on: fixed("*"), operations: "DescribeParameters"},
}

func parameters(path string) locator {
	return func(in *reading) (all []string) {
		for _, name := range in.fields.texts(path) {
			all = append(all, in.parameterARN(name))
		}
		return all
	}
}

// parameterARN leaves out the version or label that may follow a name or an ARN.
func (in *reading) parameterARN(name string) string {
	parts := strings.Split(strings.TrimSpace(name), ":")
	if isARN(name) {
		return strings.Join(parts[:min(len(parts), 6)], ":")
	}
	if parts[0] == "" {
		return unknown
	}
	resource := "parameter/" + strings.TrimPrefix(parts[0], "/")
	if strings.HasPrefix(name, "/aws/service/") {
		// AWS's public parameters are in no account.
		return in.arnIn("ssm", in.Region, "", resource)
	}
	return in.arn(resource)
}

func taggedParameter(in *reading) []string {
	if in.fields.text("ResourceType") != "Parameter" {
		return nil
	}
	return parameters("ResourceId")(in)
}

// referencedSecrets is for the names under which Parameter Store reads a secret for its caller.
func referencedSecrets(path string) func(*reading) {
	return func(in *reading) {
		for _, name := range in.fields.texts(path) {
			id, isReference := strings.CutPrefix(name, "/aws/reference/secretsmanager/")
			if !isReference {
				continue
			}
			if !isARN(id) {
				id, _, _ = strings.Cut(id, ":")
				id = in.arnIn("secretsmanager", in.Region, in.account, "secret:"+id)
			}
			in.needOther("secretsmanager:GetSecretValue", id)
		}
	}
}
