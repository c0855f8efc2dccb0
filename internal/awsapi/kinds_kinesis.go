package awsapi

var kinesisKinds = service{"kinesis", []Kind{
	{Name: "Stream", Versions: toBeta2, Probe: true, HoldsData: true,
		Naming: NameRule{min: 1, max: 128, letters: dotted},
		Values: ValueRules{
			Ranges: map[string][2]int64{"retentionPeriod": {24, 8760}},
			Choices: map[string][]string{
				"streamModeDetails.streamMode": {"PROVISIONED", "ON_DEMAND"},
				"encryptionType":               {"NONE", "KMS"},
			},
		},
		Terraform: Mapping{Type: "kinesis_stream", Fills: "name", Refs: "kms_key_id>kms/Key.ext", StatusOnly: "arn",
			ID: "arn:{partition}:kinesis:{region}:{account}:stream/{name}", NoLateInit: "enforce_consumer_deletion"},
		Listing: Listing{Call: "ListStreams", Items: "StreamNames", Name: "{}"},
		Retained: Retained{TagCall: "ListTagsForStream StreamName=NAME Limit=50", TagItems: "Tags",
			Delete: "kinesis delete-stream --stream-name NAME"}},
}}
