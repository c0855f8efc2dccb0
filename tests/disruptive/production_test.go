//go:build disruptive

package disruptive

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// The cluster is sealed, and the state is in a bucket of another lab, on loopback.
func TestProductionShapeComesUpUntilItsCredentialsCheck(t *testing.T) {
	backend := commonLab(t)
	kit.Must(backend.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("state")}))(t)
	const role, little = "arn:aws:iam::012345678901:role/crossplane", "{resources: {limits: {cpu: 200m, memory: 512Mi}}}"
	l := newLab(t, "prod", config{
		"production": "true", "services": "[iam, s3]", "timeout": "5m", "crossplane": little, "provider": little, "catalog": little,
		"aws": "{accountId: '012345678901', roleArn: '" + role + "', oidcIssuer: oidc.example.com/id/A, permissionsBoundaryArn: 'arn:aws:iam::012345678901:policy/boundary', " +
			"assumeRoleChain: [{roleArn: 'arn:aws:iam::012345678901:role/next', externalId: only-we-know}]}",
	})
	l.installPlugin(t)
	t.Cleanup(func() {
		// Without its stack file, this is only a cluster of ours.
		require.NoError(t, os.Remove(l.file()))
		l.must(t, "down", "--yes")
		backend.must(t, "reset", "--yes")
	})
	assert.Contains(t, l.must(t, "iam", "trust"), "system:serviceaccount:crossplane-system:provider-aws")
	l.env = append(l.env, "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL="+backend.Endpoints.External,
		"PULUMI_HOME="+filepath.Join(l.dir, "pulumi"), "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_CONFIG_PASSPHRASE=only ours",
		fmt.Sprintf("PULUMI_BACKEND_URL=s3://state?region=us-east-1&use_path_style=true&endpoint=%s", url.QueryEscape(backend.Endpoints.External)))
	_, _, err := l.awslab("up", "--cluster", "embedded")
	require.ErrorContains(t, err, "encryptionsalt: is a lab's")
	unsalted, _, _ := strings.Cut(string(kit.Must(os.ReadFile(l.file()))(t)), "encryptionsalt: ")
	require.NoError(t, os.WriteFile(l.file(), []byte(unsalted), 0o600))

	_, log, err := l.awslab("up")
	require.Error(t, err)
	assert.Contains(t, log, "make stack prod in your Pulumi backend")
	assert.Contains(t, log, "credentials check: the provider's call failed")
	assert.Contains(t, log, "check that "+role+" trusts service account crossplane-system/provider-aws")
	state := backend.Get(t, "state", ".pulumi/stacks/awslab/prod.json")
	assert.Regexp(t, `"protect": ?true`, state)
	assert.NotContains(t, state+log, "only-we-know")
	for _, update := range kit.Must(backend.S3.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: new("state")}))(t).Contents {
		assert.NotContains(t, backend.Get(t, "state", *update.Key), "only-we-know", *update.Key)
	}
	assert.NoDirExists(t, l.path("state"), "it never falls back to a lab's backend")

	client, ctx := kit.Must(kube.Connect(l.path("kubeconfig"), "awslab-prod"))(t), t.Context()
	binding := kit.Must(client.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings().Get(ctx, "awslab-replacements", metav1.GetOptions{}))(t)
	assert.EqualValues(t, "Deny", binding.Spec.ValidationActions[0], "a new stack refuses replacements")
	ready := map[string]int{}
	for _, pod := range kit.Must(client.CoreV1().Pods("").List(ctx, metav1.ListOptions{}))(t).Items {
		for _, c := range pod.Spec.Containers {
			assert.Positive(t, c.Resources.Limits.Memory().Value(), pod.Name)
			assert.Equal(t, c.Resources.Limits.Memory().Value(), c.Resources.Requests.Memory().Value(), pod.Name)
		}
		assert.Equal(t, kube.CrossplaneNamespace, pod.Namespace)
		if pod.Status.ContainerStatuses[0].Ready {
			ready[pod.Labels["app"]+pod.Labels["pkg.crossplane.io/function"]]++
		}
		if pod.Labels["pkg.crossplane.io/provider"] != "" {
			assert.Equal(t, "provider-aws", pod.Spec.ServiceAccountName)
		}
	}
	assert.Subset(t, ready, map[string]int{"crossplane": 2, kube.Function: 2})
	budgets := kit.Must(client.PolicyV1().PodDisruptionBudgets(kube.CrossplaneNamespace).List(ctx, metav1.ListOptions{}))(t).Items
	require.Len(t, budgets, 2)
	for _, budget := range budgets {
		assert.EqualValues(t, 2, budget.Status.ExpectedPods, budget.Name)
	}
	assert.Equal(t, role, kit.Must(client.CoreV1().ServiceAccounts(kube.CrossplaneNamespace).Get(ctx, "provider-aws", metav1.GetOptions{}))(t).Annotations["eks.amazonaws.com/role-arn"])
	// The API server warns of each pod that the level would refuse.
	_, warnings, err := kit.Run(l.command(l.path("bin", "kubectl"), "--kubeconfig", l.path("kubeconfig"),
		"label", "--dry-run=server", "namespace", kube.CrossplaneNamespace, "pod-security.kubernetes.io/enforce=restricted"))
	require.NoError(t, err)
	assert.Empty(t, strings.TrimSpace(warnings))
	for command, says := range map[string]string{"down": "is production, so down refuses", "reset": "reset empties only a lab"} {
		_, _, err := l.awslab(command, "--yes")
		assert.ErrorContains(t, err, says)
	}
}
