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
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/crossplane"
	"k8s-lab.local/awslab/components/guard"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/components/localstack"
	"k8s-lab.local/awslab/components/providerconfig"
	"k8s-lab.local/awslab/internal/kube/health"
)

// waysToName returns the Args of a cluster whose kubeconfig is an Output.
var waysToName = map[string]func(*pulumi.Context, pulumi.StringOutput) (cluster.Args, error){
	"content": func(_ *pulumi.Context, kubeconfig pulumi.StringOutput) (cluster.Args, error) {
		return cluster.Args{KubeconfigContent: kubeconfig}, nil
	},
	"provider": func(ctx *pulumi.Context, kubeconfig pulumi.StringOutput) (cluster.Args, error) {
		provider, err := kubernetes.NewProvider(ctx, "mine", &kubernetes.ProviderArgs{Kubeconfig: kubeconfig})
		return cluster.Args{Provider: provider}, err
	},
}

// knownLater is a program whose kubeconfig resolves only after body has returned.
func knownLater(s *apiServer, way string, body func(*pulumi.Context, *cluster.Cluster) error) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		kubeconfig, resolve := later(ctx)
		defer resolve(s.kubeconfig)
		args, err := waysToName[way](ctx, pulumi.ToSecret(kubeconfig).(pulumi.StringOutput))
		if err != nil {
			return err
		}
		args.ConnectUnderMocks, args.StackID = true, "mine"
		return onCluster(args, body)(ctx)
	}
}

func TestAPreviewShowsEveryObjectWhileTheKubeconfigIsUnknown(t *testing.T) {
	everything := func(ctx *pulumi.Context, c *cluster.Cluster) error { return installAll(ctx, "", c) }
	known := &pulumiMocks{}
	require.NoError(t, known.run(onCluster(cluster.Args{Context: "any"}, everything)))
	for way, name := range waysToName {
		m := &pulumiMocks{preview: true}
		require.NoError(t, m.run(func(ctx *pulumi.Context) error {
			args, err := name(ctx, unknown())
			return errors.Join(err, onCluster(args, everything)(ctx))
		}), way)
		assert.Len(t, m.objects(), len(known.objects()), way)
	}
}

func TestGuardsRunOnceTheKubeconfigIsKnown(t *testing.T) {
	const foreign = `{"metadata": {"annotations": {"k8s-lab.local/stack": "other/stack"}}}`
	for name, c := range map[string]struct{ component, path, answer, says, heldBack string }{
		"someone else's Crossplane": {
			"crossplane", "/apis/apps/v1/deployments", `{"items": [{"metadata": {"namespace": "theirs"}}]}`,
			"namespace theirs has a Crossplane that awslab did not install", "Namespace crossplane-system",
		},
		"another stack's object": {
			"guard", "/api/v1/namespaces/crossplane-system/configmaps/awslab-guard", foreign,
			`does not belong to this stack (owner: "other/stack")`, "ConfigMap crossplane-system/awslab-guard",
		},
		"another stack's namespace": {
			"localstack", "/api/v1/namespaces/localstack", foreign,
			"Namespace localstack already exists", "Service localstack/localstack",
		},
		"a volume that would shrink": {
			"localstack", "/api/v1/namespaces/localstack/persistentvolumeclaims/localstack-data",
			`{"metadata": {"annotations": {"k8s-lab.local/stack-id": "mine"}},
			  "spec": {"resources": {"requests": {"storage": "20Gi"}}}, "status": {"phase": "Bound"}}`,
			"a volume cannot shrink from 20Gi to 10Gi", "Namespace localstack",
		},
	} {
		for way := range waysToName {
			t.Run(name+"/"+way, func(t *testing.T) {
				s, m := newAPIServer(t, "one"), &pulumiMocks{}
				s.put(c.path, c.answer)
				err := m.run(knownLater(s, way, func(ctx *pulumi.Context, k *cluster.Cluster) error {
					_, err := constructors()[c.component](ctx, "mine", k)
					assert.NoError(t, err)
					assert.Empty(t, s.seen(), "nothing can be read yet")
					return err
				}))
				assert.ErrorContains(t, err, c.says)
				assert.NotContains(t, m.refs(), c.heldBack)
				for _, request := range s.seen() {
					assert.Regexp(t, "^GET ", request)
				}
			})
		}
	}
}

func TestAUsersTransformationLeavesTheOwnershipGuardInPlace(t *testing.T) {
	s := newAPIServer(t, "one")
	s.put("/api/v1/namespaces/crossplane-system/configmaps/awslab-guard", `{"metadata": {"name": "theirs"}}`)
	install := func(ctx *pulumi.Context, c *cluster.Cluster) error {
		same := func(r *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			return &pulumi.ResourceTransformationResult{Props: r.Props, Opts: r.Opts}
		}
		option := pulumi.Transformations([]pulumi.ResourceTransformation{same})
		return errOf(guard.New(ctx, "guard", guard.Args{Cluster: c}, option))
	}
	file, late := &pulumiMocks{}, &pulumiMocks{}
	args := cluster.Args{Kubeconfig: s.file(t), Context: "fake", ConnectUnderMocks: true}
	assert.ErrorContains(t, file.run(onCluster(args, install)), "does not belong to this stack")
	assert.NotContains(t, file.refs(), "ConfigMap crossplane-system/awslab-guard")
	assert.ErrorContains(t, late.run(knownLater(s, "content", install)), "does not belong to this stack")
	assert.Empty(t, late.objects(), "the objects before the foreign one are held back too")
}

