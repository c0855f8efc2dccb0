package components_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
)

// serve makes the fake cluster serve one namespaced kind, with objects of these names.
func (s *apiServer) serve(group, plural, kind, category string, names ...string) {
	s.put("/api", `{"versions": []}`)
	version := fmt.Sprintf(`{"groupVersion": "%s/v1", "version": "v1"}`, group)
	s.put("/apis", fmt.Sprintf(`{"groups": [{"name": %q, "versions": [%s], "preferredVersion": %[2]s}]}`, group, version))
	s.put("/apis/"+group+"/v1", fmt.Sprintf(`{"groupVersion": "%s/v1", "resources": [
		{"name": %q, "kind": %q, "namespaced": true, "categories": [%q]}]}`, group, plural, kind, category))
	items := ""
	for _, name := range names {
		items = fmt.Sprintf(`{"apiVersion": "%s/v1", "kind": %q, "metadata": {"namespace": "shop", "name": %q}}`,
			group, kind, name)
	}
	s.put("/apis/"+group+"/v1/"+plural, `{"apiVersion": "v1", "kind": "List", "items": [`+items+`]}`)
}

func storedPart(token string) state {
	return state{"awslab:index:" + token + "::mine": nil, "awslab:index:" + token + "$kubernetes:a/v1:Any::object": nil}
}

func TestAComponentThatIsInUseCannotBeTakenOutOfAProgram(t *testing.T) {
	workload := func(s *apiServer) { s.serve("platform.io", "workloads", "Workload", "composite", "orders") }
	bucket := func(s *apiServer) { s.serve("s3.aws.m.upbound.io", "buckets", "Bucket", "managed", "orders") }
	nothing := func(s *apiServer) { s.serve("platform.io", "workloads", "Workload", "composite") }
	for name, c := range map[string]struct {
		token    string
		has      func(*apiServer)
		declared []string
		refused  bool
	}{
		"the catalog, with an object":       {"Catalog", workload, []string{"guard"}, true},
		"the catalog, with no object":       {"Catalog", nothing, nil, false},
		"the catalog, with a plain bucket":  {"Catalog", bucket, nil, false},
		"the catalog stays":                 {"Catalog", workload, []string{"catalog"}, false},
		"Crossplane, with a composite":      {"Crossplane", workload, nil, true},
		"the provider, with a bucket":       {"AWSProvider", bucket, nil, true},
		"the configs, with a bucket":        {"ProviderConfig", bucket, nil, true},
		"LocalStack, with a bucket":         {"LocalStack", bucket, nil, true},
		"Argo CD, which deletes no objects": {"ArgoCD", bucket, nil, false},
	} {
		s := newAPIServer(t, "one")
		c.has(s)
		_, err := preview(t, s, storedPart(c.token), cluster.Args{}, c.declared...)
		if c.refused {
			assert.ErrorContains(t, err, "cannot remove awslab:index:"+c.token, name)
			assert.ErrorContains(t, err, "/orders -n shop", name)
		} else {
			assert.NoError(t, err, name)
		}
	}
}

func TestARemovalIsRefusedOnceTheKubeconfigIsKnown(t *testing.T) {
	for way := range waysToName {
		s, m := newAPIServer(t, "one"), &pulumiMocks{state: storedPart("Catalog")}
		s.serve("platform.io", "workloads", "Workload", "composite", "orders")
		err := m.run(knownLater(s, way, func(*pulumi.Context, *cluster.Cluster) error { return nil }))
		assert.ErrorContains(t, err, "cannot remove awslab:index:Catalog", way)
	}
}

func TestAnEarlierRefusalIsNotTakenForARemoval(t *testing.T) {
	s, m := newAPIServer(t, "one"), &pulumiMocks{state: storedPart("Catalog")}
	s.serve("platform.io", "workloads", "Workload", "composite", "orders")
	err := m.run(onCluster(s.args(), func(_ *pulumi.Context, c *cluster.Cluster) error {
		return c.Together(func() error { return errors.New("the first fault") })
	}))
	assert.ErrorContains(t, err, "the first fault")
}

func TestAComponentWithANewParentKeepsItsObjects(t *testing.T) {
	m := &pulumiMocks{state: storedPart("Catalog"), preview: true}
	require.NoError(t, m.run(onCluster(newAPIServer(t, "one").args(), func(ctx *pulumi.Context, c *cluster.Cluster) error {
		var team pulumi.ResourceState
		require.NoError(t, ctx.RegisterComponentResource("example:index:Team", "team", &team))
		return errOf(constructors()["catalog"](ctx, "mine", c, pulumi.Parent(&team)))
	})))
	rpc := m.find(t, "Catalog mine").RegisterRPC
	assert.Contains(t, fmt.Sprint(rpc.Aliases, rpc.AliasURNs), "urn:pulumi:dev::app::awslab:index:Catalog::mine")
}

