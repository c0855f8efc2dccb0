package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

// Crossplane 2 has no default registry, so a package starts with a host.
var packageForm = regexp.MustCompile(
	`^(localhost|[a-z0-9-]+(\.[a-z0-9-]+)+)(:\d+)?(/[a-z0-9._-]+)+(:\w[\w.-]*|(:\w[\w.-]*)?@sha256:[0-9a-f]{64})$`)

func (c *Config) defaultFunctions() {
	for i := range c.Functions {
		f := &c.Functions[i]
		known := versions.KnownFunction(f.Name)
		if known != "" {
			f.Package = cmp.Or(f.Package, versions.PackageSource+known+":"+versions.Functions[known])
		}
		for _, loaded := range c.LoadedPackages {
			if loaded.Name == f.Name {
				f.Package = cmp.Or(f.Package, loaded.Source)
			}
		}
		if f.Package != "" {
			f.Name = cmp.Or(f.Name, versions.PackageName(f.Package))
		}
	}
}

func (c *Config) validateFunctions(r *report) {
	for i, f := range c.Functions {
		key, base := indexKey("functions", i), versions.PackageName(f.Package)
		twice := func(other Function) bool { return other.Name == f.Name || versions.PackageName(other.Package) == base }
		switch {
		case f.Package == "":
			r.add(key, "%q is not a function that awslab knows by name; write its package, such as %sfunction-kcl:v0.12.0; "+
				"or %s", f.Name, versions.PackageSource, suggest.Hint(f.Name, slices.Collect(maps.Keys(versions.Functions))))
		case !packageForm.MatchString(f.Package):
			r.add(key, "%q is not a package; write its registry, repository and tag, such as %s",
				redact(f.Package), versions.FunctionPackage)
		case slices.ContainsFunc(c.Functions[:i], twice):
			r.add(key, "%q is listed twice; Crossplane installs a function under one name only, so keep one", base)
		case *c.Catalog.Enabled && (base == versions.FunctionName || f.Name == versions.FunctionName) &&
			f != Function{versions.FunctionName, versions.FunctionPackage}:
			r.add(key, "the catalog installs %s as %s, and Crossplane takes no second copy; remove this entry, "+
				"and call it by that name", versions.FunctionPackage, versions.FunctionName)
		default:
			r.label(key, f.Name)
		}
	}
}

// FunctionNames lists the functions that the stack installs, by the names that Compositions call them.
func (c *Config) FunctionNames() (names []string) {
	if *c.Catalog.Enabled {
		names = append(names, versions.FunctionName)
	}
	for _, p := range c.ExtraPackages() {
		if p.Kind == "Function" {
			names = append(names, p.Name)
		}
	}
	return names
}