func TestARefusalForTheWholeClusterWaitsForTheKubeconfig(t *testing.T) {
	for way := range waysToName {
		s, m := newAPIServer(t, "one"), &pulumiMocks{}
		s.put("/apis/aws.upbound.io/v1beta1/providerconfigs/default", `{"apiVersion": "v1", "kind": "ProviderConfig"}`)
		err := m.run(knownLater(s, way, func(ctx *pulumi.Context, c *cluster.Cluster) error {
			require.NoError(t, providerconfig.RefuseSwitch(ctx.Context(), c, true))
			return errOf(crossplane.New(ctx, "crossplane", crossplane.Args{Cluster: c}))
		}))
		assert.ErrorContains(t, err, "cannot switch between LocalStack and real AWS", way)
		assert.Empty(t, m.objects(), way)
	}
}

func TestAnUnknownKubeconfigKeepsTheIdentifierOfAnInstalledCluster(t *testing.T) {
	for confirm, identifier := range map[string]any{"": "one", "one": "one", "two": nil} {
		m := &pulumiMocks{preview: true, state: map[string]map[string]any{"pulumi:providers:kubernetes::cluster": {
			"clusterIdentifier": "one", "upsertExistingObjects": "true", "enableSecretMutable": "true",
		}}}
		args := cluster.Args{KubeconfigContent: unknown(), Confirm: confirm, ConnectUnderMocks: true}
		require.NoError(t, m.run(onCluster(args, func(*pulumi.Context, *cluster.Cluster) error { return nil })))
		assert.Equal(t, identifier, m.find(t, "kubernetes cluster").Inputs.Mappable()["clusterIdentifier"], confirm)
	}
}

func TestWithAKubeconfigFileNewItselfRefuses(t *testing.T) {
	s, m := newAPIServer(t, "one"), &pulumiMocks{}
	s.put("/apis/apps/v1/deployments", `{"items": [{"metadata": {"namespace": "theirs"}}]}`)
	args := cluster.Args{Kubeconfig: s.file(t), Context: "fake", ConnectUnderMocks: true}
	require.Error(t, m.run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		assert.Equal(t, "one", c.ID)
		_, err := crossplane.New(ctx, "crossplane", crossplane.Args{Cluster: c})
		assert.ErrorContains(t, err, "cannot install crossplane: namespace theirs has a Crossplane")
		return err
	})))
	assert.Empty(t, m.objects())
	assert.NotContains(t, strings.Join(s.seen(), " "), "secrets", "the other release's Helm records stay")
}

func TestWhatALateClusterAlreadyHasIsUsed(t *testing.T) {
	s, m := newAPIServer(t, "one"), &pulumiMocks{preview: true}
	s.put("/api/v1/namespaces/localstack", `{"metadata": {"name": "localstack"}}`)
	s.put("/apis/networking.k8s.io/v1/ingressclasses",
		`{"items": [{"metadata": {"name": "nginx"}, "spec": {"controller": "k8s.io/ingress-nginx"}}]}`)
	require.NoError(t, m.run(knownLater(s, "content", func(ctx *pulumi.Context, c *cluster.Cluster) error {
		class, err := ingress.New(ctx, "ingress", ingress.Args{Cluster: c, ClassName: "nginx"})
		require.NoError(t, err)
		return errOf(localstack.New(ctx, "localstack", localstack.Args{Cluster: c, Ingress: class}))
	})))
	assert.NotContains(t, m.refs(), "Namespace localstack")
	assert.NotContains(t, m.refs(), "Deployment awslab-ingress/traefik")
	route := inputs(m.find(t, "Ingress localstack/localstack"), false)
	assert.Contains(t, route, `"nginx.ingress.kubernetes.io/proxy-body-size":"0"`)
	assert.NotContains(t, route, "localhost")
}

func TestTheKubeconfigsContentIsSecretAndNeverQuoted(t *testing.T) {
	s, m := newAPIServer(t, "one"), &pulumiMocks{}
	nothing := func(*pulumi.Context, *cluster.Cluster) error { return nil }
	require.NoError(t, m.run(onCluster(s.args(), nothing)))
	provider := inputs(m.find(t, "kubernetes cluster"), false)
	assert.Contains(t, provider, `"kubeconfig":"[secret]"`)
	assert.Contains(t, provider, `"clusterIdentifier":"one"`)

	s.kubeconfig = "users: hidden-credential"
	err := new(pulumiMocks).run(onCluster(s.args(), nothing))
	require.ErrorContains(t, err, "is not YAML or JSON with a context")
	assert.NotContains(t, err.Error(), "hidden")
}

