package validate

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
)

// ownPlatform is what the documents add to Crossplane.
type ownPlatform struct {
	definitions  map[schema.GroupKind][]*xrd
	compositions map[schema.GroupKind][]*composition
	// tried has the kinds of the composites so far.
	tried map[schema.GroupKind]bool
	// functions has the package of each Function, by its name.
	functions map[string]string
	// lookups are the objects that a function may ask for, as it does for an EnvironmentConfig.
	lookups []object
}

func newOwnPlatform(objects []object) ownPlatform {
	own := ownPlatform{
		definitions: map[schema.GroupKind][]*xrd{}, compositions: map[schema.GroupKind][]*composition{},
		functions: map[string]string{}, tried: map[schema.GroupKind]bool{},
	}
	for _, o := range objects {
		switch o.GroupVersionKind().GroupKind().String() {
		case "Function.pkg.crossplane.io":
			own.functions[o.GetName()] = o.text("spec.package")
		case "EnvironmentConfig.apiextensions.crossplane.io", "ConfigMap":
			own.lookups = append(own.lookups, o)
		}
	}
	return own
}

func (own ownPlatform) defines(gk schema.GroupKind) bool {
	return own.definitions[gk] != nil || own.compositions[gk] != nil
}

// checkKind looks at an object in the group of a user's XRD, whose kind none of them defines.
func (own ownPlatform) checkKind(o object) {
	gvk := o.GroupVersionKind()
	var kinds []string
	for gk := range own.definitions {
		if gk.Group == gvk.Group && gk.Group != "" {
			kinds = append(kinds, gk.Kind)
		}
	}
	switch {
	case kinds == nil || o.failed():
	case gvk.Kind == "":
		o.fail("kind", "is missing; %s", suggest.Hint("", kinds))
	default:
		// The cluster may have more kinds of the group than the files.
		o.warn("kind", "no XRD in these files defines %s; %s", gvk.GroupKind(), suggest.Hint(gvk.Kind, kinds))
	}
}

// warnOfUntried names each Composition whose functions no composite has run.
func (own ownPlatform) warnOfUntried() {
	for gk, all := range own.compositions {
		for _, c := range all {
			if !own.tried[gk] && !c.failed() {
				c.warn("spec.pipeline", "these files have no %s, so its templates and transforms are not checked; add one",
					gk.Kind)
			}
		}
	}
}

// nearby returns those of some definitions that are in an object's own set, or if there are none, all of them.
// Those in the closest folders come first, since a repository may hold alternatives for one kind.
func nearby[T interface{ document() input.Document }](all []T, o object) []T {
	found := slices.DeleteFunc(slices.Clone(all), func(d T) bool { return d.document().Set != o.source.Set })
	if len(found) == 0 {
		found = slices.Clone(all)
	}
	slices.SortStableFunc(found, func(a, b T) int {
		return sharedPath(b.document().File, o.source.File) - sharedPath(a.document().File, o.source.File)
	})
	return found
}

func (o object) document() input.Document { return o.source }

// sharedPath counts the leading elements that two paths have in common.
func sharedPath(a, b string) (count int) {
	x, y := strings.Split(filepath.ToSlash(a), "/"), strings.Split(filepath.ToSlash(b), "/")
	for count < min(len(x), len(y)) && x[count] == y[count] {
		count++
	}
	return count
}

// definitionOf returns the XRD of a kind that an object names, or nil.
func (own ownPlatform) definitionOf(gk schema.GroupKind, o object) *xrd {
	if found := nearby(own.definitions[gk], o); len(found) > 0 {
		return found[0]
	}
	return nil
}

// packageOf returns the name of a function's package. For a function that nothing installs, the name itself is the clue.
func (own ownPlatform) packageOf(cfg *config.Config, name string) string {
	if source, written := own.functions[name]; written {
		return versions.PackageName(source)
	}
	for _, p := range cfg.ExtraPackages() {
		if p.Name == name {
			return versions.PackageName(p.Source)
		}
	}
	if known := versions.KnownFunction(name); known != "" {
		return known
	}
	return name
}

