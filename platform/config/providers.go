package config

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

func (c *Config) defaultProviders() {
	for i := range c.Providers {
		p := &c.Providers[i]
		if p.Name == versions.KubernetesProviderName {
			p.Package = cmp.Or(p.Package, versions.KubernetesProviderPackage)
		}
		if p.Package != "" {
			p.Name = cmp.Or(p.Name, versions.PackageName(p.Package))
		}
	}
}

func (c *Config) validateProviders(r *report) {
	for i, p := range c.Providers {
		key, base := indexKey("providers", i), versions.PackageName(p.Package)
		twice := func(other OtherProvider) bool {
			return other.Name == p.Name || versions.PackageName(other.Package) == base
		}
		switch {
		case versions.InAWSFamily(p.Name) || versions.InAWSFamily(base):
			r.add(key, "%q is of the AWS provider; name its service in awslab:services instead", p.Name)
		case p.Package == "":
			r.add(key, "%q is not a provider that awslab knows by name; write its package, such as %s",
				p.Name, versions.KubernetesProviderPackage)
		case !packageForm.MatchString(p.Package):
			r.add(key, "%q is not a package; write its registry, repository and tag, such as %s",
				redact(p.Package), versions.KubernetesProviderPackage)
		case slices.ContainsFunc(c.Providers[:i], twice):
			r.add(key, "%q is listed twice; keep one", base)
		default:
			r.label(key, p.Name)
		}
	}
	for i, name := range c.ProviderConfigs {
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			r.add(indexKey("providerConfigs", i), "%q is not a Kubernetes name; write lower-case letters, digits, "+
				"hyphens and dots", name)
		}
	}
}

// ConfigNames are all the names of the stack's provider config.
func (c *Config) ConfigNames() []string { return kube.ConfigNames(c.Lab(), c.ProviderConfigs...) }
