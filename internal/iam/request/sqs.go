package request

import "strings"

var (
	queue       = one(queueARN)
	sourceQueue = arns("SourceArn")
)

var sqsRules = []rule{
	{on: queue, operations: `SendMessage ReceiveMessage DeleteMessage ChangeMessageVisibility PurgeQueue DeleteQueue
		GetQueueAttributes SetQueueAttributes AddPermission RemovePermission ListDeadLetterSourceQueues
		ListQueueTags TagQueue UntagQueue`},
	{on: queue, operations: "SendMessageBatch", action: "SendMessage"},
	{on: queue, operations: "DeleteMessageBatch", action: "DeleteMessage"},
	{on: queue, operations: "ChangeMessageVisibilityBatch", action: "ChangeMessageVisibility"},
	{on: named("", "QueueName"), operations: "CreateQueue", tagging: "TagQueue"},
	{on: one(queueByName), operations: "GetQueueUrl"},
	{on: fixed(""), operations: "ListQueues"},
	{on: sourceQueue, operations: "ListMessageMoveTasks", also: func(in *reading) {
		in.need("GetQueueAttributes", in.fields.text("SourceArn"))
	}},
	// Only the task's handle says which queue a cancellation is for.
	{on: sourceQueue, operations: "CancelMessageMoveTask", also: drainSource},
	{on: sourceQueue, operations: "StartMessageMoveTask", also: func(in *reading) {
		drainSource(in)
		in.need("SendMessage", in.fields.text("DestinationArn"))
	}},
}

func drainSource(in *reading) {
	for _, action := range []string{"ReceiveMessage", "DeleteMessage", "GetQueueAttributes"} {
		in.need(action, in.fields.text("SourceArn"))
	}
}

// queueARN reads a queue's URL, which ends in /ACCOUNT/NAME. Old SDKs send the request to that URL instead.
func queueARN(in *reading) string {
	address := in.fields.text("QueueUrl")
	if address == "" {
		address = in.request.URL.Path
	}
	segments := strings.Split(strings.TrimSuffix(address, "/"), "/")
	owner := ""
	if len(segments) > 1 {
		owner = segments[len(segments)-2]
	}
	return in.queueOf(owner, segments[len(segments)-1])
}

func queueByName(in *reading) string {
	return in.queueOf(in.fields.text("QueueOwnerAWSAccountId"), in.fields.text("QueueName"))
}

func (in *reading) queueOf(owner, name string) string {
	if name == "" || isARN(name) || !isAccount(owner) {
		return in.arnOf("", name)
	}
	return in.arnIn("sqs", in.Region, owner, name)
}

func isAccount(text string) bool { return len(text) == 12 && strings.Trim(text, "0123456789") == "" }
