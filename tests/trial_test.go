//go:build live

package tests

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func functionWithCodeIn(bucket string) string {
	return kit.Resource("iam", "Role", bucket, kit.RoleFields) +
		kit.Resource("lambda", "Function", bucket, "runtime: python3.12, handler: index.handler, "+
			"role: 'arn:aws:iam::000000000000:role/"+bucket+"', s3Key: code.zip, s3Bucket: "+bucket)
}

func TestTestWaitsForAFunctionWhoseCodeComesLate(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	name := labtest.Name("late")
	code := base64.StdEncoding.EncodeToString([]byte(zipped(t, "def handler(event, context): pass")))
	out := kit.Must(awslab(t, "", "test", "--namespace", s.Namespace(t), file(t, functionWithCodeIn(name)+
		kit.Resource("s3", "Bucket", name, "")+
		kit.Resource("s3", "Object", name, "key: code.zip, bucketRef: {name: "+name+"}, contentBase64: "+code))))(t)
	assert.Equal(t, 4, strings.Count(out, "Ready and at rest"))
}

func TestTestEndsEarlyForAFunctionWhoseCodeNeverComes(t *testing.T) {
	s := connect(t)
	needFunctions(t, s)
	name := labtest.Name("never")
	out, err := awslab(t, "", "test", "--namespace", s.Namespace(t),
		file(t, functionWithCodeIn(name)+kit.Resource("s3", "Bucket", name, "")))
	require.ErrorContains(t, err, "1 failed")
	assert.NotContains(t, err.Error(), "within 10m")
	assert.Contains(t, out, "[create-failed]")
}

func TestARetainingWorkloadIsTestedTwiceAndNeverAdopts(t *testing.T) {
	s := connect(t)
	const namespace = "default"
	workload := kit.Workload(labtest.Name("twice"), "Retain", "files: {engine: s3}")
	path := file(t, workload)
	assert.Contains(t, kit.Must(awslab(t, "", "test", "--namespace", namespace, path))(t), "which the test then removed")
	kit.Must(awslab(t, "", "test", "--namespace", namespace, path))(t)

	mine := s.ApplyAndWait(t, namespace, workload)[0]
	bucket := s.Variables(t, mine)["FILES_BUCKET_NAME"]
	s.Delete(t, mine)
	_, err := awslab(t, "", "test", "--namespace", namespace, path)
	require.ErrorContains(t, err, "nothing was applied")
	assert.ErrorContains(t, err, "AWS already has the Bucket "+bucket)
	kit.Must(s.S3.DeleteBucket(t.Context(), &s3.DeleteBucketInput{Bucket: &bucket}))(t)
}

// composing is a platform whose one composite composes one resource.
func composing(group, resource string) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: things.%[1]s}
spec:
  group: %[1]s
  names: {kind: Thing, plural: things}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: %[1]s}
spec:
  compositeTypeRef: {apiVersion: %[1]s/v1, kind: Thing}
  pipeline:
    - step: part
      functionRef: {name: function-go-templating}
      input:
        {apiVersion: gotemplating.fn.crossplane.io/v1beta1, kind: GoTemplate, source: Inline,
          inline: {template: %[2]q}}
---
{apiVersion: %[1]s/v1, kind: Thing, metadata: {name: thing}, spec: {}}
`, group, strings.Replace(resource, "metadata: {",
		"metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: part}, ", 1))
}

func TestTestRefusesAPartOrASelectorThatWouldChangeABucketOfTheLab(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("theirs")
	s.ApplyAndWait(t, namespace, kit.Resource("s3", "Bucket", name, ""))
	versioning := func(bucket string) string {
		return kit.Resource("s3", "BucketVersioning", "v", bucket+", versioningConfiguration: {status: Enabled}")
	}
	group := name + ".example.org"
	for manifest, says := range map[string]string{
		versioning("bucketSelector: {}"):                         "this would change Bucket " + name,
		composing(group, versioning("bucket: "+name)):            "this would change Bucket " + name,
		composing(group, kit.Resource("s3", "Bucket", name, "")): name + " -n " + namespace + " exists",
	} {
		_, err := awslab(t, "", "test", "--namespace", namespace, file(t, manifest))
		require.ErrorContains(t, err, "nothing was applied")
		assert.ErrorContains(t, err, says)
	}
	now := kit.Must(s.S3.GetBucketVersioning(t.Context(), &s3.GetBucketVersioningInput{Bucket: &name}))(t)
	assert.Empty(t, now.Status)
}
