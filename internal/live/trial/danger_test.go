package trial

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
)

// object is a managed resource of "<service>/<Kind>" in the namespace shop, with the label app=<name>.
func object(t *testing.T, kind, name, arguments, more string) health.Object {
	t.Helper()
	service, kind, _ := strings.Cut(kind, "/")
	var o health.Object
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: %s.aws.m.upbound.io/v1beta1, kind: %s, "+
		"metadata: {name: %s, namespace: shop, labels: {app: %[3]s}}, spec: {forProvider: {%s}, %s}}",
		service, kind, name, arguments, more), &o))
	return o
}

func (d danger) String() string {
	switch {
	case d.name == "":
		return "safe"
	case d.lookFor == nil:
		return "refuse " + d.kind + " " + d.name
	}
	return strings.TrimSpace(fmt.Sprintf("look for %s %s %s",
		d.lookFor.Kind, d.lookFor.Annotations[awsapi.ExternalName], d.lookFor.Argument("bucket")))
}

func TestWhatAnObjectWouldTouchIsFoundHoweverItNamesIt(t *testing.T) {
	const (
		retains  = "managementPolicies: [Observe, Create, Update]"
		observes = "managementPolicies: [Observe]"
		policy   = "s3/BucketPolicy"
	)
	composite, watcher := &subject{}, &subject{}
	among := kin{foreseen: []foreseen{
		{member{Object: object(t, "s3/Bucket", "new", "", ""), subject: composite}, true},
		{member{Object: object(t, "s3/Bucket", "watched", "", observes), subject: watcher}, true},
		{member{Object: object(t, "sqs/Queue", "q", "name: jobs", ""), subject: composite}, true},
		{member{Object: object(t, "iam/Policy", "new", "", ""), subject: composite}, true},
	}}
	for _, kind := range []string{"s3/Bucket", "iam/Policy", "sns/Topic"} {
		live := object(t, kind, "theirs", "", "")
		live.Annotations = map[string]string{awsapi.ExternalName: "their-data"}
		among.live = append(among.live, live)
	}
	for _, c := range []struct {
		partOf                      *subject
		kind, arguments, more, want string
	}{
		{nil, "s3/Bucket", "", "", "look for Bucket x"},
		{composite, "s3/Bucket", "", "", "look for Bucket x"},
		{composite, "s3/Bucket", "", retains, "look for Bucket x"},
		{nil, "s3/Bucket", "", "managementPolicies: [Observe, Update]", "look for Bucket x"},
		{nil, "s3/Bucket", "", observes, "safe"},
		{nil, "kms/Key", "", "", "safe"},
		{nil, "rds/SubnetGroup", "", "", "look for SubnetGroup x"},
		{nil, "sqs/Queue", "name: jobs", retains, "look for Queue jobs"},

		{nil, policy, "bucket: new", "", "safe"},
		{composite, policy, "bucket: other", "", "look for Bucket other"},
		{nil, policy, "", "initProvider: {bucket: other}", "look for Bucket other"},
		{nil, policy, "bucket: watched", "", "refuse Bucket watched"},
		{nil, policy, "bucketRef: {name: new}", "", "safe"},
		{nil, policy, "bucketRef: {name: absent}", "", "safe"},
		{nil, policy, "bucketRef: {name: watched}", "", "refuse Bucket watched"},
		{composite, policy, "bucketRef: {name: theirs}", retains, "refuse Bucket their-data"},
		{nil, policy, "bucketRef: {name: theirs, namespace: other}", "", "safe"},
		{nil, policy, "bucketSelector: {matchLabels: {app: new}}", "", "safe"},
		{nil, policy, "bucketSelector: {matchLabels: {app: theirs}}", "", "refuse Bucket their-data"},
		{composite, policy, "bucketSelector: {}", "", "refuse Bucket watched"},
		{composite, policy, "bucketSelector: {matchControllerRef: true}", "", "safe"},
		{watcher, policy, "bucketSelector: {matchControllerRef: true}", "", "refuse Bucket watched"},
		{composite, policy, "bucket: " + managed.Unknown, "", "safe"},
		{watcher, policy, "bucket: " + managed.Unknown, "", "refuse Bucket watched"},
		{nil, "sqs/QueuePolicy", "queueUrl: 'http://aws/0/jobs'", "", "safe"},
		{nil, "sqs/QueuePolicy", "queueUrl: 'http://aws/0/jobs', region: eu-west-1", "", "look for Queue jobs"},
		{nil, "sns/TopicSubscription", "topicArn: 'arn:aws:sns:r:0:news'", "", "look for Topic news"},
		{nil, "sns/TopicSubscription", "topicArnRef: {name: theirs}", "", "refuse Topic their-data"},

		{nil, "s3/Object", "key: k, bucketRef: {name: new}", "", "safe"},
		{nil, "s3/Object", "key: k, bucket: other", "", "look for Object x other"},
		{nil, "s3/Object", "key: k, bucketSelector: {matchLabels: {app: theirs}}", "", "look for Object x their-data"},
		{nil, "iam/RolePolicy", "role: other", "", "look for RolePolicy x"},
		{nil, "iam/RolePolicyAttachment", "role: other, policyArnRef: {name: new}", "", "safe"},
		{nil, "iam/RolePolicyAttachment", "role: other, policyArnRef: {name: theirs}", "", "refuse Role other"},
	} {
		p := foreseen{member{Object: object(t, c.kind, "x", c.arguments, c.more), subject: c.partOf}, c.partOf != nil}
		assert.Equal(t, c.want, among.dangerOf(p).String(), "%s {%s} %s", c.kind, c.arguments, c.more)
	}
}

