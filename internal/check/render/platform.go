package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
)

// platform is what the documents add to Crossplane, besides XRDs and Compositions.
type platform struct {
	config *config.Config
	// functions has the Function objects by their names, and byKind all the documents.
	functions map[string][]*schema.Object
	byKind    map[apischema.GroupKind][]*schema.Object
	// tried has the kinds of the composites so far.
	tried map[apischema.GroupKind]bool
}

func newPlatform(cfg *config.Config, documents []*schema.Object) *platform {
	p := &platform{
		config: cfg, functions: map[string][]*schema.Object{}, byKind: map[apischema.GroupKind][]*schema.Object{},
		tried: map[apischema.GroupKind]bool{},
	}
	for _, o := range documents {
		kind := o.GroupVersionKind().GroupKind()
		p.byKind[kind] = append(p.byKind[kind], o)
		switch kind {
		case input.FunctionKind:
			p.functions[o.GetName()] = append(p.functions[o.GetName()], o)
		case input.EnvironmentKind:
			// It is cluster-scoped, so a cluster drops the namespace that its file or --namespace gives it.
			o.SetNamespace("")
		}
	}
	return p
}

// IsPlatform reports whether a document is of a kind that any composite may need in order to be rendered.
func IsPlatform(d input.Document) bool {
	return slices.ContainsFunc([]apischema.GroupKind{
		input.XRDKind, input.CompositionKind, input.FunctionKind, input.EnvironmentKind, input.ConfigMapKind, input.SecretKind,
	}, d.Is)
}

// stepsOf returns the steps of a Composition's pipeline.
func stepsOf(composition *unstructured.Unstructured) (steps []map[string]any) {
	value, _, _ := unstructured.NestedFieldNoCopy(composition.Object, "spec", "pipeline")
	items, _ := value.([]any)
	for _, item := range items {
		step, _ := item.(map[string]any)
		steps = append(steps, step)
	}
	return steps
}

// functionsOf has each function that a Composition calls for a composite.
func (p *platform) functionsOf(composition *unstructured.Unstructured, o *schema.Object) map[string]pipeline.Function {
	functions := map[string]pipeline.Function{}
	for _, step := range stepsOf(composition) {
		name, _, _ := unstructured.NestedString(step, "functionRef", "name")
		functions[name] = p.function(name, o)
	}
	return functions
}

// function looks a name up among the documents, and then in the stack. If neither has it, the name is the clue.
func (p *platform) function(name string, o *schema.Object) pipeline.Function {
	if written := input.Nearby(p.functions[name], o.Object); len(written) > 0 {
		source := written[0].Text("spec.package")
		return pipeline.Function{
			Name: versions.PackageName(cmp.Or(source, name)), Source: source, Address: pipeline.AddressIn(written[0].GetAnnotations()),
		}
	}
	for _, extra := range p.config.ExtraPackages() {
		if extra.Name == name {
			return pipeline.Function{Name: versions.PackageName(extra.Source), Source: extra.Source}
		}
	}
	return pipeline.Function{Name: cmp.Or(versions.KnownFunction(name), name)}
}

// asksForObjects matches the text of a Composition whose functions ask Crossplane for other objects.
var asksForObjects = regexp.MustCompile(`(?i)(extra|required)-?resources`)

// LooksUp reports whether the functions of a Composition with this JSON may ask for objects of a kind.
func LooksUp(composition string, kind apischema.GroupKind) bool {
	if kind == input.EnvironmentKind {
		return strings.Contains(composition, "nvironmentConfig")
	}
	return kind.Kind != "" && kind != input.CompositionKind && strings.Contains(composition, kind.Kind) &&
		strings.Contains(composition, kind.Group) && asksForObjects.MatchString(composition)
}

// lookups returns copies of the documents that a Composition's functions may ask for, and of the Secrets that its
// steps may name as their credentials.
func (p *platform) lookups(composition *unstructured.Unstructured, o *schema.Object) (others, secrets []*unstructured.Unstructured) {
	data, _ := composition.MarshalJSON()
	text := string(data)
	var kinds []apischema.GroupKind
	for kind := range p.byKind {
		// A function of the user's own may ask for settings that the Composition does not name.
		if kind == input.EnvironmentKind || kind == input.ConfigMapKind || LooksUp(text, kind) {
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(a, b apischema.GroupKind) int { return strings.Compare(a.String(), b.String()) })
	for _, kind := range kinds {
		others = append(others, p.copiesNear(kind, o)...)
	}
	if strings.Contains(text, `"credentials"`) {
		secrets = p.copiesNear(input.SecretKind, o)
	}
	return others, secrets
}

// copiesNear has, of each name, the document of a kind that is nearest to a composite.
func (p *platform) copiesNear(kind apischema.GroupKind, o *schema.Object) (copies []*unstructured.Unstructured) {
	seen := map[string]bool{}
	for _, found := range slices.Concat(input.Nearby(p.byKind[kind], o.Object), p.byKind[kind]) {
		// Crossplane has the composite itself already, and a copy would take its place.
		isSelf := found.Is(o.GroupVersionKind().GroupKind()) && found.GetName() == o.GetName() && found.GetNamespace() == o.GetNamespace()
		if name := found.GetNamespace() + "/" + found.GetName(); !seen[name] && found.GetName() != "" && !isSelf {
			seen[name] = true
			copies = append(copies, found.DeepCopy())
		}
	}
	return copies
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
