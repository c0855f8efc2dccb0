package request

import "strings"

var logGroup = one(func(in *reading) string { return in.logStreamARN("") })

var logsRules = []rule{
	{on: one(logStream), operations: "CreateLogStream DeleteLogStream PutLogEvents GetLogEvents"},
	{on: logGroup, operations: "CreateLogGroup", also: func(in *reading) {
		// The ARN that tags go by has nothing after the name.
		if in.tagged {
			in.need("TagResource", in.arnOf("log-group:", in.fields.text("logGroupName")))
		}
	}},
	{on: logGroup, operations: `DeleteLogGroup DescribeLogStreams FilterLogEvents StartQuery PutRetentionPolicy
		DeleteRetentionPolicy AssociateKmsKey DisassociateKmsKey PutMetricFilter DeleteMetricFilter DescribeMetricFilters
		DeleteSubscriptionFilter DescribeSubscriptionFilters ListTagsLogGroup TagLogGroup UntagLogGroup
		GetDataProtectionPolicy PutDataProtectionPolicy DeleteDataProtectionPolicy PutLogGroupDeletionProtection`},
	{on: logGroup, operations: "PutSubscriptionFilter", also: passes("logs", "roleArn")},
	{on: arns("resourceArn"), operations: "ListTagsForResource TagResource UntagResource"},
	{on: fixed("log-group::log-stream:"), operations: "DescribeLogGroups"},
}

func logStream(in *reading) string { return in.logStreamARN(in.fields.text("logStreamName")) }

// logStreamARN also serves a call about a whole group, which AWS checks against a stream with no name.
// That is why policies end a group's ARN in ":*".
func (in *reading) logStreamARN(stream string) string {
	group := in.arnOf("log-group:", in.fields.text("logGroupName", "logGroupIdentifier"))
	if group == unknown {
		return unknown
	}
	return strings.TrimSuffix(group, ":*") + ":log-stream:" + stream
}
