package components_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/crossplane"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// Pulumi deletes what the state has under a URN that is neither declared nor an alias, even if it has just applied
// the same object under another.
func TestNoObjectIsLostWhenTheFunctionMovesBetweenTheCatalogAndThePackages(t *testing.T) {
	declares := map[string]func(*pulumi.Context, *cluster.Cluster) error{
		"Catalog": func(ctx *pulumi.Context, c *cluster.Cluster) error {
			return errOf(constructors()["catalog"](ctx, "catalog", c))
		},
		"Packages": func(ctx *pulumi.Context, c *cluster.Cluster) error {
			list := []crossplane.Package{{Kind: "Function", Name: kube.Function, Source: versions.FunctionPackage}}
			return errOf(crossplane.NewPackages(ctx, "packages", crossplane.PackagesArgs{Cluster: c, Packages: list}))
		},
	}
	objectsOf := func(component string, stored state) []pulumi.MockResourceArgs {
		s, m := newAPIServer(t, "one"), &pulumiMocks{state: stored, preview: true}
		s.serve("platform.io", "workloads", "Workload", "composite")
		require.NoError(t, m.run(onCluster(s.args(), declares[component])))
		return m.objects()
	}
	for from, to := range map[string]string{"Catalog": "Packages", "Packages": "Catalog"} {
		key := func(r pulumi.MockResourceArgs) string {
			return "awslab:index:" + from + "$" + r.TypeToken + "::" + r.Name
		}
		stored := state{}
		for _, r := range objectsOf(from, nil) {
			stored[key(r)] = nil
		}
		var moved []string
		for _, r := range objectsOf(to, stored) {
			if _, shared := stored[key(r)]; shared {
				moved = append(moved, ref(r))
				assert.Contains(t, fmt.Sprint(r.RegisterRPC.Aliases, r.RegisterRPC.AliasURNs), "urn:pulumi:dev::app::"+key(r))
			}
		}
		assert.Equal(t, []string{"Function " + kube.Function}, moved, "each has a runtime config of its own")
	}
}
