package config

import (
	"cmp"
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/outputs"
)

// Outputs are the stack's outputs, as far as its configuration decides them. The program exports
// them after it has added the cluster's ID, the provisioner's policies and any foreign ingress controller.
func (c *Config) Outputs() outputs.Outputs {
	list := func(values []string) []string { return append([]string{}, values...) }
	out := outputs.Outputs{
		Lab: c.Lab(), Production: c.Production, Kubeconfig: c.Kubeconfig, KubeContext: c.KubeContext,
		Namespaces: outputs.Namespaces{Crossplane: kube.CrossplaneNamespace},
		Region:     c.Region, NamePrefix: c.NamePrefix, ProviderConfigs: c.ConfigNames(),
		Services: c.Packages(), Engines: list(c.Catalog.Engines), Poll: c.Provider.Poll.String(),
		Versions: outputs.Versions{Crossplane: c.Crossplane.Version, Provider: c.Provider.Version},
		Capabilities: outputs.Capabilities{
			Services: awsapi.Services(), Persisted: awsapi.Services(), LambdaInvocation: true, MissingKinds: []string{},
		},
		StandIns: list(c.StandIns),
	}
	if *c.Catalog.Enabled {
		out.Versions.Function = versions.Function
	}
	if c.GitOps != nil {
		out.Namespaces.ArgoCD = c.GitOps.Namespace
		if *c.GitOps.Install {
			out.Versions.ArgoCD = versions.ArgoCD
		}
	}
	if !c.Lab() {
		out.AccountID = string(c.AWS.AccountID)
		return out
	}
	l := c.LocalStack
	out.AccountID, out.IAM = awsapi.LabAccountID, l.IAM
	out.Namespaces.LocalStack, out.Namespaces.Ingress = kube.LocalStackNamespace, kube.IngressNamespace
	out.Versions.LocalStackImage = versions.Mirrored(c.RegistryMirror, l.Image)
	forwarded := fmt.Sprintf("http://localhost:%d", cmp.Or(l.Ingress.Port, DefaultPort))
	out.Endpoints = outputs.Endpoints{
		InCluster:   kube.LocalStackURL,
		External:    cmp.Or(strings.TrimRight(l.Ingress.URL, "/"), forwarded),
		IngressHost: l.Ingress.Host,
	}
	out.Capabilities = outputs.Capabilities{
		Services: list(l.Capabilities.Services), Persisted: list(l.Capabilities.Persisted),
		LambdaInvocation: *l.Capabilities.LambdaInvocation, MissingKinds: list(l.Capabilities.MissingKinds),
		Gateway: l.GatewayImage != "",
	}
	return out
}
