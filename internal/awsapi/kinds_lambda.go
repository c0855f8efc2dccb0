package awsapi

var lambdaKinds = service{"lambda", []Kind{
	{Name: "Function", Versions: toBeta2, Probe: true,
		Naming: NameRule{min: 1, max: 64, letters: dashed},
		Values: ValueRules{
			Ranges:   map[string][2]int64{"memorySize": {128, 10240}, "timeout": {1, 900}},
			Required: []string{"role"},
		},
		Terraform: Mapping{Type: "lambda_function", Fills: "function_name", Omit: "filename",
			NoLateInit: "source_code_hash code_sha256",
			Refs: `role>iam/Role.arn s3_bucket>s3/Bucket.ext dead_letter_config.target_arn>sqs/Queue.arn
				kms_key_arn>kms/Key.ext layers>lambda/LayerVersion.arn
				logging_config.log_group>cloudwatchlogs/Group.ext vpc_config.subnet_ids>ec2/Subnet.ext
				vpc_config.security_group_ids>ec2/SecurityGroup.ext
				replacement_security_group_ids>ec2/SecurityGroup.ext`},
		Listing: Listing{Call: "/2015-03-31/functions/", Items: "Functions", Name: "{FunctionName}",
			Drop: "codeSha256 sourceCodeHash"}},
	{Name: "Alias", Versions: toBeta2, Parent: Parent{Field: "functionName", Kind: "Function"},
		Naming: NameRule{min: 1, max: 128, letters: dashed},
		Terraform: Mapping{Type: "lambda_alias", Fills: "name", Refs: "function_name>lambda/Function.ext",
			NoInit: "function_name", ID: "arn:{partition}:lambda:{region}:{account}:function:{function_name}:{name}"},
		Listing: Listing{Parent: "Function", Call: "/2015-03-31/functions/{FunctionName}/aliases", Items: "Aliases",
			Name: "{Name}", Label: "{^FunctionName}-{Name}", Spec: "functionName={^FunctionName}"}},
	{Name: "FunctionURL", Versions: toBeta2,
		Terraform: Mapping{Type: "lambda_function_url", Refs: "function_name>lambda/Function.ext"},
		Listing: Listing{Parent: "Function", Call: "/2021-10-31/functions/{FunctionName}/url",
			Name: "{^FunctionName}", Spec: "functionName={^FunctionName}", BySpec: true}},
	{Name: "Permission", Versions: toBeta1, Parent: Parent{Field: "functionName", Kind: "Function"},
		Target: NamedTarget{Field: "functionName", Kind: "Function"},
		Values: ValueRules{Required: []string{"functionName"}},
		Terraform: Mapping{Type: "lambda_permission",
			Refs: "function_name>lambda/Function.ext qualifier>lambda/Alias.ext", NoLateInit: "statement_id_prefix"},
		Listing: Listing{Parent: "Function", Call: "/2015-03-31/functions/{FunctionName}/policy",
			Items: "Policy.Statement", Name: "{Sid}", Label: "{^FunctionName}-{Sid}",
			Spec: "functionName={^FunctionName}"}},
	{Name: "EventSourceMapping", Versions: toBeta2,
		Target: NamedTarget{Field: "functionName", Kind: "Function", Slow: true},
		Values: ValueRules{RandomID: true, Required: []string{"functionName"}},
		Terraform: Mapping{Type: "lambda_event_source_mapping",
			Refs: `function_name>lambda/Function.arn kms_key_arn>kms/Key.ext
				destination_config.on_failure.destination_arn>sqs/Queue.arn`},
		Listing: Listing{Call: "/2015-03-31/event-source-mappings/", Items: "EventSourceMappings", Name: "{UUID}",
			Label: "{$FunctionArn}-{$EventSourceArn}"}},
	{Name: "LayerVersion", Versions: toBeta1,
		Values: ValueRules{RandomID: true},
		Terraform: Mapping{Type: "lambda_layer_version",
			Refs: "s3_bucket>s3/Object.spec:bucket s3_key>s3/Object.spec:key"},
		Listing: Listing{Through: &Listing{Call: "/2018-10-31/layers", Items: "Layers"},
			Call: "/2018-10-31/layers/{LayerName}/versions", Items: "LayerVersions", Name: "{LayerVersionArn}",
			Label: "{^LayerName}-{Version}", Drop: "sourceCodeHash"}},
}}
