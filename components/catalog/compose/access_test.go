package compose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

func rendererOf(t *testing.T, catalog *compose.Catalog) *compose.Renderer {
	renderer, err := catalog.Renderer()
	require.NoError(t, err)
	return renderer
}

func first(t *testing.T, text string) *unstructured.Unstructured {
	return parsed(t, text).Documents[0].Unstructured
}

func outcome(t *testing.T, renderer *compose.Renderer, text string) compose.Result {
	result, err := renderer.Render(first(t, text))
	require.NoError(t, err)
	return result
}

// allowed lists the actions of a role's policy.
func allowed(t *testing.T, objects []*unstructured.Unstructured) (actions []string) {
	if !slices.Contains(kinds(objects), "RolePolicy") {
		return nil
	}
	for _, statement := range policyOf(t, objects, "access").Statement {
		actions = append(actions, statement.Action...)
	}
	return actions
}

func builtIn(name string) engine.Engine {
	return engine.All()[slices.Index(engine.Names(), name)]
}

func TestAUseGetsExactlyWhatIsBothAskedForAndGranted(t *testing.T) {
	renderer, s3 := rendererOf(t, stacks(t)["aws"].Compose()), builtIn("s3")
	read, write, both := s3.Read, s3.WriteOnly, slices.Concat(s3.Read, s3.Write)
	const tag = "s3:PutObjectTagging"
	for _, c := range []struct {
		asked, grants string
		want          []string
		ready         bool
	}{
		{"read", "read", read, true},
		{"read", "write", nil, false},
		{"read", "readwrite", read, true},
		{"write", "read", nil, false},
		{"write", "write", write, true},
		{"write", "readwrite", write, true},
		{"readwrite", "read", read, false},
		{"readwrite", "write", write, false},
		{"readwrite", "read; write", slices.Concat(read, write), false},
		{"readwrite", "write; readwrite", both, true},
		{"write", "write, actions: [" + tag + "]", write, true},
		{"write, actions: [" + tag + "]", "readwrite", write, false},
		{"write, actions: [" + tag + "]", "write, actions: [s3:RestoreObject, " + tag + "]", append([]string{tag}, write...), true},
		{"read, actions: [s3:PutBucketPolicy]", "read, actions: [s3:PutBucketPolicy]", read, true},
	} {
		grants := "{workload: user, access: " + strings.ReplaceAll(c.grants, ";", "}, {workload: user, access:") + "}"
		owner := first(t, workload("shop", "owner", "resources: {a: {engine: s3, actions: [s3:DeleteObjectVersion], grants: ["+grants+"]}}"))
		result := outcome(t, renderer.With(owner), workload("shop", "user", "uses: {b: {workload: owner, resource: a, access: "+c.asked+"}}"))
		assert.ElementsMatch(t, slices.Compact(slices.Sorted(slices.Values(c.want))), allowed(t, result.Objects), c)
		assert.Equal(t, c.ready, result.Ready, c)
	}
}

func TestAnEntrysAccessAndActionsReachOnlyThatEntry(t *testing.T) {
	objects := outcome(t, rendererOf(t, stacks(t)["lab"].Compose()), object("Workload", `resources: {
		in: {engine: s3, access: write, actions: [s3:PutObjectTagging]}, out: {engine: s3, access: write},
		a: {engine: sqs, access: readwrite, deadLetter: {}}, b: {engine: sqs, deadLetter: {}}, c: {engine: sqs, access: readwrite},
		d: {engine: sqs, access: write, deadLetter: {}}}`)).Objects
	policy, env := policyOf(t, objects, "access"), variables(t, objects)
	in, out := "arn:aws:s3:::"+env["IN_BUCKET_NAME"]+"/key", "arn:aws:s3:::"+env["OUT_BUCKET_NAME"]+"/key"
	for request, want := range map[[2]string]bool{
		{"s3:PutObject", in}: true, {"s3:PutObjectTagging", in}: true, {"s3:GetObject", in}: false, {"s3:DeleteObject", in}: false,
		{"s3:PutObjectTagging", out}: false, {"sqs:StartMessageMoveTask", env["A_DLQ_ARN"]}: true,
		{"sqs:StartMessageMoveTask", env["B_DLQ_ARN"]}: false, {"sqs:SendMessage", env["B_QUEUE_ARN"]}: false,
		{"sqs:StartMessageMoveTask", env["C_QUEUE_ARN"]}: false, {"sqs:StartMessageMoveTask", env["D_DLQ_ARN"]}: false,
		{"sqs:SendMessage", env["D_QUEUE_ARN"]}: true, {"sqs:ReceiveMessage", env["D_QUEUE_ARN"]}: false,
	} {
		assert.Equal(t, want, policy.Allows(request[0], request[1], map[string]string{"s3:ResourceAccount": "000000000000"}), request)
	}
}

