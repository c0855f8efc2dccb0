package awsapi

import "regexp"

var secretsmanagerKinds = service{"secretsmanager", []Kind{
	{Name: "Secret", Versions: toBeta1, HoldsData: true,
		Naming: NameRule{Field: "name", min: 1, max: 512, letters: secretLetters},
		Terraform: Mapping{Type: "secretsmanager_secret", Refs: "kms_key_id>kms/Key.ext", StatusOnly: "policy",
			NoInit: "replica.region"},
		Listing: Listing{Call: "ListSecrets", Items: "SecretList", Name: "{ARN}", Label: "{Name}",
			None: "DeletedDate~.", OfAWS: "OwningService~."},
		Retained: Retained{TagCall: "DescribeSecret SecretId=ID", TagItems: "Tags",
			Delete: "secretsmanager delete-secret --secret-id NAME"}},
	{Name: "SecretPolicy", Versions: toBeta1, Parent: Parent{Field: "secretArn", Kind: "Secret", Single: true},
		Terraform: Mapping{Type: "secretsmanager_secret_policy", Refs: "secret_arn>secretsmanager/Secret.arn"},
		Listing: Listing{Parent: "Secret", Call: "GetResourcePolicy SecretId={ARN}", Name: "{^ARN}",
			Label: "{^Name}", Spec: "secretArn={^ARN}", BySpec: true, None: "ResourcePolicy~^$"}},
	{Name: "SecretVersion", Versions: toBeta1, HoldsData: true,
		Overwrite: Overwrite{Parent: Parent{Field: "secretId", Kind: "Secret"}},
		Terraform: Mapping{Type: "secretsmanager_secret_version", Refs: "secret_id>secretsmanager/Secret.id"},
		Listing:   Listing{LeftOut: "versions hold the secret values"}},
}}

var secretLetters = alphabet{regexp.MustCompile(`^[\w/+=.@-]+$`), "letters, digits and /_+=.@-"}
