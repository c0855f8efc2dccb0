//go:build live

package tests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	gatewaytypes "github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// sample is one resource with one tag, seen from both sides.
type sample struct {
	kind, name, key, value, next string
	*labtest.Object
}

func (r *sample) manifest(value string) string {
	service, kind, _ := strings.Cut(r.kind, "/")
	fields := map[string]string{"Role": kit.RoleFields, "Table": kit.TableFields, "Queue": "name: " + r.name + ", ", "RestAPI": "name: " + r.name + ", "}[kind]
	if kind == "RestAPI" {
		// LocalStack never returns an API's changed tags, so its description stands for one.
		return kit.Resource(service, kind, r.name, fmt.Sprintf("%sdescription: %q", fields, value))
	}
	return kit.Resource(service, kind, r.name, fmt.Sprintf("%stags: {%q: %q}", fields, r.key, value))
}

func collect[Tag any](tags []Tag, pair func(Tag) (*string, *string)) map[string]string {
	all := map[string]string{}
	for _, tag := range tags {
		key, value := pair(tag)
		all[*key] = *value
	}
	return all
}

// tags fails if the resource is not in AWS.
func (r *sample) tags(ctx context.Context, s *kit.Stack) (map[string]string, error) {
	id, arn := r.Text("status.atProvider.id"), r.Text("status.atProvider.arn")
	switch r.GetKind() {
	case "Bucket":
		out, err := s.S3.GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: &id})
		return collect(cmp.Or(out, &s3.GetBucketTaggingOutput{}).TagSet, func(t s3types.Tag) (*string, *string) { return t.Key, t.Value }), err
	case "Role":
		out, err := s.IAM.ListRoleTags(ctx, &iam.ListRoleTagsInput{RoleName: &id})
		return collect(cmp.Or(out, &iam.ListRoleTagsOutput{}).Tags, func(t iamtypes.Tag) (*string, *string) { return t.Key, t.Value }), err
	case "Table":
		_, absent := s.DynamoDB.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &id})
		out, err := s.DynamoDB.ListTagsOfResource(ctx, &dynamodb.ListTagsOfResourceInput{ResourceArn: &arn})
		return collect(cmp.Or(out, &dynamodb.ListTagsOfResourceOutput{}).Tags, func(t dynamotypes.Tag) (*string, *string) { return t.Key, t.Value }), cmp.Or(absent, err)
	case "Topic":
		_, absent := s.SNS.GetTopicAttributes(ctx, &sns.GetTopicAttributesInput{TopicArn: &arn})
		out, err := s.SNS.ListTagsForResource(ctx, &sns.ListTagsForResourceInput{ResourceArn: &arn})
		return collect(cmp.Or(out, &sns.ListTagsForResourceOutput{}).Tags, func(t snstypes.Tag) (*string, *string) { return t.Key, t.Value }), cmp.Or(absent, err)
	case "Queue":
		out, err := s.SQS.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: &id})
		return cmp.Or(out, &sqs.ListQueueTagsOutput{}).Tags, err
	}
	out, err := s.Gateway.GetRestApi(ctx, &apigateway.GetRestApiInput{RestApiId: &id})
	return map[string]string{r.key: *cmp.Or(cmp.Or(out, &apigateway.GetRestApiOutput{}).Description, new(""))}, err
}

