package awsapi

var cloudwatcheventsKinds = service{"cloudwatchevents", []Kind{
	{Name: "Bus", Versions: toBeta1,
		Naming:    NameRule{min: 1, max: 256, letters: slashed},
		Terraform: Mapping{Type: "cloudwatch_event_bus", Fills: "name"},
		Listing:   Listing{Call: "ListEventBuses", Items: "EventBuses", Name: "{Name}", OfAWS: "Name~^default$"}},
	{Name: "Rule", Versions: toBeta1, Parent: Parent{Field: "eventBusName", Kind: "Bus"},
		Naming: NameRule{min: 1, max: 64, letters: dotted},
		Values: ValueRules{Required: []string{"eventBusName"}},
		Terraform: Mapping{Type: "cloudwatch_event_rule", Fills: "name", ID: "{event_bus_name}/{name}",
			Refs: "event_bus_name>cloudwatchevents/Bus.ext role_arn>iam/Role.arn"},
		Listing: Listing{Parent: "Bus", Call: "ListRules EventBusName={Name}", Items: "Rules", Shared: true,
			Name: "{Name}", Spec: "eventBusName={^Name}", OfAWS: "ManagedBy~.", Drop: "isEnabled"}},
	{Name: "Target", Versions: toBeta2,
		Overwrite: Overwrite{Parent: Parent{Field: "rule", Kind: "Rule"}},
		Terraform: Mapping{Type: "cloudwatch_event_target",
			Refs: "event_bus_name>cloudwatchevents/Bus.ext role_arn>iam/Role.arn rule>cloudwatchevents/Rule.ext"},
		Listing: Listing{Parent: "Rule", Items: "Targets", Name: "{^^Name}-{^Name}-{Id}",
			Call: "ListTargetsByRule EventBusName={^Name} Rule={Name}",
			Spec: "eventBusName={^^Name} rule={^Name} targetId={Id}", BySpec: true}},
}}
