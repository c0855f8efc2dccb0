package awsapi

var ssmKinds = service{"ssm", []Kind{
	{Name: "Parameter", Versions: toBeta1, HoldsData: true,
		Naming:    NameRule{min: 1, max: 1011, letters: slashed},
		Values:    ValueRules{Choices: map[string][]string{"type": {"String", "StringList", "SecureString"}}},
		Terraform: Mapping{Type: "ssm_parameter", Fills: "name"},
		Listing: Listing{Call: "DescribeParameters", Items: "Parameters", Name: "{Name}", OfAWS: "Name~^/aws/",
			ObserveOnly: "its value belongs in a Secret"},
		Retained: Retained{TagCall: "ListTagsForResource ResourceType=Parameter ResourceId=NAME",
			TagItems: "TagList", Delete: "ssm delete-parameter --name NAME"}},
}}
