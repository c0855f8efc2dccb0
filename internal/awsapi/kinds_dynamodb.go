package awsapi

var dynamodbKinds = service{"dynamodb", []Kind{
	{Name: "Table", Versions: toBeta2, Probe: true, HoldsData: true,
		Naming: NameRule{min: 3, max: 255, letters: dotted},
		Values: ValueRules{Choices: map[string][]string{
			"billingMode":    {"PROVISIONED", "PAY_PER_REQUEST"},
			"streamViewType": {"KEYS_ONLY", "NEW_IMAGE", "OLD_IMAGE", "NEW_AND_OLD_IMAGES"},
		}},
		Terraform: Mapping{Type: "dynamodb_table", Fills: "name",
			Refs: "server_side_encryption.kms_key_arn>kms/Key.arn replica.kms_key_arn>kms/Key.arn"},
		Listing: Listing{Call: "ListTables", Items: "TableNames", Name: "{}"},
		Retained: Retained{TagCall: "ListTagsOfResource ResourceArn=ARN:table/NAME", TagItems: "Tags",
			Delete: "dynamodb delete-table --table-name NAME"}},
	{Name: "GlobalTable", Versions: toBeta1, HoldsData: true,
		Naming:    NameRule{min: 3, max: 255, letters: dotted},
		Terraform: Mapping{Type: "dynamodb_global_table", Fills: "name"},
		Listing:   Listing{Call: "ListGlobalTables", Items: "GlobalTables", Name: "{GlobalTableName}"}},
	{Name: "TableItem", Versions: toBeta1, HoldsData: true,
		Overwrite: Overwrite{Parent: Parent{Field: "tableName", Kind: "Table"},
			FoundBy: []string{"tableName", "item"}},
		Terraform: Mapping{Type: "dynamodb_table_item", Refs: "table_name>dynamodb/Table.ext"},
		Listing:   Listing{LeftOut: "items are data"}},
}}
