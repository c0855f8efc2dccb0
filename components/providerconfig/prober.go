package providerconfig

import (
	"context"
	_ "embed"
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	rbacv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/rbac/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// The prober is a lab's pod that sets each config's Ready condition, which the provider never does.
var proberName = health.Prober.Name

//go:embed prober.py
var proberScript string

func proberRules(configs []string) rbacv1.PolicyRuleArray {
	groups := []string{awsapi.ClusterGroup, awsapi.NamespacedGroup}
	only := func(names []string, rule rbacv1.PolicyRuleArgs) rbacv1.PolicyRuleArgs {
		rule.ResourceNames = pods.Strings(names...)
		return rule
	}
	return rbacv1.PolicyRuleArray{
		only(configs, pods.Rule(groups, []string{"providerconfigs", "clusterproviderconfigs"}, "get")),
		only(configs, pods.Rule(groups, []string{"providerconfigs/status", "clusterproviderconfigs/status"}, "patch")),
		pods.Rule(groups, []string{"providerconfigusages"}, "list"),
		only([]string{kube.Guard}, pods.Rule([]string{""}, []string{"configmaps"}, "get", "patch")),
	}
}

func proberPod(configs []string, args Args) *corev1.PodSpecArgs {
	services := strings.Join(awsapi.EmulatorNeeds(args.Services), " ")
	return pods.Place(&corev1.PodSpecArgs{
		ServiceAccountName: pulumi.String(proberName),
		Containers: corev1.ContainerArray{corev1.ContainerArgs{
			Name:                     pulumi.String("prober"),
			Image:                    pulumi.String(args.Emulator.Image),
			Command:                  pods.Strings(append([]string{"python3", "-u", "-c", proberScript}, configs...)...),
			Env:                      corev1.EnvVarArray{pods.Env("EMULATOR_SERVICES", services)},
			Resources:                pods.Fixed("5m", "32Mi", "500m", "128Mi"),
			SecurityContext:          pods.Restricted(65532),
			TerminationMessagePolicy: pods.LogsOnError,
		}},
	}, args.Cluster.PodsOf(args.Pods))
}

func probed(configs []string) cluster.Check {
	return cluster.All(pods.Running(health.Prober), func(ctx context.Context, client *kube.Client) error {
		var s health.Snapshot
		if err := s.ReadConfigs(ctx, client); err != nil {
			return err
		}
		var items []health.Item
		for _, name := range configs {
			items = append(items, s.Config(name, true))
		}
		return health.Worst(items...).Err()
	})
}