func TestTwoClustersShareNoURN(t *testing.T) {
	m := &pulumiMocks{}
	require.NoError(t, m.run(func(ctx *pulumi.Context) error {
		for _, name := range []string{"east", "west"} {
			c, err := cluster.New(ctx, name, cluster.Args{Context: name})
			require.NoError(t, err)
			require.NoError(t, installAll(ctx, "-"+name, c))
		}
		return nil
	}))
	var keys []string
	for _, r := range m.resources {
		keys = append(keys, r.TypeToken+"::"+r.Name)
	}
	slices.Sort(keys)
	assert.Len(t, slices.Compact(slices.Clone(keys)), len(keys))
	for _, r := range m.objects() {
		assert.Equal(t, strings.HasPrefix(r.Name, "west:"), strings.Contains(r.Provider, "::west"), ref(r))
		assert.NotContains(t, inputs(r, true), "west:", "the prefix is not part of the object")
	}
}

func TestAClusterKeepsTheNamesAndThePlaceThatTheStateHas(t *testing.T) {
	stored := func(id string) map[string]any {
		return map[string]any{"clusterIdentifier": id, "upsertExistingObjects": "true", "enableSecretMutable": "true"}
	}
	const provider, object = "pulumi:providers:kubernetes::", "crossplane-system/awslab-guard"
	both := map[string]map[string]any{provider + "east": stored("e"), provider + "west:cluster": stored("w")}
	both["awslab:index:Guard::east"] = nil
	for name, c := range map[string]struct {
		state map[string]map[string]any
		// declared has "<name>=<cluster's ID>" in the program's order.
		declared []string
		prefixes []string
		says     string
	}{
		"reordered":              {both, []string{"west=w", "east=e"}, []string{"west:", ""}, ""},
		"the first is removed":   {both, []string{"west=w"}, []string{"west:"}, ""},
		"the first is renamed":   {both, []string{"main=e"}, []string{""}, ""},
		"one is added last":      {both, []string{"east=e", "north=n"}, []string{"", "north:"}, ""},
		"one is added first":     {both, []string{"north=n"}, nil, "declare a new cluster after the others"},
		"a later one is renamed": {both, []string{"east=e", "coast=w"}, []string{""}, `under the name "west", not "coast"`},
		"moved":                  {both, []string{"east=n"}, nil, "setting cluster.Args.Confirm to n"},
		"the program has a provider of its own": {
			map[string]map[string]any{provider + "eks": stored("arn")}, []string{"main=e"}, []string{""}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := &pulumiMocks{state: c.state}
			err := m.run(func(ctx *pulumi.Context) error {
				for _, entry := range c.declared {
					name, id, _ := strings.Cut(entry, "=")
					k, err := cluster.New(ctx, name, newAPIServer(t, id).args())
					require.NoError(t, err)
					require.NoError(t, errOf(guard.New(ctx, name, guard.Args{Cluster: k})))
				}
				return nil
			})
			if c.says == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.says)
			}
			var prefixes []string
			for _, r := range m.objects() {
				prefix, ok := strings.CutSuffix(r.Name, object)
				if ok {
					prefixes = append(prefixes, prefix)
				}
			}
			assert.ElementsMatch(t, c.prefixes, prefixes)
		})
	}
}

// withComponent runs body as the constructor of a user's own component.
func withComponent(args cluster.Args, body func(*cluster.Part) pulumi.ResourceArrayOutput) error {
	return new(pulumiMocks).run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		self, err := c.NewPart(ctx, "example:index:Mine", "mine", &pulumi.ResourceState{})
		if err != nil {
			return err
		}
		ready := body(self)
		ctx.Export("ready", cluster.When(ready, "yes"))
		return errOf(self.Finish(ready, nil))
	}))
}

func TestACheckCanOnlyReadAndAStepCanWrite(t *testing.T) {
	const write = "POST /api/v1/namespaces/default/configmaps"
	create := func(ctx context.Context, client *cluster.Client) error {
		return errOf(client.CoreV1().ConfigMaps("default").Create(ctx, &corev1.ConfigMap{}, metav1.CreateOptions{}))
	}
	s := newAPIServer(t, "one")
	err := withComponent(s.args(), func(self *cluster.Part) pulumi.ResourceArrayOutput { return self.Wait("mine", create) })
	assert.ErrorContains(t, err, "a check may only read")
	assert.NotContains(t, s.seen(), write)

	require.NoError(t, withComponent(s.args(),
		func(self *cluster.Part) pulumi.ResourceArrayOutput { return self.Step("mine", create) }))
	assert.Contains(t, s.seen(), write)
}

func TestAWaitThatTimesOutFailsWithItsLastReason(t *testing.T) {
	args := newAPIServer(t, "one").args()
	args.Timeout = 300 * time.Millisecond
	err := withComponent(args, func(self *cluster.Part) pulumi.ResourceArrayOutput {
		return self.Wait("mine", pods.Running(health.Workload{Component: "web", Namespace: "shop", Name: "web"}))
	})
	assert.ErrorContains(t, err, "not ready after 300ms (cluster.Args.Timeout): web: shop/web does not exist")
}
