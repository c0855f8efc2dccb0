package compose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const queues = "Queue https://sqs.us-east-1.amazonaws.com/012345678901/"

func TestAnAdoptedQueueKeepsItsPoliciesAndKeyUntilTheEntryAccepts(t *testing.T) {
	a := newAccount(t, "aws")
	a.has(queues+"Jobs.fifo", `name: Jobs.fifo, fifoQueue: true, visibilityTimeoutSeconds: 30, kmsMasterKeyId: k1,
		policy: '{"Statement":[{"Effect":"Allow"}]}', redrivePolicy: '{"deadLetterTargetArn":"theirs"}'`)
	with := func(options string) string {
		return "resources: {q: {engine: sqs, existing: Jobs.fifo, fifo: true, " + options + "}}"
	}
	assert.Contains(t, a.apply("shop/app", with("deadLetter: {}")).Error, "`replace: [kmsMasterKeyId, policy, redrivePolicy]`")
	assert.Empty(t, a.done("Queue"))

	result := a.apply("shop/app", with("replace: [kmsMasterKeyId, policy]"))
	require.True(t, result.Ready, result.Error)
	assert.Empty(t, a.aws[queues+"Jobs.fifo"]["kmsMasterKeyId"])
	assert.Equal(t, "arn:aws:sqs:us-east-1:012345678901:Jobs.fifo", a.variable("shop/app", "Q_QUEUE_ARN"))

	assert.Contains(t, a.apply("shop/app", with("deadLetter: {}")).Error, "`replace: [redrivePolicy]`")
	assert.Empty(t, a.done("Redrive"))
	assert.True(t, a.apply("shop/app", with("deadLetter: {}, replace: [redrivePolicy]")).Ready)
	assert.Regexp(t, `:prod-jobs-fifo-dlq-[0-9a-f]{16}\.fifo$`, a.variable("shop/app", "Q_DLQ_ARN"))
}

func TestARenameCannotChangeAQueuesSort(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", "deletionPolicy: Delete, resources: {old: {engine: sqs, fifo: true}}")
	result := a.apply("shop/app", "deletionPolicy: Delete, resources: {new: {engine: sqs, movedFrom: {resource: old}}}")
	assert.Contains(t, result.Error, "the queue is FIFO")
	assert.Empty(t, a.done("Queue"))
}

func TestSubscriptionsOutliveARenameOfTheirQueue(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/owner", "resources: {news: {engine: sns, grants: [{workload: app, subscribe: true}]}}")
	const spec = `uses: {theirs: {workload: owner, resource: news, subscribers: [old]}},
		resources: {ours: {engine: sns, subscribers: [old]}, old: {engine: sqs}}`
	a.apply("shop/app", spec)
	require.Len(t, a.done("create TopicSubscription"), 2)
	result := a.apply("shop/app", strings.Replace(strings.ReplaceAll(spec, "old", "new"), "sqs", "sqs, movedFrom: {resource: old}", 1))
	assert.True(t, result.Ready, result.Error)
	assert.Empty(t, a.calls)
}

func TestWhatOtherEnginesWouldReplaceIsListed(t *testing.T) {
	for _, c := range []struct{ resource, has, entry, words string }{
		{"Topic news.fifo", `fifoTopic: true, policy: '{"Id":"default"}'`, "sns, existing: news.fifo", "kmsMasterKeyId, policy"},
		{"Stream clicks", "shardCount: 2, streamModeDetails: {streamMode: PROVISIONED}, retentionPeriod: 168, kmsKeyId: k1",
			"kinesis, existing: clicks", "kmsKeyId, retentionPeriod"},
		{"Parameter /app/hosts", "type: StringList, insecureValue: 'a,b'", "parameter, existing: /app/hosts, value: a", "insecureValue"},
	} {
		a := newAccount(t, "aws")
		a.has(c.resource, c.has)
		assert.Contains(t, a.apply("shop/app", "resources: {a: {engine: "+c.entry+"}}").Error, "`replace: ["+c.words+"]`")
		assert.Empty(t, a.done(c.resource))
		result := a.apply("shop/app", "resources: {a: {engine: "+c.entry+", replace: ["+c.words+"]}}")
		assert.True(t, result.Ready, result.Error)
	}
}

func TestASecureStringIsNeitherWrittenNorGranted(t *testing.T) {
	text := object("Workload", "deletionPolicy: Delete, resources: {a: {engine: parameter, existing: /key, value: a, replace: [type, insecureValue]}}")
	renderer := rendererOf(t, stacks(t)["aws"].Compose())
	for _, status := range []string{
		"{atProvider: {id: /key, type: SecureString}}",
		"{conditions: [{type: Synced, status: 'False', message: 'invalid configuration, cannot set type = SecureString and insecure_value'}]}",
	} {
		parts := outcome(t, renderer, text).Objects
		set(t, part(t, parts, "Parameter"), "status", status)
		result, err := renderer.Step(first(t, text), parts)
		require.NoError(t, err)
		assert.Contains(t, result.Error, "it is a SecureString")
		assert.False(t, may(part(t, result.Objects, "Parameter"), "Update") || may(part(t, result.Objects, "Parameter"), "Delete"))
		assert.Empty(t, allowed(t, result.Objects))
	}
}

func TestTheProviderIsToldToLeaveNoEmptyTextAlone(t *testing.T) {
	w := newWorld(t, "aws", "resources: {a: {engine: secret}}")
	w.aws["a.main"]["description"], w.aws["a.main"]["kmsKeyId"] = "mine", ""
	w.tags("a.main")["team"] = "changed"
	w.poll()
	w.compose()
	assert.Equal(t, "mine", field(w.parts["a.main"], "spec.initProvider.description"))
	assert.NotContains(t, spec(w.parts["a.main"], "initProvider"), "kmsKeyId")
}

func TestAnInitProviderThatTheProviderSharesIsNeverEmptied(t *testing.T) {
	w := newWorld(t, "aws", "deletionPolicy: Delete, resources: {a: {engine: sqs}}")
	share := func() {
		set(t, w.parts["a.main"], "spec.initProvider", "{delaySeconds: 5}")
		set(t, w.parts["a.main"], "metadata.managedFields", "[{manager: provider, operation: Update, fieldsV1: {'f:spec': {'f:initProvider': {}}}}]")
	}
	share()
	w.compose()
	queue := w.parts["a.main"]
	assert.Equal(t, map[string]any{"tags": spec(queue, "forProvider").(map[string]any)["tags"]}, spec(queue, "initProvider"))

	share()
	w.edit("deletionPolicy: Retain")
	w.compose()
	assert.NotEmpty(t, spec(w.parts["a.main"], "initProvider"), "nor while the part leaves")
}
