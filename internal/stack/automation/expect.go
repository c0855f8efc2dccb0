package automation

import (
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/platform/outputs"
)

// Expect lists what the cluster of a stack with these outputs should have.
func Expect(out outputs.Outputs) health.Expected {
	return health.Expected{
		Services:            out.Services,
		Catalog:             out.Versions.Function != "",
		Configs:             out.ProviderConfigs,
		LocalStackNamespace: out.Namespaces.LocalStack,
		IngressNamespace:    out.Namespaces.Ingress,
		ArgoCDNamespace:     out.Namespaces.ArgoCD,
		URL:                 out.Endpoints.External,
		MissingKinds:        out.Capabilities.MissingKinds,
	}
}
