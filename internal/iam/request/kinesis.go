package request

import (
	"encoding/base64"
	"strings"
)

var (
	stream   = named("stream/", "StreamARN", "StreamName")
	consumer = arns("ConsumerARN")
)

var kinesisRules = []rule{
	{on: stream, operations: `PutRecord PutRecords GetShardIterator ListShards DescribeStream DescribeStreamSummary
		DeleteStream MergeShards SplitShard UpdateShardCount UpdateStreamMode UpdateMaxRecordSize
		UpdateStreamWarmThroughput IncreaseStreamRetentionPeriod DecreaseStreamRetentionPeriod
		StartStreamEncryption StopStreamEncryption EnableEnhancedMonitoring DisableEnhancedMonitoring
		ListTagsForStream AddTagsToStream RemoveTagsFromStream ListStreamConsumers`},
	{on: stream, operations: "RegisterStreamConsumer", also: func(in *reading) {
		if in.tagged {
			in.need("TagResource", unknown)
		}
	}},
	{on: firstOf(stream, one(iteratedStream)), operations: "GetRecords"},
	{on: stream, operations: "CreateStream", tagging: "AddTagsToStream"},
	// A consumer's ARN ends in the time when it was made, so its name does not give it.
	{on: consumer, operations: "SubscribeToShard DescribeStreamConsumer DeregisterStreamConsumer"},
	{on: arns("ResourceARN"), operations: `ListTagsForResource TagResource UntagResource
		GetResourcePolicy PutResourcePolicy DeleteResourcePolicy`},
	{on: fixed("stream/*"), operations: "ListStreams"},
	{on: noResource, operations: "DescribeLimits DescribeAccountSettings UpdateAccountSettings"},
}

// iteratedStream reads one of moto's iterators, which is STREAM:SHARD:NUMBER in base64. Others' are opaque.
func iteratedStream(in *reading) string {
	decoded, err := base64.StdEncoding.DecodeString(in.fields.text("ShardIterator"))
	name, _, found := strings.Cut(string(decoded), ":shardId-")
	if err != nil || !found || !isName(name) {
		return unknown
	}
	return in.arn("stream/" + name)
}