// composition is a user's Composition.
type composition struct {
	object
	// written is the object before it was checked.
	written *unstructured.Unstructured
	// functions has the package name of each function that it calls.
	functions map[string]string
}

// convertCommand is that of Crossplane's last CLI which knows the mode.
const convertCommand = "`crossplane beta convert pipeline-composition FILE` of the v1 CLI (v1.20)"

func (c *Checker) checkComposition(ctx context.Context, o object) error {
	target := schema.FromAPIVersionAndKind(o.text("spec.compositeTypeRef.apiVersion"), o.text("spec.compositeTypeRef.kind"))
	learnt := &composition{o, o.DeepCopy(), map[string]string{}}
	if target.Kind != "" && target.Group != "" {
		c.own.compositions[target.GroupKind()] = append(c.own.compositions[target.GroupKind()], learnt)
	}
	if !checkHeader(o, "v1") {
		return nil
	}
	for _, path := range []string{"spec.resources", "spec.patchSets", "spec.mode"} {
		if value := o.get(path); value != nil && value != "Pipeline" {
			o.fail(path, "Crossplane 2 has only the Pipeline mode, and no resources mode; convert this Composition with %s",
				convertCommand)
			return nil
		}
	}
	spec, ok := decode[xpv1.CompositionSpec](o, "spec", o.get("spec"))
	if !ok {
		return nil
	}
	if len(spec.Pipeline) == 0 {
		o.fail("spec.pipeline", "is missing; add a step, with step, functionRef and input")
	}
	patches := patchChecker{Checker: c, object: o, composite: c.checkTarget(o, target), bases: map[string]*kindSchema{}}
	steps, _ := o.get("spec.pipeline").([]any)
	seen := map[string]bool{}
	for i, step := range spec.Pipeline {
		path, name := fmt.Sprintf("spec.pipeline[%d].", i), step.FunctionRef.Name
		if seen[step.Step] {
			o.fail(path+"step", "%q is the name of an earlier step; give each its own", step.Step)
		}
		seen[step.Step], learnt.functions[name] = true, c.own.packageOf(c.Config, name)
		if installed := c.Config.FunctionNames(); !slices.Contains(installed, name) && c.own.functions[name] == "" {
			o.warn(path+"functionRef.name", "the stack does not install %q; add it to awslab:functions", name)
		}
		input, _ := steps[i].(map[string]any)["input"].(map[string]any)
		if apiVersion, _ := input["apiVersion"].(string); strings.HasPrefix(apiVersion, "pt.fn.crossplane.io/") {
			if err := patches.check(ctx, path+"input", input); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkTarget returns the schema of the kind that a Composition is for, or nil if it is not at hand.
func (c *Checker) checkTarget(o object, target schema.GroupVersionKind) *kindSchema {
	const path = "spec.compositeTypeRef."
	d := c.own.definitionOf(target.GroupKind(), o)
	switch {
	case d == nil:
		var kinds []string
		for gk := range c.own.definitions {
			kinds = append(kinds, gk.String())
		}
		hint := "add its XRD to them"
		if nearest := suggest.Nearest(target.GroupKind().String(), kinds); nearest != "" {
			hint = fmt.Sprintf("did you mean %s?", nearest)
		}
		o.warn(path+"kind", "no XRD in these files defines %s, so the fields that patches name there are not checked; %s",
			target.GroupKind(), hint)
	case d.claim:
		o.fail(path+"kind", "%s is a claim; write its composite's kind, %s", target.Kind, d.text("spec.names.kind"))
	case d.spec != nil:
		version := referenceable(d.spec)
		if version != target.Version {
			o.fail(path+"apiVersion", "must name the XRD's referenceable version; write %s/%s", target.Group, version)
		}
		return d.schemas[version]
	}
	return nil
}

func referenceable(spec *xpv1.CompositeResourceDefinitionSpec) string {
	i := slices.IndexFunc(spec.Versions, func(v xpv1.CompositeResourceDefinitionVersion) bool { return v.Referenceable })
	return spec.Versions[i].Name
}

// unrunnable lists the functions of a Composition that awslab cannot run without a cluster.
func (c *composition) unrunnable() []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(c.functions))), func(function string) bool {
		return versions.Functions[function] != ""
	})
}
