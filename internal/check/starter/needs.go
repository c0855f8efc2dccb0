package starter

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/versions"
)

// Needs is what a lab must have for some manifests.
type Needs struct {
	// Region is the one that most resources are in, or "".
	Region                                 string
	Services, Activate, Providers, Configs map[string]bool
	// Functions has the package of each function by its name, or "" for one that awslab pins.
	Functions map[string]string
	// Engines has those of the catalog that each namespace uses.
	Engines map[string]map[string]bool
	// Notes say what the user has to add.
	Notes []string

	regions map[string]int
	// packages has what the documents install, by the names of the objects.
	packages map[string]string
}

// NeedsOf looks at documents and their parts. It also reads the text of the Compositions, for the parts that no
// composite here has.
func NeedsOf(trees []render.Tree) Needs {
	n := Needs{
		Services: map[string]bool{}, Activate: map[string]bool{}, Providers: map[string]bool{}, Configs: map[string]bool{},
		Functions: map[string]string{}, Engines: map[string]map[string]bool{}, regions: map[string]int{}, packages: map[string]string{},
	}
	for _, tree := range trees {
		if tree.Is(input.FunctionKind) || tree.Is(input.ProviderKind) {
			n.packages[tree.GetName()] = tree.Text("spec.package")
		}
	}
	for _, tree := range trees {
		n.addObject(tree.Object)
		for _, part := range tree.Parts {
			n.addObject(part)
		}
		if tree.Is(input.CompositionKind) {
			n.addComposition(tree.Object)
		}
	}
	for _, region := range sorted(n.regions) {
		if n.regions[region] > n.regions[n.Region] {
			n.Region = region
		}
	}
	n.settleConflicts()
	slices.Sort(n.Notes)
	n.Notes = slices.Compact(n.Notes)
	return n
}

func (n *Needs) addObject(o *schema.Object) {
	gvk := o.GroupVersionKind()
	switch {
	case o.Class == schema.CatalogObject:
		n.addCatalogObject(o.Unstructured)
	case o.Class == schema.ProviderConfig && strings.HasSuffix(gvk.Kind, awsapi.ConfigKind):
		n.addConfig(o.GetName())
	case o.Class == schema.ManagedResource && !o.OfCatalog:
		n.addKind(gvk.Group, gvk.Kind)
		// The lab has a default for the whole cluster in any case.
		ref := managed.Of(o.Unstructured).Config()
		if name := cmp.Or(ref.Name, awsapi.DefaultConfig); name != awsapi.DefaultConfig ||
			(ref.Kind == awsapi.ConfigKind && managed.NamespaceOf(o.Unstructured) != "") {
			n.addConfig(name)
		}
		if region := o.Text("spec.forProvider.region"); awsapi.CheckRegion(region) == nil {
			n.regions[region]++
		}
	default:
		n.addKind(gvk.Group, gvk.Kind)
	}
}

// configName matches a name that Kubernetes takes, and so not one with a variable in it.
var configName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

func (n *Needs) addConfig(name string) {
	if configName.MatchString(name) {
		n.Configs[name] = true
	}
}

func (n *Needs) addCatalogObject(u *unstructured.Unstructured) {
	namespace := cmp.Or(u.GetNamespace(), "default")
	if n.Engines[namespace] == nil {
		n.Engines[namespace] = map[string]bool{}
	}
	if kind, _ := compose.FindKind(u.GroupVersionKind().GroupKind()); kind.Engine != "" {
		n.Engines[namespace][kind.Engine] = true
	}
	entries, _, _ := unstructured.NestedMap(u.Object, "spec", "resources")
	for name := range entries {
		if engine, _, _ := unstructured.NestedString(entries, name, "engine"); engine != "" {
			n.Engines[namespace][engine] = true
		}
	}
}

func (n *Needs) allEngines() map[string]bool {
	all := map[string]bool{}
	for _, engines := range n.Engines {
		maps.Copy(all, engines)
	}
	return all
}

func (n *Needs) addKind(group, kind string) {
	service, isAWS := awsapi.ServiceOf(group)
	switch plural := awsapi.PluralOf(service, kind); {
	case group == "kubernetes.m.crossplane.io":
		n.Providers[versions.PackageSource+versions.KubernetesProviderName+":"+versions.NamespacedKubernetesProvider] = true
	case group == "kubernetes.crossplane.io":
		n.Providers[versions.KubernetesProviderName] = true
	case isAWS && plural != "":
		n.Services[service] = true
		_, listed := awsapi.FindKind(service, kind)
		active := slices.ContainsFunc(awsapi.Activations(service), func(pattern string) bool {
			matches, _ := path.Match(pattern, plural+"."+group)
			return matches
		})
		if !listed && !active {
			n.Activate[plural+"."+group] = true
		}
	}
}

// typeInText matches an apiVersion and the kind after it, in JSON or in a template inside it.
var typeInText = regexp.MustCompile(`([a-z0-9.]+\.(?:upbound|crossplane)\.io)/v\w+(?:\W|\\[nr])+kind\W+(\w+)`)

func (n *Needs) addComposition(o *schema.Object) {
	text, _ := o.MarshalJSON()
	for _, found := range typeInText.FindAllStringSubmatch(string(text), -1) {
		n.addKind(found[1], found[2])
	}
	for _, step := range o.Steps {
		name := step.FunctionRef.Name
		source := n.packages[name]
		switch known := versions.KnownFunction(versions.PackageName(cmp.Or(source, name))); {
		case known != "" && versions.KnownFunction(name) == known:
			// Every kind of cluster has the pinned version.
			n.Functions[name] = ""
		case known != "":
			n.Functions[name] = versions.PackageSource + known + ":" + versions.Functions[known]
		case source != "":
			n.Functions[name] = source
		default:
			n.Notes = append(n.Notes, fmt.Sprintf("no Function says what package %q is; add it to awslab:functions", name))
		}
	}
}

// settleConflicts keeps one of the entries that would install the same package, as Crossplane demands.
func (n *Needs) settleConflicts() {
	if len(n.Providers) > 1 {
		delete(n.Providers, versions.KubernetesProviderName)
	}
	installed := map[string]string{}
	if len(n.Engines) > 0 {
		installed[versions.FunctionName] = versions.FunctionName
	}
	for _, name := range sorted(n.Functions) {
		base := versions.PackageName(cmp.Or(n.Functions[name], versions.KnownFunction(name)))
		first, taken := installed[base]
		if !taken {
			installed[base] = name
			continue
		}
		delete(n.Functions, name)
		if first != name {
			n.Notes = append(n.Notes, fmt.Sprintf("a lab installs %s under one name, which is %q; Compositions that call "+
				"it %q must use that name", base, first, name))
		}
	}
}
