package awsapi

var sqsKinds = service{"sqs", []Kind{
	{Name: "Queue", Versions: toBeta1, Probe: true, HoldsData: true,
		Naming: NameRule{Field: "name", min: 1, max: 80, letters: maybeFIFO},
		Values: ValueRules{
			Ranges: map[string][2]int64{
				"delaySeconds":             {0, 900},
				"maxMessageSize":           {1024, 1048576},
				"messageRetentionSeconds":  {60, 1209600},
				"receiveWaitTimeSeconds":   {0, 20},
				"visibilityTimeoutSeconds": {0, 43200},
			},
			FIFO: "fifoQueue",
		},
		Terraform: Mapping{Type: "sqs_queue", NoLateInit: "policy", Details: "url=url"},
		Listing: Listing{Call: "ListQueues MaxResults=1000", Items: "QueueUrls", Name: "{}", Label: "{$}",
			Drop: "policy redrivePolicy redriveAllowPolicy"},
		Retained: Retained{TagCall: "ListQueueTags QueueUrl=ID", TagItems: "Tags",
			Delete: "sqs delete-queue --queue-url ID"}},
	{Name: "QueuePolicy", Versions: toBeta1, Parent: Parent{Field: "queueUrl", Kind: "Queue", Single: true},
		Values:    ValueRules{Required: []string{"queueUrl"}},
		Terraform: Mapping{Type: "sqs_queue_policy", Refs: "queue_url>sqs/Queue.id"},
		Listing:   queueAttribute("Policy")},
	{Name: "QueueRedriveAllowPolicy", Versions: toBeta1,
		Parent:    Parent{Field: "queueUrl", Kind: "Queue", Single: true},
		Terraform: Mapping{Type: "sqs_queue_redrive_allow_policy", Refs: "queue_url>sqs/Queue.id"},
		Listing:   queueAttribute("RedriveAllowPolicy")},
	{Name: "QueueRedrivePolicy", Versions: toBeta1, Parent: Parent{Field: "queueUrl", Kind: "Queue", Single: true},
		Terraform: Mapping{Type: "sqs_queue_redrive_policy", Refs: "queue_url>sqs/Queue.id"},
		Listing:   queueAttribute("RedrivePolicy")},
}}

func queueAttribute(attribute string) Listing {
	return Listing{Parent: "Queue", Call: `GetQueueAttributes QueueUrl={} AttributeNames=["All"]`,
		Name: "{^}", Label: "{^$}", Spec: "queueUrl={^}", BySpec: true, None: "Attributes." + attribute + "~^$"}
}
