package compose_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

const wired = `uploads: {engine: s3, notify: [{to: incoming, prefix: new/}, {to: events, prefix: old/, suffix: .csv}]},
  incoming: {engine: sqs, deadLetter: {maxReceives: 3}}, events: {engine: sns, subscribers: [incoming]},
  ordered: {engine: sqs, fifo: true, deadLetter: {}},
  carts: {engine: dynamodb, ttl: expiresAt, indexes: {byUser: {partitionKey: userId}, byDay: {partitionKey: day, sortKey: userId}}}`

func named(t *testing.T, objects []*unstructured.Unstructured, name string) *unstructured.Unstructured {
	t.Helper()
	i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetAnnotations()[compose.PartAnnotation] == name })
	require.GreaterOrEqual(t, i, 0, name)
	return objects[i]
}

func variables(t *testing.T, objects []*unstructured.Unstructured) map[string]string {
	data, _, _ := unstructured.NestedStringMap(part(t, objects, "ConfigMap").Object, "data")
	return data
}

func policyOf(t *testing.T, objects []*unstructured.Unstructured, name string) testutil.Policy {
	return testutil.ParsePolicy(t, field(named(t, objects, name), "spec.forProvider.policy"))
}

// The API server refuses a definition whose rules could cost too much.
func TestTheAPIServerTakesEveryKindsSchema(t *testing.T) {
	for _, cfg := range []*config.Config{stacks(t)["aws"], testutil.Config(t, "lab")} {
		for _, kind := range compose.Kinds() {
			crd := extv1.CustomResourceDefinition{Spec: extv1.CustomResourceDefinitionSpec{
				Group: kind.Group, Scope: extv1.NamespaceScoped, Names: extv1.CustomResourceDefinitionNames{Kind: kind.Name, Plural: kind.GVR().Resource},
				Versions: []extv1.CustomResourceDefinitionVersion{{
					Name: compose.Version, Served: true, Storage: true, Schema: &extv1.CustomResourceValidation{OpenAPIV3Schema: cfg.Compose().Schema(kind)},
				}},
			}}
			crd.Name = kind.GVR().GroupResource().String()
			extv1.SetObjectDefaults_CustomResourceDefinition(&crd)
			var internal apiextensions.CustomResourceDefinition
			require.NoError(t, extv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&crd, &internal, nil))
			assert.Empty(t, crdvalidation.ValidateCustomResourceDefinition(t.Context(), &internal), kind.Name)
		}
	}
}

func TestOnlyAWiredSenderInOurAccountMaySend(t *testing.T) {
	for stack, topicPolicy := range map[string]string{"aws": "events.main", "lab": "events.senders"} {
		cfg := stacks(t)[stack]
		objects := render(t, cfg, cases()["wired"]).Objects
		env, account := variables(t, objects), cfg.Outputs().AccountID
		bucket, topic := "arn:aws:s3:::"+env["UPLOADS_BUCKET_NAME"], env["EVENTS_TOPIC_ARN"]
		for _, c := range []struct{ part, action, resource, service, source string }{
			{"incoming.tls", "sqs:SendMessage", env["INCOMING_QUEUE_ARN"], "s3.amazonaws.com", bucket},
			{"incoming.tls", "sqs:SendMessage", env["INCOMING_QUEUE_ARN"], "sns.amazonaws.com", topic},
			{topicPolicy, "sns:Publish", topic, "s3.amazonaws.com", bucket},
			{"events.key", "kms:GenerateDataKey", "a-key", "s3.amazonaws.com", bucket},
		} {
			policy := policyOf(t, objects, c.part).For(c.service)
			allows := func(action, source, account string) bool {
				return policy.Allows(action, c.resource, map[string]string{
					"aws:SourceArn": source, "aws:SourceAccount": account, "aws:PrincipalIsAWSService": "true", "aws:SecureTransport": "false",
				})
			}
			assert.True(t, allows(c.action, c.source, account), c)
			assert.False(t, allows(c.action, c.source+"x", account), c)
			assert.False(t, allows(c.action, c.source, "999999999999"), c)
			assert.False(t, allows("sqs:ReceiveMessage", c.source, account), c)
		}
		for _, name := range []string{"incoming.tls", topicPolicy} {
			assert.Equal(t, stack == "aws", strings.Contains(field(named(t, objects, name), "spec.forProvider.policy"), "DenyPlainHTTP"), name)
		}
		assert.Equal(t, "known-after-creation", field(named(t, objects, "events.main"), "spec.forProvider.kmsMasterKeyId"),
			"S3 cannot publish to a topic that has the key which AWS manages")
	}
}

