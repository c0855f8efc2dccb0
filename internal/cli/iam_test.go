package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

func TestABoundaryThatIAMWouldRefuseFailsIamAndValidate(t *testing.T) {
	set := "{Effect: Allow, Action: 'ses:SendEmail', Resource: 'arn:" + strings.Repeat("a", 5000) + "'}"
	project(t, map[string]string{"Pulumi.prod.yaml": testutil.StackFile(testutil.AWS,
		"permissionSets: {mail: "+set+"}", "teams: {a: {namespaces: [a], permissionSets: [mail]}}")})
	const advice = "IAM takes 6144; shorten awslab:permissionSets.mail"
	out, err := awslab(t, "iam boundary --stack prod")
	assert.ErrorContains(t, err, advice)
	assert.Empty(t, out)
	out, err = awslab(t, "validate Pulumi.prod.yaml")
	assert.ErrorContains(t, err, "0 passed, 1 failed")
	assert.Contains(t, out, advice)
}

func TestIamTrustGivesTheOIDCProviderAsAStepBesideTheDocument(t *testing.T) {
	project(t, map[string]string{"Pulumi.prod.yaml": testutil.StackFile(testutil.AWS)})
	var out, log strings.Builder
	require.NoError(t, Run(t.Context(), Options{Args: []string{"iam", "trust", "--stack", "prod"}, Out: &out, Err: &log}))
	assert.Contains(t, log.String(), "\n  aws iam create-open-id-connect-provider --url https://oidc.example.com/id/A ")
	assert.Len(t, testutil.ParsePolicy(t, out.String()).Statement, 1)
}