func TestAnEnginesWriteAccessStaysWithinReadwrite(t *testing.T) {
	logs, err := engine.Parse("logs", []byte(testutil.DocumentedEngine(t)+"\nwriteOnly: [logs:PutLogEvents]\nactions: [logs:StartQuery]"))
	require.NoError(t, err)
	require.NoError(t, compose.CheckEngine(logs, nil))
	logs.WriteOnly = []string{"logs:DeleteLogGroup"}
	require.ErrorContains(t, compose.CheckEngine(logs, nil), "add it to read or write")
	logs.Actions = []string{"logs:*"}
	require.ErrorContains(t, compose.CheckEngine(logs, nil), `actions: "logs:*" is not one action`)
	for _, e := range engine.All() {
		assert.Subset(t, compose.ActionsOf(e, compose.ReadWrite), e.WriteOnly, e.Name)
	}
}

const sets = `permissionSets: {mail: [{Effect: Allow, Action: ses:SendEmail, Resource: "*"}],
  speech: [{Effect: Allow, Action: polly:SynthesizeSpeech, Resource: "*"}]}`

func TestAccessThatCannotWorkIsRefused(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, services, sets,
		"teams: {a: {namespaces: [shop], allowedEngines: [s3, sqs, sns, parameter, postgres], permissionSets: [mail]}}")
	text := "{apiVersion: v1, kind: Secret, metadata: {name: taken-credentials, namespace: shop}}\n"
	want := []string{"it needs the name of Secret shop/taken-credentials"}
	text += workload("shop", "taken", "resources: {a: {engine: postgres, access: readwrite}}")
	for i, c := range [][2]string{
		{"resources: {a: {engine: s3, actions: [s3:PutBucketPolicy]}}", "takes only these in actions: s3:GetObjectTagging, s3:PutObjectTagging"},
		{"resources: {a: {engine: sqs, grants: [{workload: b, actions: [sqs:SendMessage]}]}}", "takes only these in actions: sqs:PurgeQueue"},
		{"resources: {a: {engine: sns, actions: [sns:Subscribe]}}", "has no actions to add"},
		{"resources: {a: {engine: parameter, value: a, access: write}}", "no access that only writes"},
		{"resources: {a: {engine: postgres, access: write}}", "set access: readwrite"},
		{"resources: {a: {engine: s3, grants: [{workload: b, subscribe: true}]}}", "only a topic has subscribers"},
		{"uses: {a: {workload: b, resource: c, subscribers: [d]}}", "whose engine is sqs"},
		{"resources: {d: {engine: sqs, fifo: true}}, uses: {a: {workload: b, resource: c, subscribers: [d]}}", "no FIFO queues"},
		{"resources: {a: {engine: sqs, existing: a.fifo}}", "fifo: true only for such a one"},
		{"resources: {a: {engine: parameter, value: a, existing: a/b}}", "not the name of a parameter"},
		{"permissionSets: [mail, male]", "spec.permissionSets: the stack has no permission set male"},
		{"permissionSets: [speech]", "spec.permissionSets: team a may not use permission set speech"},
		{tooMuch(25), "spec: the role's policy would be"},
	} {
		text += workload("shop", fmt.Sprint("w", i), c[0])
		want = append(want, c[1])
	}
	for i := range compose.MaxAttached + 1 {
		text += "---\n" + strings.Replace(object("AppWorkloadBucket", "workloadRef: {name: full}"), "app,", fmt.Sprint("b", i, ","), 1) + "\n"
	}
	want = append(want, "spec.workloadRef: IAM attaches at most 10")
	_, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, text))
	require.NoError(t, err)
	require.Len(t, result.Findings, len(want))
	for i, message := range want {
		assert.Contains(t, result.Findings[i].Error(), message)
	}
}

