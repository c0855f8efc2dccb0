package request

import "strings"

var (
	function = one(functionARN)
	mapping  = named("event-source-mapping:", "UUID")
)

var functionKeys = keys{
	"lambda:Layer": "Layers", "lambda:CodeSigningConfigArn": "CodeSigningConfigArn",
	"lambda:SubnetIds": "VpcConfig.SubnetIds", "lambda:SecurityGroupIds": "VpcConfig.SecurityGroupIds",
}

var lambdaRules = []rule{
	{on: function, streams: true, operations: "Invoke InvokeWithResponseStream", action: "InvokeFunction"},
	{on: function, streams: true, operations: "InvokeAsync"},

	{on: function, keys: functionKeys, tagging: "TagResource", also: configureFunction,
		operations: "CreateFunction UpdateFunctionConfiguration"},
	{on: function, operations: "UpdateFunctionCode", also: func(in *reading) { in.fetchCode("") }},
	{on: function, operations: "AddPermission", keys: keys{
		"lambda:Principal": "Principal", "lambda:FunctionUrlAuthType": "FunctionUrlAuthType",
	}},
	{on: function, operations: "CreateFunctionUrlConfig UpdateFunctionUrlConfig",
		keys: keys{"lambda:FunctionUrlAuthType": "AuthType"}},
	{on: function, keys: functionKeys, operations: `GetFunction DeleteFunction GetFunctionConfiguration
		ListVersionsByFunction PublishVersion ListAliases CreateAlias GetAlias UpdateAlias DeleteAlias GetPolicy
		RemovePermission GetFunctionConcurrency PutFunctionConcurrency DeleteFunctionConcurrency
		GetProvisionedConcurrencyConfig PutProvisionedConcurrencyConfig DeleteProvisionedConcurrencyConfig
		ListProvisionedConcurrencyConfigs GetFunctionEventInvokeConfig PutFunctionEventInvokeConfig
		UpdateFunctionEventInvokeConfig DeleteFunctionEventInvokeConfig ListFunctionEventInvokeConfigs
		GetFunctionCodeSigningConfig PutFunctionCodeSigningConfig DeleteFunctionCodeSigningConfig
		GetRuntimeManagementConfig PutRuntimeManagementConfig GetFunctionUrlConfig DeleteFunctionUrlConfig
		ListFunctionUrlConfigs GetFunctionRecursionConfig PutFunctionRecursionConfig GetFunctionScalingConfig
		PutFunctionScalingConfig`},

	{operations: "CreateEventSourceMapping", also: createMapping},
	{operations: "GetEventSourceMapping UpdateEventSourceMapping DeleteEventSourceMapping", also: func(in *reading) {
		in.setMappedFunction()
		in.need(in.Operation, in.locate(mapping)[0])
	}},

	{on: named("layer:", "LayerName"), operations: "PublishLayerVersion",
		also: func(in *reading) { in.fetchCode("Content.") }},
	{on: one(layerVersion), operations: `GetLayerVersion DeleteLayerVersion GetLayerVersionPolicy
		AddLayerVersionPermission RemoveLayerVersionPermission`},
	{on: arns("Arn"), operations: "GetLayerVersionByArn", action: "GetLayerVersion"},

	{on: arns("Arn"), operations: `ListTags TagResource UntagResource GetCodeSigningConfig UpdateCodeSigningConfig
		DeleteCodeSigningConfig ListFunctionsByCodeSigningConfig`},
	{on: noResource, operations: `ListFunctions ListEventSourceMappings ListLayers ListLayerVersions
		ListCodeSigningConfigs CreateCodeSigningConfig GetAccountSettings`},
}

// functionARN reads a name, an ARN, or the end of one from the account on. Any of them may have a version or alias.
func functionARN(in *reading) string {
	name := in.fields.text("FunctionName")
	if name == "" {
		return unknown
	}
	arn := in.arnOf("function:", name)
	if owner, rest, found := strings.Cut(name, ":function:"); found && isAccount(owner) {
		arn = in.arnIn("lambda", in.Region, owner, "function:"+rest)
	}
	if qualifier := in.query.Get("Qualifier"); qualifier != "" && strings.Count(arn, ":") == 6 {
		return arn + ":" + qualifier
	}
	return arn
}

func layerVersion(in *reading) string {
	return in.arnOf("layer:", in.fields.text("LayerName")) + ":" + in.fields.text("Version")
}

// configureFunction adds what Lambda does with its caller's own permissions.
func configureFunction(in *reading) {
	in.passRoles("lambda", in.fields.text("Role"))
	for _, layer := range in.fields.texts("Layers") {
		in.needOther("lambda:GetLayerVersion", layer)
	}
	in.fetchCode("Code.")
	if in.fields.text("VpcConfig.SubnetIds") != "" {
		for _, action := range []string{"ec2:DescribeSecurityGroups", "ec2:DescribeSubnets", "ec2:DescribeVpcs"} {
			in.needOther(action, "*")
		}
	}
}

// fetchCode is for code in a bucket. The fields that say where it is start with the prefix.
func (in *reading) fetchCode(prefix string) {
	bucket := in.fields.text(prefix + "S3Bucket")
	if bucket == "" {
		return
	}
	action := "s3:GetObject"
	if in.fields.text(prefix+"S3ObjectVersion") != "" {
		action = "s3:GetObjectVersion"
	}
	context := in.needOther(action, in.objectARN(bucket, in.fields.text(prefix+"S3Key")))
	context["s3:ResourceAccount"] = []string{in.account}
}

// createMapping names no resource, because AWS has yet to choose the mapping's ID.
func createMapping(in *reading) {
	in.setMappedFunction()
	in.need(in.Operation, "*")
	if in.tagged {
		in.need("TagResource", in.arn("event-source-mapping:*"))
	}
}

// setMappedFunction gives the function if the request names it. Otherwise AWS takes the one that the mapping has.
func (in *reading) setMappedFunction() {
	if arn := functionARN(in); arn != unknown {
		in.set("lambda:FunctionArn", arn)
	}
}
