package awsapi

import "regexp"

var kmsKinds = service{"kms", []Kind{
	{Name: "Key", Versions: toBeta1, HoldsData: true,
		Values:    ValueRules{RandomID: true, Ranges: map[string][2]int64{"deletionWindowInDays": {7, 30}}},
		Terraform: Mapping{Type: "kms_key"},
		Listing: Listing{Call: "ListKeys", Items: "Keys", Detail: "DescribeKey KeyId={KeyId}",
			Name: "{KeyMetadata.KeyId}", None: "KeyMetadata.KeyState~^Pending.*Deletion",
			OfAWS: "KeyMetadata.KeyManager~AWS"},
		Retained: Retained{TagCall: "ListResourceTags KeyId=ID", TagItems: "Tags",
			Delete: "kms schedule-key-deletion --key-id ID"}},
	{Name: "Alias", Versions: toBeta1,
		Naming: NameRule{min: 1, max: 256, letters: aliasLetters},
		Values: ValueRules{Required: []string{"targetKeyId"}},
		Terraform: Mapping{Type: "kms_alias", Fills: "name", Prefix: "alias/", ID: "{name}",
			Refs: "target_key_id>kms/Key.ext"},
		Listing: Listing{Call: "ListAliases", Items: "Aliases", Name: "{AliasName}", Label: "{$AliasName}",
			OfAWS: "AliasName~^alias/aws/"}},
}}

var aliasLetters = alphabet{regexp.MustCompile(`^[\w/-]+$`), dashed.text + ", and slashes"}
