package components_test

import (
	"context"
	"errors"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
)

// A program of the first release may compare two of these, which a field of a map or slice type would break.
var _ map[cluster.Args]bool

func TestAComponentWrittenWithBuilderStillWorks(t *testing.T) {
	s, m := newAPIServer(t, "one"), &engineMocks{}
	s.put("/api/v1/namespaces/shop/secrets/seed",
		`{"metadata": {"annotations": {"k8s-lab.local/stack-id": "ours"}}, "data": {"key": "a2VwdA=="}}`)
	var atTheCheck []string
	args := cluster.Args{Kubeconfig: s.file(t), Context: "fake", Production: true, StackID: "ours", ConnectUnderMocks: true}
	require.NoError(t, m.run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		b, err := c.Component(ctx, "example:index:Shop", "shop", &pulumi.ResourceState{})
		require.NoError(t, err)
		b.Namespace("shop")
		b.Then()
		b.Object(b.RandomSecret("shop", "seed", "key"), b.Protected())
		b.Wait("shop", func(context.Context, *cluster.Client) error {
			atTheCheck = m.refs()
			return nil
		})
		b.Object(cluster.Custom("example.com/v1", "Till", "front", map[string]any{"open": pulumi.Bool(true)}))
		b.Then()
		b.Object(ingress.Class{Name: "nginx"}.Route("shop", "web", "shop.example.com"))
		return errOf(b.Finish(nil))
	})))
	assert.Equal(t, []string{"Namespace shop", "Secret shop/seed", "Till front", "Ingress shop/web"}, m.refs()[3:])
	assert.Equal(t, m.refs()[:5], atTheCheck)
	secret := m.find(t, "Secret shop/seed")
	assert.True(t, secret.RegisterRPC.GetProtect())
	assert.Contains(t, inputs(secret, true), "a2VwdA==")
	assert.NotContains(t, inputs(secret, false), "a2VwdA==")
	assert.Equal(t, "kubernetes:example.com/v1:Till", m.find(t, "Till front").TypeToken)
}

func TestABuilderRegistersNothingAfterItsFirstError(t *testing.T) {
	m := &engineMocks{}
	err := m.run(onCluster(cluster.Args{Context: "any"}, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		b, err := c.Component(ctx, "example:index:Shop", "shop", &pulumi.ResourceState{})
		require.NoError(t, err)
		b.Fail(errors.New("no till"))
		b.Namespace("shop")
		b.Object(cluster.Custom("example.com/v1", "Till", "front", nil))
		return errOf(b.Finish(nil))
	}))
	assert.ErrorContains(t, err, "cannot install shop: no till")
	assert.Empty(t, m.objects())
}
