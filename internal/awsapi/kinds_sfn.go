package awsapi

var sfnKinds = service{"sfn", []Kind{
	{Name: "StateMachine", Versions: toBeta2,
		Naming: NameRule{min: 1, max: 80, letters: dashed},
		Values: ValueRules{Required: []string{"roleArn"}},
		Terraform: Mapping{Type: "sfn_state_machine", Fills: "name",
			Refs: "role_arn>iam/Role.arn encryption_configuration.kms_key_id>kms/Key.arn",
			ID:   "arn:{partition}:states:{region}:{account}:stateMachine:{name}"},
		Listing: Listing{Call: "ListStateMachines", Items: "stateMachines", Name: "{name}"}},
}}
