package components_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/argocd"
	"k8s-lab.local/awslab/components/awsprovider"
	"k8s-lab.local/awslab/components/catalog"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/crossplane"
	"k8s-lab.local/awslab/components/guard"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/localstack"
	"k8s-lab.local/awslab/components/providerconfig"
)

// construct calls the New of args' package.
func construct(ctx *pulumi.Context, name string, args any) error {
	switch args := args.(type) {
	case cluster.Args:
		return errOf(cluster.New(ctx, name, args))
	case crossplane.Args:
		return errOf(crossplane.New(ctx, name, args))
	case awsprovider.Args:
		return errOf(awsprovider.New(ctx, name, args))
	case localstack.Args:
		return errOf(localstack.New(ctx, name, args))
	case providerconfig.Args:
		return errOf(providerconfig.New(ctx, name, args))
	case ingress.Args:
		return errOf(ingress.New(ctx, name, args))
	case catalog.Args:
		return errOf(catalog.New(ctx, name, args))
	case argocd.Args:
		return errOf(argocd.New(ctx, name, args))
	}
	return errOf(guard.New(ctx, name, args.(guard.Args)))
}

func TestZeroAndPartialArgsGetAnErrorAndRegisterNothing(t *testing.T) {
	m := &pulumiMocks{}
	require.NoError(t, m.run(onCluster(cluster.Args{Context: "any"}, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		s3, source := []string{"s3"}, argocd.Source{RepoURLInput: pulumi.String("https://git.example.com/a.git")}
		team := argocd.Team{Name: "a", Namespaces: []string{"a"}, Source: source}
		teams := func(teams ...argocd.Team) argocd.Args { return argocd.Args{Cluster: c, Teams: teams} }
		aws := func(aws providerconfig.AWS) providerconfig.Args { return providerconfig.Args{Cluster: c, AWS: &aws} }
		for _, bad := range []struct {
			args any
			says string
		}{
			{cluster.Args{}, "a kube context is required"},
			{cluster.Args{Kubeconfig: "file", KubeconfigContent: pulumi.String("text")}, "keep one"},
			{cluster.Args{Provider: &kubernetes.Provider{}, Context: "any"}, "has its own settings"},
			{cluster.Args{Context: "any", Timeout: -1}, "Args.Timeout"},
			{crossplane.Args{}, "needs Args.Cluster"},
			{crossplane.Args{Cluster: &cluster.Cluster{}}, "needs Args.Cluster"},
			{awsprovider.Args{}, "Args.Services"},
			{awsprovider.Args{Services: s3}, "needs Args.Cluster"},
			{awsprovider.Args{Cluster: c, Services: s3, Emulator: &awsprovider.Emulator{}}, "needs Host, URL and IP"},
			{localstack.Args{}, "needs Args.Cluster"},
			{localstack.Args{Cluster: c, Size: "big"}, "Args.Size"},
			{providerconfig.Args{}, "exactly one of"},
			{providerconfig.Args{Cluster: c, Emulator: &providerconfig.Emulator{}}, "needs URL and Image"},
			{providerconfig.Args{Cluster: c, Emulator: &providerconfig.Emulator{URL: "u", Image: "i"}}, "Args.Services"},
			{aws(providerconfig.AWS{}), "AccountID is missing"},
			{aws(providerconfig.AWS{AccountID: "1"}), "needs RoleARN"},
			{aws(providerconfig.AWS{AccountID: "1", ChainInput: []providerconfig.AssumeRoleInput{{}}}), "step 1"},
			{ingress.Args{}, "needs Args.Cluster"},
			{ingress.Args{Cluster: c, NodePort: -1}, "Args.NodePort"},
			{catalog.Args{Cluster: c}, "Args.Catalog needs"},
			{catalog.Args{Catalog: smallCatalog()}, "needs Args.Cluster"},
			{argocd.Args{}, "needs Args.Cluster"},
			{teams(argocd.Team{}), "has no Name"},
			{teams(argocd.Team{Name: "a", Source: source}), "team a has no Namespaces"},
			{teams(argocd.Team{Name: "a", Namespaces: []string{"a"}}), "team a has no Source.RepoURL"},
			{teams(team, team), "twice"},
			{guard.Args{}, "needs Args.Cluster"},
		} {
			assert.ErrorContains(t, construct(ctx, "mine", bad.args), bad.says)
		}
		return nil
	})))
	assert.ElementsMatch(t, []string{"Owner cluster", "kubernetes cluster"}, m.refs())
}

