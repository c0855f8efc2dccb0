package render

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
)

// platform is what the documents add to Crossplane, besides XRDs and Compositions.
type platform struct {
	config *config.Config
	// packages has the package of each Function, by its name.
	packages map[string]string
	// lookups are the objects that a function may ask for, as it does for an EnvironmentConfig.
	lookups []*schema.Object
	// tried has the kinds of the composites so far.
	tried map[apischema.GroupKind]bool
}

func newPlatform(cfg *config.Config, documents []*schema.Object) *platform {
	p := &platform{config: cfg, packages: map[string]string{}, tried: map[apischema.GroupKind]bool{}}
	for _, o := range documents {
		switch o.GroupVersionKind().GroupKind().String() {
		case "Function.pkg.crossplane.io":
			p.packages[o.GetName()] = o.Text("spec.package")
		case "EnvironmentConfig.apiextensions.crossplane.io":
			// It is cluster-scoped, so a cluster drops the namespace that its file or --namespace gives it.
			o.SetNamespace("")
			p.lookups = append(p.lookups, o)
		case "ConfigMap":
			p.lookups = append(p.lookups, o)
		}
	}
	return p
}

// functionsOf has the package name of each function that a Composition calls.
func (p *platform) functionsOf(composition *unstructured.Unstructured) map[string]string {
	functions := map[string]string{}
	value, _, _ := unstructured.NestedFieldNoCopy(composition.Object, "spec", "pipeline")
	steps, _ := value.([]any)
	for _, step := range steps {
		fields, _ := step.(map[string]any)
		name, _, _ := unstructured.NestedString(fields, "functionRef", "name")
		functions[name] = p.packageOf(name)
	}
	return functions
}

// packageOf returns the name of a function's package. For a function that nothing installs, the name is the clue.
func (p *platform) packageOf(function string) string {
	if source, ok := p.packages[function]; ok {
		return versions.PackageName(source)
	}
	for _, extra := range p.config.ExtraPackages() {
		if extra.Name == function {
			return versions.PackageName(extra.Source)
		}
	}
	return cmp.Or(versions.KnownFunction(function), function)
}

// unrunnable lists the functions of a Composition that awslab cannot run without a cluster.
func (p *platform) unrunnable(composition *unstructured.Unstructured) []string {
	names := slices.Compact(slices.Sorted(maps.Values(p.functionsOf(composition))))
	return slices.DeleteFunc(names, func(name string) bool { return versions.Functions[name] != "" })
}

// warnOfUntried names each Composition whose functions no composite has run.
func (r *renderer) warnOfUntried() {
	for kind, all := range r.schemas.Compositions() {
		for _, c := range all {
			if !r.platform.tried[kind] && !c.Failed() {
				c.Warn("spec.pipeline", "these files have no %s, so its templates and transforms are not checked; add one",
					kind.Kind)
			}
		}
	}
}
