package table

import (
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"k8s-lab.local/awslab/internal/awsapi"
)

// ConfigCRDs are the definitions of the family package.
func ConfigCRDs() []*extv1.CustomResourceDefinition {
	config := func() schema {
		return object(props{
			"spec": object(props{
				"credentials": object(props{
					"source":    enum("None", "Secret", "IRSA", "WebIdentity", "PodIdentity", "Upbound"),
					"secretRef": record("key", "name", "namespace"),
				}, "source"),
				"assumeRoleChain": array(object(props{"roleARN": text, "externalID": text})),
				"endpoint": object(props{
					"url":      object(props{"type": enum("Static", "Dynamic", "Auto"), "static": text}, "type"),
					"services": array(text), "source": enum("ServiceMetadata", "Custom"),
					"hostnameImmutable": boolean, "partitionId": text, "signingMethod": text,
					"signingName": text, "signingRegion": text,
				}, "url"),
				"s3_use_path_style": boolean, "skip_credentials_validation": boolean, "skip_metadata_api_check": boolean,
				"skip_region_validation": boolean, "skip_requesting_account_id": boolean,
			}, "credentials"),
			"status": object(props{"conditions": conditions, "users": integer}),
		}, "spec")
	}
	usage := func(configRef schema) schema {
		resourceRef := record("apiVersion", "kind", "name")
		resourceRef.Properties["uid"] = text
		return object(props{"providerConfigRef": configRef, "resourceRef": resourceRef}, "providerConfigRef", "resourceRef")
	}
	crd := func(group, kind string, namespaced bool, root schema) *extv1.CustomResourceDefinition {
		d := definition(group, kind, strings.ToLower(kind)+"s", "providerconfig", namespaced)
		d.Spec.Versions = []extv1.CustomResourceDefinitionVersion{version("v1beta1", root)}
		return d
	}
	return []*extv1.CustomResourceDefinition{
		crd(awsapi.ClusterGroup, awsapi.ConfigKind, false, config()),
		crd(awsapi.ClusterGroup, "ProviderConfigUsage", false, usage(record("name"))),
		crd(awsapi.NamespacedGroup, awsapi.ClusterConfigKind, false, config()),
		crd(awsapi.NamespacedGroup, awsapi.ConfigKind, true, config()),
		crd(awsapi.NamespacedGroup, "ProviderConfigUsage", true, usage(record("kind", "name"))),
	}
}
