package prove

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check/input"
)

func TestOnlyPlainResourcesDoWithAPartOfTheLab(t *testing.T) {
	object := func(apiVersion, kind, spec string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: a}, spec: {" + spec + "}}"
	}
	bucket := object("s3.aws.m.upbound.io/v1beta1", "Bucket", "")
	const optional = "forProvider: {topicArnRef: {name: b, policy: {resolution: Optional}}}"
	for name, c := range map[string]struct {
		other string
		want  []string
	}{
		"the same service":       {object("s3.aws.upbound.io/v1beta1", "Object", ""), []string{"s3"}},
		"another service":        {object("iam.aws.m.upbound.io/v1beta1", "Role", ""), []string{"iam", "s3"}},
		"a kind of Kubernetes":   {object("batch/v1", "Job", ""), []string{"s3"}},
		"no default service":     {object("rds.aws.m.upbound.io/v1beta1", "Instance", ""), nil},
		"a catalog object":       {object("platform.io/v1alpha1", "Workload", ""), nil},
		"a Composition":          {object("apiextensions.crossplane.io/v1", "Composition", ""), nil},
		"a provider config":      {object("aws.upbound.io/v1beta1", "ProviderConfig", ""), nil},
		"an optional reference":  {object("sns.aws.m.upbound.io/v1beta1", "TopicSubscription", optional), nil},
		"a kind that is unknown": {object("example.org/v1", "Store", ""), nil},
	} {
		documents, faults := input.Parse("a.yaml", []byte(strings.Join([]string{bucket, c.other}, "\n---\n")))
		require.Empty(t, faults)
		assert.Equal(t, c.want, servicesOf(&input.Input{Documents: documents}), name)
		assert.Nil(t, servicesOf(&input.Input{Documents: documents, Expectations: documents}), name)
	}
}
