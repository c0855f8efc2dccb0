package request

import (
	"net/url"
	"strings"
)

var topic = arns("TopicArn")

var snsRules = []rule{
	{on: topic, operations: `DeleteTopic GetTopicAttributes SetTopicAttributes AddPermission RemovePermission
		ListSubscriptionsByTopic`},
	{on: one(publishedTo), operations: "Publish"},
	{on: topic, operations: "PublishBatch", action: "Publish"},
	{on: named("", "Name"), operations: "CreateTopic", tagging: "TagResource"},
	{operations: "Subscribe", keys: keys{"sns:Protocol": "Protocol"}, also: subscribe},
	{operations: "ConfirmSubscription", also: openToLinks},
	{operations: "Unsubscribe", also: openToLinks},
	{on: one(subscribedTopic), operations: "GetSubscriptionAttributes SetSubscriptionAttributes"},
	{on: arns("ResourceArn"), operations: `ListTagsForResource TagResource UntagResource
		GetDataProtectionPolicy PutDataProtectionPolicy`},
	{on: fixed("*"), operations: "ListTopics ListSubscriptions"},
}

func publishedTo(in *reading) string {
	target := in.fields.text("TopicArn", "TargetArn")
	if target == "" && in.fields.text("PhoneNumber") != "" {
		return "*"
	}
	return target
}

func subscribe(in *reading) {
	endpoint := in.fields.text("Endpoint")
	// The URL of a subscriber may have its password.
	if address, err := url.Parse(endpoint); err == nil && address.User != nil {
		endpoint = address.Redacted()
	}
	if endpoint != "" {
		in.set("sns:Endpoint", endpoint)
	}
	in.need("Subscribe", in.fields.text("TopicArn"))
	for _, attribute := range in.fields.objects("Attributes.entry") {
		if attribute.text("key") == "SubscriptionRoleArn" {
			in.passRoles("sns", attribute.text("value"))
		}
	}
}

// openToLinks is for the calls that the links in SNS's messages make. Those are unsigned, and anyone may follow them.
func openToLinks(in *reading) {
	if in.AccessKey != "" {
		in.need(in.Operation, subscribedTopic(in))
	}
}

// subscribedTopic finds the topic, which is what AWS checks. A subscription's ARN is its topic's with an ID added.
func subscribedTopic(in *reading) string {
	parts := strings.Split(in.fields.text("SubscriptionArn", "TopicArn"), ":")
	if len(parts) < 6 {
		return unknown
	}
	return strings.Join(parts[:6], ":")
}
