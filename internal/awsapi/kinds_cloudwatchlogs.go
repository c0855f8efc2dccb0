package awsapi

import "regexp"

var cloudwatchlogsKinds = service{"cloudwatchlogs", []Kind{
	{Name: "Group", Versions: toBeta1, HoldsData: true,
		Naming:    NameRule{min: 1, max: 512, letters: logGroupLetters},
		Terraform: Mapping{Type: "cloudwatch_log_group", Fills: "name", Refs: "kms_key_id>kms/Key.arn"},
		Listing:   Listing{Call: "DescribeLogGroups", Items: "logGroups", Name: "{logGroupName}"}},
	{Name: "SubscriptionFilter", Versions: toBeta1,
		Overwrite: Overwrite{Parent: Parent{Field: "logGroupName", Kind: "Group"}},
		Terraform: Mapping{Type: "cloudwatch_log_subscription_filter",
			Refs: "role_arn>iam/Role.arn destination_arn>kinesis/Stream.id"},
		Listing: Listing{Parent: "Group", Items: "subscriptionFilters",
			Call: "DescribeSubscriptionFilters logGroupName={logGroupName}", Name: "{^logGroupName}|{filterName}",
			Spec: "logGroupName={^logGroupName} name={filterName}", BySpec: true}},
}}

var logGroupLetters = alphabet{regexp.MustCompile(`^[\w./#-]+$`), slashed.text + ", and #"}