// tamper changes the tag behind Crossplane's back.
func (r *sample) tamper(ctx context.Context, s *kit.Stack) (err error) {
	id, arn, value := r.Text("status.atProvider.id"), r.Text("status.atProvider.arn"), "tampered"
	switch r.GetKind() {
	case "Bucket":
		_, err = s.S3.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: &id, Tagging: &s3types.Tagging{TagSet: []s3types.Tag{{Key: &r.key, Value: &value}}}})
	case "Role":
		_, err = s.IAM.TagRole(ctx, &iam.TagRoleInput{RoleName: &id, Tags: []iamtypes.Tag{{Key: &r.key, Value: &value}}})
	case "Table":
		_, err = s.DynamoDB.TagResource(ctx, &dynamodb.TagResourceInput{ResourceArn: &arn, Tags: []dynamotypes.Tag{{Key: &r.key, Value: &value}}})
	case "Topic":
		_, err = s.SNS.TagResource(ctx, &sns.TagResourceInput{ResourceArn: &arn, Tags: []snstypes.Tag{{Key: &r.key, Value: &value}}})
	case "Queue":
		_, err = s.SQS.TagQueue(ctx, &sqs.TagQueueInput{QueueUrl: &id, Tags: map[string]string{r.key: value}})
	default:
		_, err = s.Gateway.UpdateRestApi(ctx, &apigateway.UpdateRestApiInput{RestApiId: &id,
			PatchOperations: []gatewaytypes.PatchOperation{{Op: "replace", Path: new("/description"), Value: &value}}})
	}
	return err
}

func (r *sample) tagged(s *kit.Stack, value string) func(context.Context) error {
	return func(ctx context.Context) error {
		tags, err := r.tags(ctx, s)
		return errors.Join(err, kit.Want("tag "+r.key+" of "+r.kind+" "+r.name, tags[r.key], value))
	}
}

func generate(count int) []*sample {
	text := rapid.StringMatching(`[A-Za-z0-9éü][A-Za-z0-9éü _.:/=+@-]{0,20}[A-Za-z0-9]`)
	one := rapid.Custom(func(t *rapid.T) *sample {
		value := text.Draw(t, "value")
		return &sample{
			name: rapid.StringMatching(`[a-w](-?[a-z0-9]){0,20}`).Draw(t, "name"), key: rapid.StringMatching(`[A-Zb-z][A-Za-z0-9_.-]{0,15}`).Draw(t, "key"),
			value: value, next: text.Filter(func(next string) bool { return next != value }).Draw(t, "next"),
		}
	})
	kinds := []string{"s3/Bucket", "iam/Role", "dynamodb/Table", "sns/Topic", "sqs/Queue", "apigateway/RestAPI"}
	var all []*sample
	for seed := range count {
		r := one.Example(seed)
		r.kind, r.name = kinds[seed%len(kinds)], labtest.Name(r.name)
		all = append(all, r)
	}
	return all
}

