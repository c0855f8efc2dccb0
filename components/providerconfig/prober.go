package providerconfig

import (
	"context"
	_ "embed"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

//go:embed prober.py
var proberScript string

func proberSetup(b *cluster.Builder, configs []string) {
	groups := []string{awsapi.ClusterGroup, awsapi.NamespacedGroup}
	for _, object := range pods.Account(kube.CrossplaneNamespace, health.Prober.Name,
		rbacv1.PolicyRule{APIGroups: groups, Resources: []string{"providerconfigs", "clusterproviderconfigs"}, ResourceNames: configs, Verbs: []string{"get"}},
		rbacv1.PolicyRule{APIGroups: groups, Resources: []string{"providerconfigs/status", "clusterproviderconfigs/status"}, ResourceNames: configs, Verbs: []string{"patch"}},
		rbacv1.PolicyRule{APIGroups: groups, Resources: []string{"providerconfigusages"}, Verbs: []string{"list"}},
		rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: []string{kube.Guard}, Verbs: []string{"get", "patch"}},
	) {
		b.Object(object)
	}
}

// prober sets the Ready condition that the provider never does.
func prober(image string, configs []string) *appsv1.Deployment {
	return pods.Deployment(kube.CrossplaneNamespace, health.Prober.Name, corev1.PodSpec{
		ServiceAccountName: health.Prober.Name,
		Containers: []corev1.Container{{
			Name: "prober", Image: image,
			Command:         append([]string{"python3", "-u", "-c", proberScript}, configs...),
			Resources:       pods.Resources("5m", "32Mi", "500m", "128Mi"),
			SecurityContext: pods.Restricted(65532),
		}},
	})
}

func probed(configs []string) cluster.Check {
	return cluster.All(cluster.Running(health.Prober), func(ctx context.Context, client *kube.Client) error {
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
