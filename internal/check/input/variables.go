package input

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

const (
	fluxGroup = "kustomize.toolkit.fluxcd.io"
	// fluxOptOut is the label or annotation by which an object keeps its ${…} as it is.
	fluxOptOut = fluxGroup + "/substitute"
)

// unfilled matches a variable of Flux's, or of a Backstage template's. It does not match IAM's ${aws:username}.
var unfilled = regexp.MustCompile(`\$\{[A-Za-z_]\w*((:[-=0-9]|[-=,^#%/])[^}]*)?\}|\$\{\{[^}]*\}\}`)

// VariableIn returns the first variable in a text that was given no value, or "".
func VariableIn(text string) string { return unfilled.FindString(text) }

// LacksValue says that a variable has no value, and how to give it one.
func LacksValue(variable string) string {
	if strings.HasPrefix(variable, "${{") {
		return variable + " belongs to a template; list such files in " + IgnoreFile
	}
	name := strings.FieldsFunc(variable, func(r rune) bool { return strings.ContainsRune("${}:=-,^#%/", r) })[0]
	return fmt.Sprintf("${%s} has no value; give it one with --set %[1]s=VALUE", name)
}

// fluxSpec is what counts here of the spec of a Flux Kustomization.
type fluxSpec struct {
	Path      string `json:"path"`
	PostBuild *struct {
		Substitute     map[string]any `json:"substitute"`
		SubstituteFrom []struct {
			Kind string `json:"kind"`
			Name string `json:"name"`
		} `json:"substituteFrom"`
	} `json:"postBuild"`
}

// filler is a Flux Kustomization that fills in the objects of a folder.
type filler struct {
	name, folder string
	values       map[string]string
}

// fillVariables replaces ${…} as Flux does. An object that several Kustomizations fill in becomes one for each.
func (in *Input) fillVariables() {
	fillers := fillersOf(in.Documents)
	if len(fillers)+len(in.options.Variables) == 0 {
		return
	}
	fresh := slices.Clone(in.Documents[in.done:])
	in.Documents = in.Documents[:in.done]
	// What is filled in takes the place of what was read, which has been paid for.
	var budget yamlsafe.Budget
	for _, d := range fresh {
		own := closest(fillers, resolve(cmp.Or(d.Set, d.File)))
		if len(own) == 0 && len(in.options.Variables) == 0 {
			in.Documents = append(in.Documents, d)
			continue
		}
		if len(own) == 0 {
			own = []filler{{}}
		}
		for _, f := range own {
			filled, fault := fill(&budget, d, in.options.Variables, f.values)
			if fault != nil {
				in.failWidely(*fault)
				break
			}
			filled.Filler = f.name
			if len(own) > 1 {
				filled.Set = d.Set + " for " + f.name
			}
			in.Documents = append(in.Documents, filled)
		}
		if budget.Spent() {
			in.budget = budget
			return
		}
	}
}

// closest returns the fillers of the deepest folder that holds a file.
func closest(fillers []filler, file string) (found []filler) {
	for _, f := range fillers {
		switch {
		case !isBelow(file, f.folder):
		case len(found) == 0 || len(f.folder) > len(found[0].folder):
			found = []filler{f}
		case f.folder == found[0].folder:
			if !slices.ContainsFunc(found, func(other filler) bool { return maps.Equal(other.values, f.values) }) {
				found = append(found, f)
			}
		}
	}
	return found
}

// reference matches $$, by which a text keeps a dollar sign, and one ${…} with up to one more inside it.
var reference = regexp.MustCompile(`\$\$|\$\{([^{}]|\{[^{}]*\})*\}`)

// fill works on the object's YAML as Flux does, so a value can become a number. Unlike Flux, it leaves a variable
// with no value in place, since the cluster may have one.
func fill(budget *yamlsafe.Budget, d Document, given, flux map[string]string) (Document, *finding.Finding) {
	d.Unstructured = d.DeepCopy()
	text, err := yaml.Marshal(d.Object)
	if err != nil {
		return d, &finding.Finding{File: d.File, Line: d.Line(""), Message: err.Error()}
	}
	optedOut := d.GetLabels()[fluxOptOut] == "disabled" || d.GetAnnotations()[fluxOptOut] == "disabled"
	if optedOut || !reference.Match(text) {
		return d, nil
	}
	size := len(text)
	filled := reference.ReplaceAllStringFunc(string(text), func(variable string) string {
		value, err := envsubst.Eval(variable, func(name string) (string, bool) {
			if value, ok := given[name]; ok {
				return value, true
			}
			value, ok := flux[name]
			return strings.ReplaceAll(value, "\n", ""), ok
		})
		size += len(value)
		if err != nil || size > yamlsafe.MaxBytes {
			return variable
		}
		return value
	})
	documents, faults := parse(budget, d.File, []byte(filled), false)
	why := "it is no longer one object"
	switch {
	case size > yamlsafe.MaxBytes:
		why = fmt.Sprintf("it has more than %d MiB", yamlsafe.MaxBytes>>20)
	case len(faults) > 0:
		why = faults[0].Message
	case len(documents) == 1:
		d.Unstructured = documents[0].Unstructured
		return d, nil
	}
	return d, &finding.Finding{File: d.File, Line: d.Line(""), Message: "with its variables filled in: " + why}
}

func fillersOf(documents []Document) (all []filler) {
	for _, d := range documents {
		var spec fluxSpec
		fields, _ := d.Object["spec"].(map[string]any)
		if d.GroupVersionKind().Group != fluxGroup || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec) != nil {
			continue
		}
		folder := findFolder(d.File, spec.Path)
		if spec.PostBuild == nil || folder == "" {
			continue
		}
		// The name is the same in the base of a plan, which has its files elsewhere.
		file, _ := filepath.Rel(folder, resolve(d.File))
		f := filler{name: d.GetName() + " in " + file, folder: folder, values: map[string]string{}}
		for _, from := range spec.PostBuild.SubstituteFrom {
			// A Secret's values would reach messages and plans, so they stay unknown.
			if from.Kind == "ConfigMap" {
				maps.Copy(f.values, dataOf(documents, from.Name, d))
			}
		}
		for name, value := range spec.PostBuild.Substitute {
			f.values[name] = fmt.Sprint(value)
		}
		all = append(all, f)
	}
	return all
}

// findFolder resolves a path that starts at the top of a file's repository. Outside one, it starts at the nearest
// folder above the file that has it. The result is "" if there is no such folder.
func findFolder(file, path string) string {
	nearest := ""
	for dir := filepath.Dir(resolve(file)); ; dir = filepath.Dir(dir) {
		folder := filepath.Join(dir, path)
		if !isFolder(folder) {
			folder = ""
		}
		nearest = cmp.Or(nearest, folder)
		if exists(filepath.Join(dir, ".git")) {
			return cmp.Or(folder, nearest)
		}
		if dir == filepath.Dir(dir) {
			return nearest
		}
	}
}

// dataOf returns the entries of the ConfigMap of a name that is closest to a Kustomization.
func dataOf(documents []Document, name string, flux Document) map[string]string {
	var candidates []*Object
	for _, d := range documents {
		if d.Is(ConfigMapKind) && d.GetName() == name {
			candidates = append(candidates, NewObject(d))
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	data, _, _ := unstructured.NestedStringMap(Nearby(candidates, NewObject(flux))[0].Object, "data")
	return data
}
