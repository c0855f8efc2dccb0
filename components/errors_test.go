package components_test

import (
	"context"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/argocd"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/providerconfig"
	"k8s-lab.local/awslab/internal/kube/health"
)

func withOwnNames(err error) error {
	return arg.Rename(err, map[arg.Name]string{
		arg.Size: "my:size", arg.AWS: "my:aws", arg.ExistingArgoCD: "my:existing", arg.Timeout: "my:timeout",
		arg.Context: "my:context",
	})
}

func TestAnErrorNamesTheArgumentUnlessTheProgramTranslatesIt(t *testing.T) {
	s := newAPIServer(t, "one")
	s.put("/api/v1/namespaces/localstack/persistentvolumeclaims/localstack-data",
		`{"spec": {"resources": {"requests": {"storage": "20Gi"}}}, "status": {"phase": "Bound"}}`)
	s.put("/apis/aws.upbound.io/v1beta1/providerconfigs/default", `{"apiVersion": "v1", "kind": "ProviderConfig"}`)
	run := func(body func(*pulumi.Context, *cluster.Cluster) error) func(cluster.Args) error {
		return func(args cluster.Args) error { return new(pulumiMocks).run(onCluster(args, body)) }
	}
	for name, c := range map[string]struct {
		run               func(cluster.Args) error
		plain, translated string
	}{
		"a component's guard": {
			run(func(ctx *pulumi.Context, c *cluster.Cluster) error {
				return errOf(constructors()["localstack"](ctx, "localstack", c))
			}),
			"cannot install localstack: localstack.Args.Size: a volume cannot", "cannot install localstack: my:size: a volume cannot",
		},
		"the cluster's guard": {
			run(func(ctx *pulumi.Context, c *cluster.Cluster) error {
				return providerconfig.RefuseSwitch(ctx.Context(), c, true)
			}),
			"providerconfig.Args.AWS: this cluster", "my:aws: this cluster",
		},
		"a read": {
			run(func(ctx *pulumi.Context, c *cluster.Cluster) error {
				return errOf(argocd.New(ctx, "argocd", argocd.Args{Cluster: c, Existing: true}))
			}),
			"argocd.Args.Existing: asks for", "my:existing: asks for",
		},
		"a context that the kubeconfig lacks": {
			func(args cluster.Args) error {
				args.Context = "fakr"
				return run(func(*pulumi.Context, *cluster.Cluster) error { return nil })(args)
			},
			`cluster.Args.Context: the kubeconfig has no context "fakr"; did you mean "fake"`, "my:context: the kubeconfig",
		},
		"a wait with a diagnosis": {
			func(args cluster.Args) error {
				fault := health.Item{Name: "web", State: health.Failed, Code: health.CodeOutOfMemory, Cause: "killed", Next: "raise awslab:web"}
				return withComponent(args, func(self *cluster.Part) pulumi.ResourceArrayOutput {
					return self.Wait("web", func(context.Context, *cluster.Client) error { return fault.Err() })
				})
			},
			"(cluster.Args.Timeout): web: killed\n  next: raise the memory limit in the component's Args.Resources",
			"(my:timeout): web: killed\n  next: raise awslab:web",
		},
	} {
		t.Run(name, func(t *testing.T) {
			args := cluster.Args{Kubeconfig: s.file(t), Context: "fake", ConnectUnderMocks: true}
			args.Timeout = 300 * time.Millisecond
			err := c.run(args)
			require.ErrorContains(t, err, c.plain)
			assert.NotRegexp(t, "awslab:[a-z]", err.Error())
			args.Translate = withOwnNames
			assert.ErrorContains(t, c.run(args), c.translated)
		})
	}
}
