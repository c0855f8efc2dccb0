package provisioner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/provisioner"
)

const everyEngine = "services: [dynamodb, elasticache, iam, kinesis, kms, lambda, rds, s3, secretsmanager, sns, sqs, ssm]"

func TestTheBoundaryAllowsAllThatAnEngineGrantsAndLittleElse(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, everyEngine, "namePrefix: sixteen-chars-xy")
	document, err := provisioner.Boundary(cfg)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(document), 6144, "it must fit a managed policy")
	boundary := testutil.ParsePolicy(t, document)
	in := func(region string) map[string]string {
		return map[string]string{"aws:RequestedRegion": region, "s3:ResourceAccount": "012345678901"}
	}
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	checked := 0
	for _, e := range cfg.Compose().Offered() {
		workload := compose.SampleOf(e)
		workload.SetName("other")
		entry := workload.Object["spec"].(map[string]any)["resources"].(map[string]any)["sample"].(map[string]any)
		entry["deadLetter"], entry["indexes"] = map[string]any{}, map[string]any{"byA": map[string]any{"partitionKey": "a"}}
		result, err := renderer.Render(workload)
		require.NoError(t, err)
		for _, part := range result.Objects {
			if part.GetKind() != "RolePolicy" {
				continue
			}
			text, _, _ := unstructured.NestedString(part.Object, "spec", "forProvider", "policy")
			statement := testutil.ParsePolicy(t, text).Statement[0]
			for _, action := range statement.Action {
				for _, arn := range statement.Resource {
					if strings.HasSuffix(arn, "/app") {
						assert.False(t, boundary.Allows(action, arn, in("us-east-1")), "every stack's databases have this user")
						continue
					}
					assert.True(t, boundary.Allows(action, strings.Replace(arn, "us-east-1", "eu-west-1", 1), in("eu-west-1")), "%s on %s", action, arn)
					assert.False(t, boundary.Allows(action, arn, in("eu-west-2")), action)
					assert.False(t, boundary.Allows(action, strings.Replace(arn, "sixteen", "theirs", 1), in("us-east-1")), arn)
				}
			}
			checked++
		}
	}
	assert.Equal(t, 9, checked)
	assert.False(t, boundary.Allows("s3:PutBucketPolicy", "arn:aws:s3:::sixteen-chars-xy-a", in("us-east-1")))
	assert.NotContains(t, document, "iam:")

	few, err := provisioner.Boundary(testutil.Config(t, "prod", testutil.AWS, "services: [iam, sqs]"))
	require.NoError(t, err)
	assert.NotRegexp(t, "s3:|logs:|sns:", few)
}

func TestTheProvisionerManagesOnlyKeysThatItMadeAndReadsNoSecret(t *testing.T) {
	document := provisioner.Policies(testutil.Config(t, "prod", testutil.AWS, everyEngine)).Policy
	assert.LessOrEqual(t, len(document), 10240)
	policy, key := testutil.ParsePolicy(t, document), "arn:aws:kms:us-east-1:012345678901:key/1"
	theirs := map[string]string{"aws:RequestedRegion": "us-east-1"}
	ours := map[string]string{"aws:RequestedRegion": "us-east-1", "aws:ResourceTag/awslab-catalog": "prod"}
	assert.True(t, policy.Allows("kms:CreateKey", "*", theirs) && policy.Allows("kms:TagResource", "*", theirs))
	for _, action := range []string{"kms:TagResource", "kms:PutKeyPolicy", "kms:ScheduleKeyDeletion"} {
		assert.True(t, policy.Allows(action, key, ours), action)
		assert.False(t, policy.Allows(action, key, theirs), action)
	}
	assert.NotContains(t, document, "SecretValue")
}
