package awsapi

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ExternalName is the annotation that holds a resource's name or ID in AWS.
const ExternalName = "crossplane.io/external-name"

// The provider's config kinds.
const (
	// ConfigKind is cluster-wide in ClusterGroup, and namespaced in NamespacedGroup.
	ConfigKind = "ProviderConfig"
	// ClusterConfigKind is the cluster-wide kind of NamespacedGroup.
	ClusterConfigKind = "ClusterProviderConfig"
	ConfigVersion     = "v1beta1"
	// DefaultConfig is the config of a resource that names none.
	DefaultConfig = "default"
)

// IsConfigGroup reports whether an API group is that of the config kinds.
func IsConfigGroup(group string) bool { return group == ClusterGroup || group == NamespacedGroup }

// ClusterWideConfigs lists the cluster-wide config kind of each API scope.
func ClusterWideConfigs() []schema.GroupVersionKind {
	return []schema.GroupVersionKind{
		{Group: ClusterGroup, Version: ConfigVersion, Kind: ConfigKind},
		{Group: NamespacedGroup, Version: ConfigVersion, Kind: ClusterConfigKind},
	}
}

// Configs lists every config kind.
func Configs() []schema.GroupVersionKind {
	namespaced := schema.GroupVersionKind{Group: NamespacedGroup, Version: ConfigVersion, Kind: ConfigKind}
	return append(ClusterWideConfigs(), namespaced)
}

// IssuerName is an OIDC issuer as IAM policies name it. EKS reports it as a URL.
func IssuerName(issuer string) string {
	return strings.TrimRight(strings.TrimPrefix(issuer, "https://"), "/")
}
