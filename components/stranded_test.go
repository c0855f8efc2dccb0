package components_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/components/catalog"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/testutil"
)

func TestATeamKeepsWhatItsWorkloadsHaveAdopted(t *testing.T) {
	const shop = "shop: {namespaces: [shop], allowedEngines: [s3, sqs], "
	for teams, refused := range map[string]bool{
		shop + "adoptable: [acme-uploads, 'workload:old/*']}":                                     false,
		shop + "adoptable: ['s3:acme-*']}":                                                        false,
		shop + "adoptable: ['sqs:acme-*']}":                                                       true,
		"shop: {namespaces: [shop], allowedEngines: [sqs], adoptable: [acme-uploads]}":            true,
		shop + "}, other: {namespaces: [other], allowedEngines: [s3], adoptable: [acme-uploads]}": true,
	} {
		next := testutil.Config(t, "prod", testutil.AWS, "teams: {"+teams+"}").Compose()
		s := newAPIServer(t, "one")
		s.put("/apis/apiextensions.crossplane.io/v2/compositeresourcedefinitions",
			fmt.Sprintf(`{"items": [{"metadata": {"annotations": {"k8s-lab.local/naming": %q}}}]}`, next.Naming()))
		s.put("/apis/platform.io/v1alpha1/workloads", `{"items": [{"metadata": {"namespace": "shop", "name": "web"},
			"spec": {"permissionSets": ["mail"], "resources": {"uploads": {"engine": "s3", "existing": "acme-uploads"},
			"jobs": {"engine": "sqs", "movedFrom": {"namespace": "old", "resource": "jobs"}}}}}]}`)
		args := cluster.Args{Kubeconfig: s.file(t), Context: "fake", ConnectUnderMocks: true}
		err := (&pulumiMocks{preview: true}).run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
			return catalog.RefuseLoss(ctx.Context(), c, next)
		}))
		if refused {
			assert.ErrorContains(t, err, "from their teams: s3:acme-uploads in Workload shop/web; remove", teams)
		} else {
			assert.NoError(t, err, teams)
		}
	}
}
