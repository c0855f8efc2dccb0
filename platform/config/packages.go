package config

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/versions"
)

// Digests has the digest of each loaded package, by its name and tag.
func (c *Config) Digests() map[string]string {
	digests := map[string]string{}
	for _, p := range c.LoadedPackages {
		source, digest, _ := strings.Cut(p.Source, "@")
		digests[source] = digest
	}
	return digests
}

// ExtraPackages are the stack's functions and other providers, and the loaded packages that replace none of its own.
func (c *Config) ExtraPackages() []Package {
	all := slices.DeleteFunc(slices.Clone(c.LoadedPackages), func(p Package) bool {
		return versions.InAWSFamily(p.Name) || p.Name == versions.FunctionName
	})
	for _, f := range c.Functions {
		p := Package{"Function", f.Name, f.Package}
		i := slices.IndexFunc(all, func(l Package) bool { return l.Name == versions.PackageName(f.Package) })
		if i >= 0 {
			// A loaded function is installed under the name that the stack gives it.
			all[i].Name = f.Name
		} else if f.Name != versions.FunctionName || !*c.Catalog.Enabled {
			all = append(all, p)
		}
	}
	for _, p := range c.Providers {
		i := slices.IndexFunc(all, func(l Package) bool { return l.Name == versions.PackageName(p.Package) })
		if i >= 0 {
			all[i].Name = p.Name
		} else {
			all = append(all, Package{"Provider", p.Name, p.Package})
		}
	}
	return all
}