func TestWhatTheWiringAddsGoesWithItUnlessItHoldsData(t *testing.T) {
	const plain = "uploads: {engine: s3}, incoming: {engine: sqs}, events: {engine: sns}, ordered: {engine: sqs, fifo: true}, carts: {engine: dynamodb}"
	for _, stack := range []string{"lab", "aws"} {
		stays := map[string]bool{}
		for _, o := range render(t, stacks(t)[stack], object("Workload", "resources: {"+plain+"}")).Objects {
			stays[o.GetAnnotations()[compose.PartAnnotation]] = true
		}
		for _, o := range render(t, stacks(t)[stack], cases()["wired"]).Objects {
			name := o.GetAnnotations()[compose.PartAnnotation]
			if !stays[name] {
				deleted := strings.ContainsAny(fmt.Sprint(spec(o, "managementPolicies")), "*D")
				assert.Equal(t, !strings.Contains(name, ".dead") && name != "events.key", deleted, name)
			}
		}
	}
}

func TestANotificationWaitsForThePolicyOfItsTarget(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		result := next(t, stacks(t)["aws"], cases()["wired"], func(o *unstructured.Unstructured) bool {
			return o.GetKind() != "BucketNotification" && (allowed || o.GetAnnotations()[compose.PartAnnotation] != "incoming.tls")
		})
		assert.Equal(t, allowed, slices.Contains(kinds(result.Objects), "BucketNotification"))
	}
}

func TestADeadLetterQueueIsOfItsQueuesSortAndHasAValidName(t *testing.T) {
	long := strings.Repeat("e", 63)
	objects := render(t, stacks(t)["aws"], object("Workload", "resources: {"+long+": {engine: sqs, fifo: true, deadLetter: {}}}")).Objects
	env, dead := variables(t, objects), named(t, objects, long+".dead")
	rule, _ := awsapi.NameRuleOf("sqs", "Queue")
	require.NoError(t, rule.Check(field(dead, "spec.forProvider.name")))
	assert.Regexp(t, `-dlq-[0-9a-f]{16}\.fifo$`, field(dead, "spec.forProvider.name"))
	queue, arn := env[strings.ToUpper(long)+"_QUEUE_ARN"], env[strings.ToUpper(long)+"_DLQ_ARN"]
	assert.JSONEq(t, `{"maxReceiveCount": 5, "deadLetterTargetArn": "`+arn+`"}`, field(named(t, objects, long+".redrive"), "spec.forProvider.redrivePolicy"))
	assert.JSONEq(t, `{"redrivePermission": "byQueue", "sourceQueueArns": ["`+queue+`"]}`, field(dead, "spec.forProvider.redriveAllowPolicy"))
	assert.True(t, policyOf(t, objects, "access").Allows("sqs:ReceiveMessage", arn, map[string]string{"aws:SecureTransport": "true"}))
}

func TestTheRoleMayQueryIndexesAndExpiryIsSwitchedOff(t *testing.T) {
	cfg := stacks(t)["aws"]
	objects := render(t, cfg, cases()["wired"]).Objects
	index := "arn:aws:dynamodb:us-east-1:012345678901:table/" + variables(t, objects)["CARTS_TABLE_NAME"] + "/index/byUser"
	assert.True(t, policyOf(t, objects, "access").Allows("dynamodb:Query", index, map[string]string{"aws:SecureTransport": "true"}))

	for ours, want := range map[bool]string{true: `{"attributeName":"at","enabled":false}`, false: "null"} {
		result := next(t, cfg, cases()["dynamodb"], func(o *unstructured.Unstructured) bool {
			if ours && o.GetKind() == "Table" {
				set(t, o, "spec.forProvider.ttl", "{enabled: true, attributeName: at}")
				o.SetLabels(map[string]string{"platform.io/expires": "true"})
			}
			return seeing(t, "Table", "id: x, ttl: {enabled: true, attributeName: at}")(o)
		})
		ttl, err := json.Marshal(spec(part(t, result.Objects, "Table"), "forProvider").(map[string]any)["ttl"])
		require.NoError(t, err)
		assert.JSONEq(t, want, string(ttl), "an expiry that the catalog did not set is left alone")
	}
}