func TestOnlyWhatTheTrialMadeAndAPolicyRetainsIsRemovedAfterwards(t *testing.T) {
	const retains = "managementPolicies: [Observe, Create, Update]"
	for name, c := range map[string]struct {
		kind, policy         string
		created, found, want bool
	}{
		"made and retained":       {"s3/Bucket", retains, true, false, true},
		"made and orphaned":       {"s3/Bucket", "deletionPolicy: Orphan", true, false, true},
		"deleted with its object": {"s3/Bucket", "", true, false, false},
		"adopted":                 {"s3/Bucket", retains, false, false, false},
		"a queue that SQS had":    {"sqs/Queue", retains, true, true, false},
		"a setting of another":    {"s3/BucketPolicy", retains, true, false, false},
	} {
		m := member{Object: object(t, c.kind, "x", "", c.policy), found: c.found}
		m.Status.AtProvider.ID = "x"
		if c.created {
			m.Annotations = map[string]string{"crossplane.io/external-create-pending": "2030-01-01T12:00:00Z"}
		}
		assert.Equal(t, c.want, m.retained(), name)
	}
}

func TestARemoverLiftsWhatWouldKeepItsResource(t *testing.T) {
	for _, c := range []struct{ kind, arguments, want string }{
		{"s3/Bucket", "", "{forProvider: {forceDestroy: true}, managementPolicies: [Observe, Delete]}"},
		{"secretsmanager/Secret", "", "{forProvider: {recoveryWindowInDays: 0}, managementPolicies: [Observe, Delete]}"},
		{
			"rds/Instance", "deletionProtection: true, passwordSecretRef: {name: gone}, kmsKeyIdRef: {name: gone}",
			"{forProvider: {deletionProtection: false, skipFinalSnapshot: true}, " +
				"managementPolicies: [Observe, Create, Update, Delete]}",
		},
	} {
		made := remover(member{Object: object(t, c.kind, "x", c.arguments, "")})
		spec, _, err := unstructured.NestedMap(made.Object, "spec")
		require.NoError(t, err)
		got, err := yaml.Marshal(spec)
		require.NoError(t, err)
		assert.YAMLEq(t, c.want, string(got), c.kind)
	}
}

func TestACaseCannotSteerATerminal(t *testing.T) {
	const hostile = "x\x1b[2J\n::error::y"
	assert.NotRegexp(t, "(?m)\x1b|^ *::", Case{Name: hostile, Outcome: Failed, Detail: hostile}.String())
}
