package argocd

import (
	"context"
	"maps"
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8smetav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

// configure adds our keys to the argocd-cm of an existing Argo CD, and overwrites none of its own.
func configure(ctx *pulumi.Context, self *cluster.Part, args Args) (pulumi.ResourceArrayInput, error) {
	checks := cluster.Read(self, func(ctx context.Context, client *cluster.Client) (map[string]string, error) {
		return missingChecks(ctx, client, args)
	}).(pulumi.StringMapOutput)
	patch, err := corev1.NewConfigMapPatch(ctx, self.Name(args.Namespace, settingsMap), &corev1.ConfigMapPatchArgs{
		Metadata: metav1.ObjectMetaPatchArgs{Namespace: pulumi.String(args.Namespace), Name: pulumi.String(settingsMap)},
		Data:     checks,
	}, self.Unowned())
	if err != nil {
		return nil, err
	}
	return self.Step("exclude ProviderConfigUsages in Argo CD", excludeUsages(args.Namespace), cluster.Created(patch)), nil
}

// missingChecks are our health checks for the kinds that have none of someone else's.
func missingChecks(ctx context.Context, client *cluster.Client, args Args) (map[string]string, error) {
	checks := healthChecks(true)
	if client == nil {
		return checks, nil
	}
	live, err := client.CoreV1().ConfigMaps(args.Namespace).Get(ctx, settingsMap, k8smetav1.GetOptions{})
	if err != nil {
		return nil, arg.Errorf("%s: asks for the cluster's own Argo CD, but namespace %s has none: %w; correct %s",
			arg.ExistingArgoCD, args.Namespace, err, arg.ArgoCDNamespace)
	}
	maps.DeleteFunc(checks, func(key, _ string) bool {
		return live.Data[key] != "" && !strings.HasPrefix(live.Data[key], ourMark)
	})
	if live.Data["application.resourceTrackingMethod"] == "label" {
		args.Cluster.Warn("this Argo CD tracks by label, so it may prune what Crossplane composes; " +
			"set application.resourceTrackingMethod to annotation")
	}
	return checks, nil
}

// excludeUsages is a step and not part of the patch. All exclusions share one
// key, and Pulumi would delete the owner's entries with ours.
func excludeUsages(namespace string) cluster.Action {
	return func(ctx context.Context, client *cluster.Client) error {
		api := client.CoreV1().ConfigMaps(namespace)
		live, err := api.Get(ctx, settingsMap, k8smetav1.GetOptions{})
		if err != nil {
			return err
		}
		list, err := hideUsages(live.Data[exclusionsKey])
		if err != nil || list == live.Data[exclusionsKey] {
			return err
		}
		if live.Data == nil {
			live.Data = map[string]string{}
		}
		live.Data[exclusionsKey] = list
		_, err = api.Update(ctx, live, k8smetav1.UpdateOptions{FieldManager: kube.FieldManager})
		return err
	}
}