func TestGeneratedResourcesKeepTheLifecycleProperties(t *testing.T) {
	s := alone(t)
	namespace, all := s.Namespace(t), generate(102)
	apply := func(t *testing.T, value func(*sample) string) []*labtest.Object {
		var text strings.Builder
		for _, r := range all {
			text.WriteString(r.manifest(value(r)))
		}
		return s.Apply(t, namespace, text.String())
	}
	first := func(r *sample) string { return r.value }
	objects, ids := apply(t, first), map[string]string{}
	step := func(name string, run func(t *testing.T)) { require.True(t, t.Run(name, run)) }

	step("a valid manifest makes the resource, and its status has the ARN and id", func(t *testing.T) {
		s.Wait(t, objects...)
		for i, r := range all {
			r.Object = objects[i]
			ids[r.name] = r.Text("status.atProvider.id")
			assert.NotEmpty(t, ids[r.name], r.name)
			assert.Regexp(t, "^arn:aws:", r.Text("status.atProvider.arn"))
			assert.NoError(t, r.tagged(s, r.value)(t.Context()))
		}
	})
	step("applying it again changes nothing and duplicates nothing", func(t *testing.T) {
		s.Wait(t, objects...)
		for i, again := range apply(t, first) {
			assert.Equal(t, objects[i].GetGeneration(), again.GetGeneration(), again.GetName())
		}
		// An API's name need not be unique, so a second create would succeed.
		apis := map[string]int{}
		for _, api := range kit.Must(s.Gateway.GetRestApis(t.Context(), &apigateway.GetRestApisInput{Limit: new(int32(500))}))(t).Items {
			apis[*api.Name]++
		}
		for _, r := range all {
			if r.GetKind() == "RestAPI" {
				assert.Equal(t, 1, apis[r.name], r.name)
			}
		}
	})
	step("an update happens in place and shows in the status", func(t *testing.T) {
		apply(t, func(r *sample) string { return r.next })
		for _, r := range all {
			s.Eventually(t, func(ctx context.Context) error {
				if err := r.Ready(ctx); err != nil {
					return err
				}
				shown := r.Object.Object["status"].(map[string]any)["atProvider"].(map[string]any)["tags"].(map[string]any)[r.key]
				if r.GetKind() == "RestAPI" {
					shown = r.Text("status.atProvider.description")
				}
				return errors.Join(r.tagged(s, r.next)(ctx), kit.Want("the status of "+r.name, shown, any(r.next)))
			})
			assert.Equal(t, ids[r.name], r.Text("status.atProvider.id"))
		}
	})
	step("a change behind Crossplane's back is reverted within two polls", func(t *testing.T) {
		deadlines := map[string]time.Time{}
		for _, r := range all {
			require.NoError(t, r.tamper(t.Context(), s))
			deadlines[r.name] = time.Now().Add(2 * poll(t, s))
		}
		for _, r := range all {
			s.Within(t, max(time.Until(deadlines[r.name]), 2*time.Second), r.tagged(s, r.next))
		}
	})
	// Nothing after this has a deadline that other tests' load could break.
	t.Parallel()
	step("every resource comes to rest", func(t *testing.T) { s.AtRest(t, objects...) })
	step("the AWS resource is gone before the finalizer is", func(t *testing.T) {
		for _, r := range all {
			require.NotEmpty(t, r.GetFinalizers())
			require.NoError(t, r.API.Delete(t.Context(), r.GetName(), metav1.DeleteOptions{}))
		}
		left := all
		s.Eventually(t, func(ctx context.Context) error {
			var still []*sample
			for _, r := range left {
				if _, err := r.API.Get(ctx, r.GetName(), metav1.GetOptions{}); err == nil {
					still = append(still, r)
				} else if _, err := r.tags(ctx, s); assert.Error(t, err, "%s %s is still in AWS", r.kind, r.name) {
					assert.Regexp(t, "NotFound|NoSuch|NonExistent|DoesNotExist", err.Error())
				}
			}
			left = still
			return kit.Want("the number of objects", len(left), 0)
		})
	})
}

func TestBucketTagChangesAndTheBucketStaysSynced(t *testing.T) {
	s := connect(t)
	namespace, r := "default", &sample{kind: "s3/Bucket", name: labtest.Name("reports"), key: "team"}
	r.Object = s.Apply(t, namespace, r.manifest("a"))[0]
	s.Within(t, 2*time.Minute, r.Ready)
	s.ApplyAndWait(t, namespace, r.manifest("b"))
	s.Eventually(t, r.tagged(s, "b"))
	for end := time.Now().Add(2 * poll(t, s)); time.Now().Before(end); time.Sleep(time.Second) {
		require.NoError(t, r.Ready(t.Context()))
	}
	assert.NoError(t, r.tagged(s, "b")(t.Context()))
}

func TestInvalidManifestIsRefused(t *testing.T) {
	s := connect(t)
	for cause, manifest := range map[string]string{
		"functionName": kit.Resource("lambda", "Function", "invalid", "functionName: x"),
		"region":       strings.Replace(kit.Resource("s3", "Bucket", "invalid", ""), "region: us-east-1,", "", 1),
		"tags":         kit.Resource("s3", "Bucket", "invalid", "tags: [a]"),
		"spec.forProvider.name is a required parameter": kit.Resource("apigateway", "RestAPI", "invalid", ""),
	} {
		_, err := s.TryApply(t, "default", manifest)
		assert.ErrorContains(t, err, cause)
	}
}

