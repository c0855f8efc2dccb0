package request

import "strings"

var eventsRules = []rule{
	{operations: "PutEvents", also: putEvents},
	{on: eventRule("Name"), operations: "PutRule", tagging: "TagResource", also: passes("events", "RoleArn")},
	{on: eventRule("Name"), operations: "DescribeRule DeleteRule EnableRule DisableRule"},
	{on: eventRule("Rule"), operations: "PutTargets", keys: keys{"events:TargetArn": "Targets.Arn"},
		also: passes("events", "Targets.RoleArn")},
	{on: eventRule("Rule"), operations: "RemoveTargets ListTargetsByRule"},
	{on: named("event-bus/", "Name"), operations: "CreateEventBus DeleteEventBus", tagging: "TagResource"},
	{on: firstOf(named("event-bus/", "Name"), fixed("event-bus/default")), operations: "DescribeEventBus UpdateEventBus"},
	{on: named("archive/", "ArchiveName"), operations: "CreateArchive DescribeArchive UpdateArchive DeleteArchive"},
	{on: arns("ResourceARN"), operations: "ListTagsForResource TagResource UntagResource"},
}

// eventRule finds a rule. Its ARN names its bus, unless that is the default one.
func eventRule(field string) locator {
	return func(in *reading) []string {
		bus := in.fields.text("EventBusName")
		if _, name, isARN := strings.Cut(bus, ":event-bus/"); isARN {
			bus = name
		}
		if bus == "" || bus == "default" {
			return named("rule/", field)(in)
		}
		return named("rule/"+bus+"/", field)(in)
	}
}

// putEvents needs the action for each bus, source and type of event.
func putEvents(in *reading) {
	type event struct{ bus, source, kind string }
	seen := map[event]bool{}
	for _, entry := range in.fields.objects("Entries") {
		e := event{entry.text("EventBusName"), entry.text("Source"), entry.text("DetailType")}
		if e.bus == "" {
			e.bus = "default"
		}
		if !seen[e] {
			seen[e] = true
			context := in.need("PutEvents", in.arnOf("event-bus/", e.bus))
			context["events:source"] = []string{e.source}
			context["events:detail-type"] = []string{e.kind}
		}
	}
	if len(in.Needs) == 0 {
		in.need("PutEvents", unknown)
	}
}
