package argocd

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Argo CD's own scripts call an object with no status healthy, and let Ready hide a failing Synced.
//
//go:embed health.lua
var healthScript string

const (
	settingsMap   = "argocd-cm"
	exclusionsKey = "resource.exclusions"
	ourMark       = "-- awslab"
)

type exclusion struct {
	APIGroups []string `json:"apiGroups,omitempty"`
	Kinds     []string `json:"kinds,omitempty"`
	Clusters  []string `json:"clusters,omitempty"`
}

// hideUsages adds ProviderConfigUsage to a list of exclusions.
func hideUsages(list string) (string, error) {
	if strings.Contains(list, "ProviderConfigUsage") {
		return list, nil
	}
	var all []exclusion
	if err := yaml.Unmarshal([]byte(list), &all); err != nil {
		return "", fmt.Errorf("cannot read %s in %s: %w", exclusionsKey, settingsMap, err)
	}
	const ours = "- apiGroups: ['*']\n  kinds: [ProviderConfigUsage]\n"
	// Appending keeps the comments, where the list's layout allows it.
	var longer []exclusion
	if text := strings.TrimRight(list, "\n") + "\n" + ours; yaml.Unmarshal([]byte(text), &longer) == nil && len(longer) == len(all)+1 {
		return text, nil
	}
	data, err := yaml.Marshal(append(all, exclusion{APIGroups: []string{"*"}, Kinds: []string{"ProviderConfigUsage"}}))
	return string(data), err
}

// healthChecks has one key for each kind. With managed, those of the provider are among them.
func healthChecks(managed bool) map[string]string {
	kinds := []string{"pkg.crossplane.io_Provider", "pkg.crossplane.io_Function", "pkg.crossplane.io_Configuration"}
	for _, kind := range compose.Kinds() {
		kinds = append(kinds, kind.Group+"_"+kind.Name)
	}
	if managed {
		kinds = append(kinds, awsapi.ClusterGroup+"_ProviderConfig", awsapi.NamespacedGroup+"_ProviderConfig", awsapi.NamespacedGroup+"_ClusterProviderConfig")
		for _, kind := range awsapi.Kinds() {
			kinds = append(kinds, kind.GVK(false).Group+"_"+kind.Name, kind.GVK(true).Group+"_"+kind.Name)
		}
	}
	checks := map[string]string{}
	for _, kind := range kinds {
		checks["resource.customizations.health."+kind] = healthScript
	}
	return checks
}

// settings completes the argocd-cm of an Argo CD that is ours.
func settings(data map[string]string, args Args) (err error) {
	maps.Copy(data, healthChecks(false))
	// A wildcard works only under this one key.
	wildcard, err := yaml.Marshal(map[string]map[string]string{"*.upbound.io/*": {"health.lua": healthScript}})
	if err != nil {
		return err
	}
	data["resource.customizations"] = string(wildcard)
	// Crossplane copies labels to what it composes, which Argo CD would then prune.
	data["application.resourceTrackingMethod"] = "annotation"
	if args.Poll != 0 {
		data["timeout.reconciliation"], data["timeout.reconciliation.jitter"] = args.Poll.String(), "0s"
	}
	data[exclusionsKey], err = hideUsages(data[exclusionsKey])
	return err
}

// configure adds our keys to someone else's argocd-cm, and overwrites none of theirs.
func configure(ctx context.Context, b *cluster.Builder, args Args) {
	checks := healthChecks(true)
	if client := args.Cluster.Client(); client != nil {
		live, err := client.CoreV1().ConfigMaps(args.Namespace).Get(ctx, settingsMap, metav1.GetOptions{})
		if err != nil {
			b.Fail(fmt.Errorf("awslab:gitops.install: is false, but namespace %s has no Argo CD: %w; correct awslab:gitops.namespace", args.Namespace, err))
			return
		}
		maps.DeleteFunc(checks, func(key, _ string) bool { return live.Data[key] != "" && !strings.HasPrefix(live.Data[key], ourMark) })
		if live.Data["application.resourceTrackingMethod"] == "label" {
			args.Cluster.Warn("this Argo CD tracks by label, so it may prune what Crossplane composes; set application.resourceTrackingMethod to annotation")
		}
	}
	b.Register("kubernetes:core/v1:ConfigMapPatch", args.Namespace+"/"+settingsMap, pulumi.Map{
		"apiVersion": pulumi.String("v1"), "kind": pulumi.String("ConfigMap"), "data": pulumi.ToStringMap(checks),
		"metadata": pulumi.Map{"namespace": pulumi.String(args.Namespace), "name": pulumi.String(settingsMap)},
	})
	// The exclusions are one value that is theirs, so Pulumi must never own and delete it.
	b.Wait("", func(ctx context.Context, client *kube.Client) error {
		live, err := client.CoreV1().ConfigMaps(args.Namespace).Get(ctx, settingsMap, metav1.GetOptions{})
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
		_, err = client.CoreV1().ConfigMaps(args.Namespace).Update(ctx, live, metav1.UpdateOptions{FieldManager: kube.FieldManager})
		return err
	})
}