func TestFailingDeleteIsReportedAndEndsWithItsCause(t *testing.T) {
	s := connect(t)
	name := labtest.Name("full")
	bucket := s.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", name, ""))[0]
	s.Put(t, name, "key", "data")
	require.NoError(t, bucket.API.Delete(t.Context(), name, metav1.DeleteOptions{}))
	s.Eventually(t, kit.Fails(bucket, "Synced", "BucketNotEmpty"))
	assert.Equal(t, "data", s.Get(t, name, "key"))
	kit.Must(s.S3.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: &name, Key: new("key")}))(t)
	s.Delete(t, bucket)
	_, err := s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name})
	assert.ErrorContains(t, err, "NotFound")
}

func TestFailedCreateAndUpdateHaveTheirCauseInTheStatus(t *testing.T) {
	s := connect(t)
	namespace, name := "default", labtest.Name("failing")
	role := s.Apply(t, namespace, kit.Resource("iam", "RolePolicyAttachment", name, "role: absent, policyArn: 'arn:aws:iam::aws:policy/ReadOnlyAccess'"))[0]
	s.Eventually(t, kit.Fails(role, "Synced", "NoSuchEntity"))

	table := s.ApplyAndWait(t, namespace, kit.Resource("dynamodb", "Table", name, kit.TableFields))[0]
	// The cluster admits a field's first value, so this edit reaches the provider.
	s.Apply(t, namespace, kit.Resource("dynamodb", "Table", name, "rangeKey: at, "+strings.Replace(kit.TableFields, "[", "[{name: at, type: S}, ", 1)))
	s.Eventually(t, kit.Fails(table, "Synced", "range_key"))
	status, _ := kit.Condition(table, "Ready")
	assert.Equal(t, "True", status)
	s.ApplyAndWait(t, namespace, kit.Resource("dynamodb", "Table", name, kit.TableFields))
}

func TestObserveOnlyAndOrphaningPoliciesLeaveTheResource(t *testing.T) {
	s := connect(t)
	namespace, name := "default", labtest.Name("orphan")
	manifest := kit.Resource("s3", "Bucket", name, "")
	s.Delete(t, s.ApplyAndWait(t, namespace, manifest+"  managementPolicies: [Observe, Create, Update, LateInitialize]\n")...)
	// With its name given, no edit brings a second reconcile, and it must not wait for a poll.
	manifest = strings.Replace(manifest, "metadata: {", "metadata: {annotations: {crossplane.io/poll-interval: 24h, crossplane.io/external-name: "+name+"}, ", 1)
	observer := s.ApplyAndWait(t, namespace, manifest+"  managementPolicies: [Observe]\n")[0]
	assert.Equal(t, "arn:aws:s3:::"+name, observer.Text("status.atProvider.arn"))
	s.Delete(t, observer)
	kit.Must(s.S3.DeleteBucket(t.Context(), &s3.DeleteBucketInput{Bucket: &name}))(t)
}

func TestDeletingANamespaceDeletesItsResourcesAlone(t *testing.T) {
	s := connect(t)
	doomed, name, kept := s.Namespace(t), labtest.Name("doomed"), labtest.Name("kept")
	other := s.Apply(t, s.Namespace(t), kit.Resource("s3", "Bucket", kept, ""))[0]
	s.AtRest(t, s.ApplyAndWait(t, doomed, kit.Resource("s3", "Bucket", name, "")+kit.Resource("sqs", "Queue", name, "name: "+name))...)
	s.Delete(t, s.Ref(t, "v1", "Namespace", "", doomed))
	_, err := s.S3.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &name})
	assert.ErrorContains(t, err, "NotFound")
	assert.Empty(t, kit.Must(s.SQS.ListQueues(t.Context(), &sqs.ListQueuesInput{QueueNamePrefix: &name}))(t).QueueUrls)
	assert.NoError(t, other.Ready(t.Context()))
}
