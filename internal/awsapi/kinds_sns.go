package awsapi

var snsKinds = service{"sns", []Kind{
	{Name: "Topic", Versions: toBeta1, Probe: true,
		Naming: NameRule{min: 1, max: 256, letters: maybeFIFO},
		Values: ValueRules{FIFO: "fifoTopic"},
		Terraform: Mapping{Type: "sns_topic", Fills: "name", ID: "arn:{partition}:sns:{region}:{account}:{name}",
			NoLateInit: "policy", Details: "arn=arn",
			Refs: `application_success_feedback_role_arn>iam/Role.arn
				application_failure_feedback_role_arn>iam/Role.arn firehose_success_feedback_role_arn>iam/Role.arn
				firehose_failure_feedback_role_arn>iam/Role.arn http_success_feedback_role_arn>iam/Role.arn
				http_failure_feedback_role_arn>iam/Role.arn lambda_success_feedback_role_arn>iam/Role.arn
				lambda_failure_feedback_role_arn>iam/Role.arn sqs_success_feedback_role_arn>iam/Role.arn
				sqs_failure_feedback_role_arn>iam/Role.arn`},
		Listing: Listing{Call: "ListTopics", Items: "Topics.member", Name: "{$TopicArn}", Drop: "policy"},
		Retained: Retained{TagCall: "ListTagsForResource ResourceArn=ARN:NAME", TagItems: "Tags.member",
			Delete: "sns delete-topic --topic-arn ARN:NAME"}},
	{Name: "TopicPolicy", Versions: toBeta1, Parent: Parent{Field: "arn", Kind: "Topic", Single: true},
		Terraform: Mapping{Type: "sns_topic_policy", Refs: "arn>sns/Topic.arn"},
		Listing: Listing{Parent: "Topic", Call: "GetTopicAttributes TopicArn={TopicArn}", Name: "{^TopicArn}",
			Label: "{^$TopicArn}", Spec: "arn={^TopicArn}", BySpec: true,
			OfAWS: "Attributes.entry.value.Id~^__default_policy_ID$"}},
	{Name: "TopicSubscription", Versions: toBeta1,
		Overwrite: Overwrite{Parent: Parent{Field: "topicArn", Kind: "Topic"}},
		Values: ValueRules{
			Choices: map[string][]string{
				"protocol": {"sqs", "lambda", "http", "https", "email", "email-json", "sms", "application", "firehose"},
			},
			Required: []string{"topicArn", "endpoint"},
		},
		Terraform: Mapping{Type: "sns_topic_subscription",
			Refs: "topic_arn>sns/Topic.arn endpoint>sqs/Queue.arn subscription_role_arn>iam/Role.arn"},
		Listing: Listing{Parent: "Topic", Call: "ListSubscriptionsByTopic TopicArn={TopicArn}",
			Items: "Subscriptions.member", Name: "{SubscriptionArn}", Label: "{^$TopicArn}-{$Endpoint}",
			None: "SubscriptionArn~^Pending"}},
}}