func TestTheGuardGoesBeforeComponentsThatItWasNotToldOf(t *testing.T) {
	m, err := preview(t, newAPIServer(t, "one"), nil, cluster.Args{}, "catalog", "guard")
	require.NoError(t, err)
	policy := m.find(t, "ValidatingAdmissionPolicy awslab-guard-providerconfig")
	assert.Contains(t, fmt.Sprint(policy.RegisterRPC.Dependencies), "awslab-catalog-names")
}

func TestObjectsAreAppliedByAProviderThatKnowsTheClusterByItsID(t *testing.T) {
	const record, theirs = "awslab:index:Cluster::cluster", "pulumi:providers:kubernetes::mine"
	const twin = "awslab:index:Cluster$pulumi:providers:kubernetes::cluster:objects"
	id := func(text string) map[string]any { return map[string]any{"clusterIdentifier": text} }
	for name, c := range map[string]struct {
		state            state
		option           bool
		confirm, wantsID string
	}{
		"a new stack":                      {nil, false, "", "one"},
		"a component's option":             {nil, true, "", "one"},
		"the caller's had no identifier":   {state{record: id("one"), theirs: nil}, false, "", "one"},
		"the caller's had one":             {state{record: id("one"), theirs: id("arn")}, false, "", "arn"},
		"the caller's has changed its own": {state{record: id("one"), theirs: id("new"), twin: id("arn")}, false, "", "arn"},
		"a confirmed move":                 {state{record: id("before"), twin: id("before")}, false, "one", "one"},
	} {
		s, m := newAPIServer(t, "one"), &pulumiMocks{state: c.state}
		require.NoError(t, m.run(func(ctx *pulumi.Context) error {
			provider, err := kubernetes.NewProvider(ctx, "mine", &kubernetes.ProviderArgs{
				Kubeconfig: pulumi.String(s.kubeconfig), DeleteUnreachable: pulumi.Bool(true),
				KubeClientSettings: kubernetes.KubeClientSettingsArgs{Burst: pulumi.Int(7)},
			})
			require.NoError(t, err)
			args := cluster.Args{Provider: provider, Confirm: c.confirm, ConnectUnderMocks: true}
			if c.option {
				args = newAPIServer(t, "another").args()
			}
			return onCluster(args, func(ctx *pulumi.Context, k *cluster.Cluster) error {
				return errOf(constructors()["guard"](ctx, "guard", k, pulumi.Provider(provider)))
			})(ctx)
		}), name)
		applier := "cluster:objects"
		if c.option {
			applier = "guard:connection:objects"
		}
		require.NotEmpty(t, m.objects(), name)
		for _, r := range m.objects() {
			assert.Contains(t, r.Provider, "::"+applier+"::", name)
		}
		twin := m.find(t, "kubernetes "+applier)
		assert.NotContains(t, twin.RegisterRPC.Object.Fields, "renderYamlToDirectory", "what is not set is left out")
		settings := inputs(twin, false)
		for _, want := range []string{
			`"clusterIdentifier":"` + c.wantsID + `"`, `"kubeconfig":"[secret]"`, `"upsertExistingObjects":true`,
			`"deleteUnreachable":true`, `"burst":7`,
		} {
			assert.Contains(t, settings, want, name)
		}
	}
}

func TestALocalStackThatWasLeftWithNoPodIsStarted(t *testing.T) {
	const scale = "/apis/apps/v1/namespaces/localstack/deployments/localstack/scale"
	for replicas, started := range map[int]bool{0: true, 1: false} {
		s := newAPIServer(t, "one")
		s.put(scale, fmt.Sprintf(`{"metadata": {"name": "localstack"}, "spec": {"replicas": %d}}`, replicas))
		args := s.args()
		args.Timeout = 300 * time.Millisecond
		err := new(pulumiMocks).run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
			return errOf(constructors()["localstack"](ctx, "localstack", c))
		}))
		require.ErrorContains(t, err, "not ready after", "the fake cluster runs no pod")
		assert.Equal(t, started, slices.Contains(s.seen(), "PUT "+scale))
	}
}
