package components_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/guard"
	"k8s-lab.local/awslab/components/localstack"
)

func TestOptionsReachEveryChild(t *testing.T) {
	for name, install := range constructors() {
		t.Run(name, func(t *testing.T) {
			m := &pulumiMocks{}
			require.NoError(t, m.run(onCluster(cluster.Args{Context: "any"},
				func(ctx *pulumi.Context, c *cluster.Cluster) error {
					var team pulumi.ResourceState
					require.NoError(t, ctx.RegisterComponentResource("example:index:Team", "team", &team))
					provider, err := kubernetes.NewProvider(ctx, "mine", nil)
					require.NoError(t, err)
					keep := func(context.Context, *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult { return nil }
					return errOf(install(ctx, "subject", c, pulumi.Parent(&team), pulumi.Provider(provider), pulumi.Protect(true),
						pulumi.RetainOnDelete(true), pulumi.Transforms([]pulumi.ResourceTransform{keep})))
				})))
			component := m.resources[slices.IndexFunc(m.refs(),
				func(ref string) bool { return strings.HasSuffix(ref, " subject") })]
			assert.False(t, component.Custom)
			// Pulumi applies a component's transforms to each resource that has it as parent.
			assert.Len(t, component.RegisterRPC.Transforms, 1)
			require.NotEmpty(t, m.objects())
			for _, r := range m.objects() {
				assert.Regexp(t, `example:index:Team\$awslab:index:\w+::subject$`, r.RegisterRPC.Parent, ref(r))
				assert.Contains(t, r.Provider, "::mine::", ref(r))
				assert.True(t, r.RegisterRPC.GetProtect(), ref(r))
				assert.True(t, r.RegisterRPC.GetRetainOnDelete(), ref(r))
			}
		})
	}
}

func TestGuardsReadTheClusterOfAProviderOption(t *testing.T) {
	other := newAPIServer(t, "other")
	other.put("/api/v1/namespaces/crossplane-system/configmaps/awslab-guard", `{"metadata": {"name": "theirs"}}`)
	err := new(pulumiMocks).run(onCluster(newAPIServer(t, "one").args(),
		func(ctx *pulumi.Context, c *cluster.Cluster) error {
			provider, err := kubernetes.NewProvider(ctx, "other",
				&kubernetes.ProviderArgs{Kubeconfig: pulumi.String(other.file(t))})
			require.NoError(t, err)
			return errOf(guard.New(ctx, "guard", guard.Args{Cluster: c}, pulumi.Providers(provider)))
		}))
	assert.ErrorContains(t, err, "does not belong to this stack")
}

func newDependent(ctx *pulumi.Context, on pulumi.Resource) error {
	return ctx.RegisterResource("example:index:App", "app", nil, &pulumi.CustomResourceState{},
		pulumi.DependsOn([]pulumi.Resource{on}))
}

func TestPlainDependsOnComesAfterEveryChild(t *testing.T) {
	for name, install := range constructors() {
		m := &pulumiMocks{}
		require.NoError(t, m.run(onCluster(cluster.Args{Context: "any"}, func(ctx *pulumi.Context, c *cluster.Cluster) error {
			component, err := install(ctx, "subject", c)
			require.NoError(t, err)
			return newDependent(ctx, component)
		})), name)
		last := m.resources[len(m.resources)-1]
		require.Equal(t, "App app", ref(last), name)
		require.Len(t, last.RegisterRPC.Dependencies, 1, name)
		assert.Regexp(t, `awslab:index:\w+::subject$`, last.RegisterRPC.Dependencies[0], name)
	}
}

// polled is an Observer that calls a function when a wait finds its check failing.
type polled struct {
	cluster.Observer
	waiting func()
}

func (p polled) Waiting(string, string)   { p.waiting() }
func (polled) Done(string, time.Duration) {}

func TestPlainDependsOnWaitsUntilThePodIsReady(t *testing.T) {
	s, m := newAPIServer(t, "one"), &pulumiMocks{}
	s.put("/apis/apps/v1/namespaces/localstack/deployments", `{"items": [{
		"metadata": {"namespace": "localstack", "name": "localstack"}, "spec": {"replicas": 1, "selector": {}},
		"status": {"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1}}]}`)
	var whileWaiting []string
	args := s.args()
	args.Observer = polled{waiting: func() {
		// A dependent that did not wait would be registered in this time.
		time.Sleep(200 * time.Millisecond)
		whileWaiting = m.refs()
		s.put("/api/v1/namespaces/localstack/pods", `{"items": [{
			"metadata": {"namespace": "localstack"}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}}]}`)
	}}
	require.NoError(t, m.run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		emulator, err := localstack.New(ctx, "localstack", localstack.Args{Cluster: c})
		require.NoError(t, err)
		return newDependent(ctx, emulator)
	})))
	assert.Contains(t, whileWaiting, "Deployment localstack/localstack")
	assert.NotContains(t, whileWaiting, "App app")
	assert.Contains(t, m.refs(), "App app")
}

func TestAnUnknownDependencyHidesNothingFromAPreview(t *testing.T) {
	for name, install := range constructors() {
		var counts []int
		for _, dependency := range []pulumi.StringInput{pulumi.String("known"), unknown()} {
			m := &pulumiMocks{preview: true}
			after := dependency.ToStringOutput().ApplyT(func(string) []pulumi.Resource { return nil })
			require.NoError(t, m.run(onCluster(cluster.Args{Context: "any"},
				func(ctx *pulumi.Context, c *cluster.Cluster) error {
					component, err := install(ctx, "subject", c, pulumi.DependsOnInputs(after.(pulumi.ResourceArrayOutput)))
					return errors.Join(err, newDependent(ctx, component))
				})), name)
			assert.NotContains(t, m.find(t, "App app").RegisterRPC.Dependencies, "", name)
			counts = append(counts, len(m.objects()))
		}
		assert.Equal(t, counts[0], counts[1], name)
	}
}
