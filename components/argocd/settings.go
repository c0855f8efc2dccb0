package argocd

import (
	_ "embed"
	"fmt"
	"maps"
	"strings"

	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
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
	text := strings.TrimRight(list, "\n") + "\n" + ours
	if yaml.Unmarshal([]byte(text), &longer) == nil && len(longer) == len(all)+1 {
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
		for _, config := range awsapi.Configs() {
			kinds = append(kinds, config.Group+"_"+config.Kind)
		}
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