// tooMuch has buckets that each need a statement of their own.
func tooMuch(count int) string {
	var entries []string
	actions := builtIn("s3").Actions
	for i := range count {
		entries = append(entries, fmt.Sprintf("b%d: {engine: s3, access: readwrite, actions: [%s]}", i, strings.Join(actions[i/5:6+i%5], ", ")))
	}
	return "resources: {" + strings.Join(entries, ", ") + "}"
}

func TestAPolicyThatIsTooLongKeepsWhatWasThereButNotWhatIsTakenBack(t *testing.T) {
	renderer := rendererOf(t, stacks(t)["aws"].Compose())
	const uses = ", uses: {jobs: {workload: owner, resource: jobs}}"
	granting := renderer.With(first(t, workload("shop", "owner", "resources: {jobs: {engine: sqs, grants: [{workload: app}]}}")))
	before := outcome(t, granting, object("Workload", tooMuch(2)+uses))
	require.Empty(t, before.Error)
	for r, keeps := range map[*compose.Renderer]bool{granting: true, renderer: false} {
		after, err := r.Step(first(t, object("Workload", tooMuch(25)+uses)), before.Objects)
		require.NoError(t, err)
		assert.Contains(t, after.Error, "that IAM takes")
		assert.False(t, after.Ready)
		assert.LessOrEqual(t, len(field(named(t, after.Objects, "access"), "spec.forProvider.policy")), 10240)
		assert.Equal(t, keeps, slices.Contains(allowed(t, after.Objects), "sqs:ReceiveMessage"))
	}
}

func TestASetIsInTheRoleOnlyWhileTheTeamHasIt(t *testing.T) {
	catalog := testutil.Config(t, "lab", sets, "teams: {a: {namespaces: [shop], permissionSets: [mail]}}").Compose()
	renderer := rendererOf(t, catalog)
	const spec = "permissionSets: [mail, speech]"
	open := outcome(t, renderer, workload("default", "app", spec))
	assert.Equal(t, []string{"ses:SendEmail", "polly:SynthesizeSpeech"}, allowed(t, open.Objects))
	assert.True(t, open.Ready)
	taken := outcome(t, renderer, workload("shop", "app", spec))
	assert.Equal(t, []string{"ses:SendEmail"}, allowed(t, taken.Objects))
	assert.Contains(t, taken.Error, "has not granted speech")
	assert.Empty(t, allowed(t, outcome(t, renderer, workload("other", "app", spec)).Objects))
}

func TestAQueueGetsAnothersTopicOnlyWithAGrantToSubscribe(t *testing.T) {
	renderer := rendererOf(t, stacks(t)["aws"].Compose())
	user := workload("bi", "reports", `resources: {inbox: {engine: sqs}, other: {engine: sqs}},
		uses: {news: {workload: orders, namespace: shop, resource: events, subscribers: [inbox]}}`)
	with := func(topic string) compose.Result {
		return outcome(t, renderer.With(first(t, workload("shop", "orders", "resources: {events: {engine: sns, "+topic+"}}"))), user)
	}
	const grant = "grants: [{workload: reports, namespace: bi, subscribe: true}]"
	granted := with(grant)
	require.Empty(t, granted.Error)
	env, subscription := variables(t, granted.Objects), part(t, granted.Objects, "TopicSubscription")
	assert.Equal(t, env["NEWS_TOPIC_ARN"], field(subscription, "spec.forProvider.topicArn"))
	assert.Equal(t, env["INBOX_QUEUE_ARN"], field(subscription, "spec.forProvider.endpoint"))
	assert.True(t, may(subscription, "Delete"))
	assert.Contains(t, field(named(t, granted.Objects, "inbox.tls"), "spec.forProvider.policy"), `{"aws:SourceArn":["`+env["NEWS_TOPIC_ARN"]+`"]}`)
	assert.NotContains(t, field(named(t, granted.Objects, "other.tls"), "spec.forProvider.policy"), "Allow")

	for topic, message := range map[string]string{
		"grants: [{workload: reports, namespace: bi, access: readwrite}]": "add {workload: reports, namespace: bi, access: read, subscribe: true}",
		"grants: [{workload: reports, subscribe: true}]":                  "has not granted",
		"region: eu-west-1, " + grant:                                     "the topic is in eu-west-1, and inbox is not",
	} {
		result := with(topic)
		assert.Contains(t, result.Error, message)
		assert.NotContains(t, kinds(result.Objects), "TopicSubscription")
		assert.NotContains(t, field(named(t, result.Objects, "inbox.tls"), "spec.forProvider.policy"), "Allow")
	}
}