func TestWiringThatCannotWorkIsRefused(t *testing.T) {
	const all = "teams: {retail: {namespaces: [shop], allowedEngines: [s3, sqs, sns, dynamodb, postgres, parameter]}}"
	cfg := testutil.Config(t, "prod", testutil.AWS, "services: [dynamodb, iam, rds, s3, sns, sqs, ssm]", all)
	const targets = "q: {engine: sqs}, f: {engine: sqs, fifo: true}, t: {engine: sns}, far: {engine: sqs, region: eu-west-1}, a: "
	for entry, want := range map[string]string{
		"{engine: s3, notify: [{to: q, prefix: a}, {to: nope, prefix: b}]}":              "a.notify names nope, which is not an entry of this Workload",
		"{engine: s3, notify: [{to: a}]}":                                                "a.notify names a, whose engine is not sqs or sns",
		"{engine: s3, notify: [{to: f}]}":                                                "names f, which is a FIFO queue",
		"{engine: s3, notify: [{to: far}]}":                                              "names far, which is in another region",
		"{engine: s3, notify: [{to: t}]}":                                                "add kms to awslab:services",
		"{engine: s3, notify: [{to: q, prefix: a}, {to: q, prefix: ab}]}":                "S3 refuses two items that can match one key",
		"{engine: s3, notify: [{to: q, prefix: a}, {to: q, suffix: b}]}":                 "S3 refuses two items that can match one key",
		"{engine: s3, notify: [{to: q, suffix: .a}, {to: q, suffix: .b}]}":               "",
		"{engine: s3, region: us-east-1, notify: [{to: q}]}":                             "",
		"{engine: sns, subscribers: [nope]}":                                             "a.subscribers names nope",
		"{engine: sns, subscribers: [t]}":                                                "whose engine is not sqs;",
		"{engine: sns, subscribers: [f]}":                                                "which is a FIFO queue",
		"{engine: sns, subscribers: [q, q]}":                                             "subscribers",
		"{engine: sns, deadLetter: {}}":                                                  "deadLetter is an option of sqs only",
		"{engine: dynamodb, indexes: {by: {partitionKey: x}}}":                           "name each index with 3",
		"{engine: dynamodb, indexes: {byId: {partitionKey: id}}}":                        "an index needs two different keys",
		"{engine: dynamodb, indexes: {byTime: {partitionKey: id, sortKey: t}}}":          "",
		"{engine: dynamodb, ttl: at, indexes: {byTime: {partitionKey: x, sortKey: at}}}": "ttl names a number",
		"{engine: parameter}":                                                            "a parameter needs a value",
		"{engine: parameter, value: '${file(\"x\")}'}":                                   "a value cannot have",
		"{engine: parameter, value: " + strings.Repeat("é", 2049) + "}":                  "SSM takes 4096 bytes",
		"{engine: postgres, access: readwrite, grants: [{workload: b}]}":                 "cannot be taken back",
		"{engine: secret}": "does not list secretsmanager in awslab:services",
	} {
		_, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, object("Workload", "resources: {"+targets+entry+"}")))
		require.NoError(t, err)
		if want == "" {
			assert.Empty(t, result.Findings, entry)
		} else if assert.Len(t, result.Findings, 1, entry) {
			assert.Contains(t, result.Findings[0].Error(), want)
		}
	}
}

func TestAParametersValueStaysText(t *testing.T) {
	for _, value := range []string{"a: b\n---\n- c", `"'\`, "true", " é😀 }} $x # "} {
		quoted, err := json.Marshal(value)
		require.NoError(t, err)
		objects := render(t, stacks(t)["aws"], object("Workload", "resources: {a: {engine: parameter, value: "+string(quoted)+"}}")).Objects
		assert.Equal(t, value, field(part(t, objects, "Parameter"), "spec.forProvider.insecureValue"))
	}
}