func TestOnlyTheClusterIsNeededWhereTheDocsSaySo(t *testing.T) {
	m := &pulumiMocks{}
	require.NoError(t, m.run(onCluster(cluster.Args{Context: "any"}, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		unset := []pulumi.ResourceArrayInput{nil, pulumi.ResourceArrayOutput{}}
		for _, args := range []any{
			crossplane.Args{Cluster: c}, localstack.Args{Cluster: c}, ingress.Args{Cluster: c},
			argocd.Args{Cluster: c, Existing: true, Before: unset}, guard.Args{Cluster: c, Protects: unset},
		} {
			assert.NoError(t, construct(ctx, "mine", args))
		}
		return nil
	})))
	assert.Subset(t, m.refs(), []string{
		"Release crossplane", "Deployment localstack/localstack", "Deployment awslab-ingress/traefik",
		"ConfigMapPatch argocd/argocd-cm", "ConfigMap crossplane-system/awslab-guard",
	})
}

// withOutputs installs the components that take values from other resources.
func withOutputs(value func(text string) pulumi.StringOutput) pulumi.RunFunc {
	return onCluster(cluster.Args{Context: "any"}, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		source := argocd.Source{RepoURLInput: value("given-url"), TokenInput: value("given-password")}
		team := argocd.Team{Name: "a", Namespaces: []string{"a"}, Source: argocd.Source{
			RepoURLInput: pulumi.String("git@git.example.com:a.git"), SSHKeyInput: value("given-key"),
		}}
		for _, args := range []any{
			awsprovider.Args{Cluster: c, Services: []string{"s3"}, RoleARNInput: value("given-role")},
			providerconfig.Args{Cluster: c, AWS: &providerconfig.AWS{
				AccountID: "012345678901", RoleARNInput: value("given-role"),
				ChainInput: []providerconfig.AssumeRoleInput{{RoleARN: value("given-next"), ExternalID: value("given-id")}},
			}},
			catalog.Args{
				Cluster: c, Catalog: smallCatalog(), OIDCIssuer: value("https://given-issuer/"),
				ClusterName: value("given-name"), PermissionsBoundaryARN: value("given-boundary"),
				SubnetIDs: pulumi.StringArray{value("given-subnet")}, SecurityGroupIDs: pulumi.StringArray{value("given-group")},
			},
			localstack.Args{Cluster: c, AuthTokenInput: value("given-token")},
			argocd.Args{Cluster: c, Existing: true, Source: source, Teams: []argocd.Team{team}},
		} {
			if err := construct(ctx, "mine", args); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestValuesCanBeOutputsAndSecretOnesStaySecret(t *testing.T) {
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	m := &pulumiMocks{}
	require.NoError(t, m.run(withOutputs(func(text string) pulumi.StringOutput {
		return pulumi.ToSecret(pulumi.String(text)).(pulumi.StringOutput)
	})))
	for object, values := range map[string][]string{
		"ServiceAccount crossplane-system/provider-aws": {"given-role"},
		"ClusterProviderConfig default":                 {"given-next", "given-id"},
		"Composition workloads.platform.io": {
			`\\\"given-issuer\\\"`, "given-name", "given-boundary", "given-subnet", "given-group",
		},
		"Secret localstack/localstack-auth": {encoded("given-token")},
		"Application argocd/awslab":         {"given-url"},
		"Secret argocd/awslab-repository":   {encoded("given-url"), encoded("given-password")},
		"Secret argocd/team-a-repository":   {encoded("given-key\n")},
	} {
		for _, value := range values {
			assert.Contains(t, inputs(m.find(t, object), true), value, object)
		}
	}
	for _, r := range m.resources {
		assert.NotRegexp(t, "given-|"+encoded("given-"), inputs(r, false), ref(r))
	}
	assert.Contains(t, inputs(m.find(t, "Deployment localstack/localstack"), false), "localstack-pro")
	assert.Contains(t, m.find(t, "Application argocd/awslab").RegisterRPC.AdditionalSecretOutputs, "status")

	preview := &pulumiMocks{preview: true}
	require.NoError(t, preview.run(withOutputs(func(text string) pulumi.StringOutput {
		// Pulumi's mocks, unlike Pulumi itself, reject a secret that is unknown.
		if slices.Contains([]string{"given-url", "given-password", "given-key", "given-token", "given-id"}, text) {
			return pulumi.String(text).ToStringOutput()
		}
		return unknown()
	})))
	assert.ElementsMatch(t, m.refs(), preview.refs(), "unknown values hide no object from a preview")
}

func TestAnEmptyStringIsAnInputThatIsNotSet(t *testing.T) {
	m, none := &pulumiMocks{}, pulumi.String("")
	require.NoError(t, m.run(onCluster(cluster.Args{Context: "any"}, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		source := argocd.Source{RepoURLInput: pulumi.String("https://git.example.com/a.git"), TokenInput: none}
		require.NoError(t, construct(ctx, "argocd", argocd.Args{Cluster: c, Existing: true, Source: source}))
		return construct(ctx, "localstack", localstack.Args{Cluster: c, AuthTokenInput: none})
	})))
	assert.NotContains(t, fmt.Sprint(m.refs()), "Secret")
	assert.NotContains(t, inputs(m.find(t, "Deployment localstack/localstack"), false), "localstack-pro")
	assert.Empty(t, m.find(t, "Application argocd/awslab").RegisterRPC.AdditionalSecretOutputs)
}

func TestEveryPodTakesTheClustersPodSettings(t *testing.T) {
	m, args := &pulumiMocks{}, cluster.Args{Context: "any", Pods: &cluster.Pods{
		NodeSelector:      map[string]string{"pool": "platform"},
		Tolerations:       []corev1.Toleration{{Key: "dedicated", Operator: "Exists", TolerationSeconds: new(int64(5))}},
		PriorityClassName: "high",
		ImagePullSecrets:  []string{"registry"},
	}}
	require.NoError(t, m.run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		return installAll(ctx, "", c)
	})))
	const selector = `"nodeSelector":{"pool":"platform"}`
	const tolerations = `"tolerations":[{"key":"dedicated","operator":"Exists","tolerationSeconds":5}]`
	var withPods []string
	for _, r := range m.objects() {
		text := inputs(r, true)
		switch kind, _, _ := strings.Cut(ref(r), " "); {
		case kind == "Provider" || kind == "Function":
			assert.Contains(t, text, `"packagePullSecrets":[{"name":"registry"}]`, ref(r))
		case kind == "Release":
			assert.Equal(t, []int{2, 2}, []int{strings.Count(text, selector), strings.Count(text, tolerations)})
			assert.Contains(t, text, `"priorityClassName":"high"`)
			assert.Contains(t, text, `"imagePullSecrets":["registry"]`)
		case strings.Contains(text, `"containers":`):
			withPods = append(withPods, r.Name)
			for _, want := range []string{
				selector, tolerations, `"priorityClassName":"high"`, `"imagePullSecrets":[{"name":"registry"}]`,
			} {
				assert.Contains(t, text, want, ref(r))
			}
		}
	}
	assert.ElementsMatch(t, []string{
		"provider-aws", "function-go-templating", "localstack/localstack", "crossplane-system/awslab-prober",
		"awslab-ingress/traefik", "argocd/argocd-server", "argocd/argocd-application-controller", "argocd/awslab-git",
	}, withPods)
}
