package compose

import (
	"encoding/base64"
	"fmt"
	"maps"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
)

// The function reads these annotations. Crossplane gets the first under its own name.
const (
	partAnnotation  = "gotemplating.fn.crossplane.io/composition-resource-name"
	readyAnnotation = "gotemplating.fn.crossplane.io/ready"
	// PartAnnotation names a composed object within its composite.
	PartAnnotation = "crossplane.io/composition-resource-name"
)

// ResourceLabel is on the part that stands for an entry's resource, in a cluster.
const ResourceLabel = "platform.io/resource"

// Renderer runs the Compositions' templates without a cluster.
type Renderer struct {
	catalog Catalog
	// templates parse that of each kind at their first call.
	templates map[string]func() (*template.Template, error)
	// owners are the Workloads that others can use, in the form in which Crossplane answers a request for them.
	owners map[string]any
}

// With returns a Renderer for a cluster that has these Workloads, which the objects that it renders may use.
func (r *Renderer) With(owners ...*unstructured.Unstructured) *Renderer {
	with := &Renderer{r.catalog, r.templates, map[string]any{}}
	for _, o := range owners {
		items := []any{map[string]any{"resource": o.Object}}
		with.owners["workload/"+o.GetNamespace()+"/"+o.GetName()] = map[string]any{"items": items}
	}
	return with
}

// Result is one run of a template.
type Result struct {
	Objects []*unstructured.Unstructured
	// Ready is true if every object is.
	Ready  bool
	Status map[string]any
	// Error has the parts' errors.
	Error string
}

// Renderer has the templates of all kinds.
func (c Catalog) Renderer() (*Renderer, error) {
	r := &Renderer{catalog: c, templates: map[string]func() (*template.Template, error){}}
	for _, kind := range Kinds() {
		source, err := c.Template(kind)
		if err != nil {
			return nil, err
		}
		r.templates[kind.Name] = sync.OnceValues(func() (*template.Template, error) { return parse(kind.Name, source) })
	}
	return r, nil
}

// parse gives a template Sprig's functions, and the two of function-go-templating's own that ours use.
func parse(name, source string) (*template.Template, error) {
	t := template.New(name).Funcs(sprig.TxtFuncMap())
	return t.Funcs(template.FuncMap{
		"include": func(name string, data any) (string, error) {
			var out strings.Builder
			err := t.ExecuteTemplate(&out, name, data)
			return out.String(), err
		},
		"fromYaml": func(text string) (value any, err error) {
			err = yaml.Unmarshal([]byte(text), &value)
			return value, err
		},
	}).Parse(source)
}

// Step runs the template once, as Crossplane would with these objects observed.
func (r *Renderer) Step(composite *unstructured.Unstructured, observed []*unstructured.Unstructured) (Result, error) {
	return r.run(composite, observed, mode{})
}

// mode says how a run differs from Crossplane's. main.tmpl explains both fields.
type mode struct {
	outline  bool
	imagined map[string]any
}

func (r *Renderer) run(
	composite *unstructured.Unstructured, observed []*unstructured.Unstructured, m mode,
) (Result, error) {
	resources := map[string]any{}
	for _, object := range observed {
		resources[object.GetAnnotations()[PartAnnotation]] = map[string]any{"resource": object.Object}
	}
	request := map[string]any{"requiredResources": r.owners, "imagined": m.imagined, "outline": m.outline}
	request["observed"] = map[string]any{
		"composite": map[string]any{"resource": composite.DeepCopy().Object}, "resources": resources,
	}
	parsed, err := r.templates[composite.GetKind()]()
	if err != nil {
		return Result{}, err
	}
	var out strings.Builder
	if err := parsed.Execute(&out, request); err != nil {
		return Result{}, fmt.Errorf("cannot render %s %s: %w", composite.GetKind(), composite.GetName(), err)
	}
	result := Result{Ready: true}
	for _, document := range strings.Split(out.String(), "\n---\n")[1:] {
		object := &unstructured.Unstructured{}
		if err := json.Unmarshal([]byte(document), &object.Object); err != nil {
			return result, err
		}
		switch annotations := object.GetAnnotations(); object.GetKind() {
		case composite.GetKind():
			result.Status, _ = object.Object["status"].(map[string]any)
		case "ExtraResources":
			// Without a cluster there is nothing to look up.
		case "ClaimConditions":
			conditions, _ := object.Object["conditions"].([]any)
			result.Error, _ = conditions[0].(map[string]any)["message"].(string)
		default:
			result.Ready = result.Ready && annotations[readyAnnotation] == "True"
			annotations[PartAnnotation] = annotations[partAnnotation]
			delete(annotations, partAnnotation)
			delete(annotations, readyAnnotation)
			object.SetAnnotations(annotations)
			result.Objects = append(result.Objects, object)
		}
	}
	return result, nil
}

// Render returns what a defaulted catalog object becomes once all its parts are
// ready. What only AWS or the cluster knows has a placeholder.
func (r *Renderer) Render(composite *unstructured.Unstructured) (Result, error) {
	imagined := map[string]any{"status": map[string]any{"atProvider": r.placeholders()}}
	result, err := r.run(composite, nil, mode{outline: true, imagined: imagined})
	result.Ready = err == nil && result.Error == ""
	return result, err
}

func (r *Renderer) placeholders() map[string]any {
	placeholders := map[string]any{}
	for _, e := range r.catalog.Engines {
		for name, value := range e.Observed {
			placeholders[name] = value
		}
	}
	return placeholders
}

// RenderOver is Render for an object that has these parts in a cluster. It uses what AWS has told them,
// and runs the template until the parts stop changing, as Crossplane does.
func (r *Renderer) RenderOver(
	composite *unstructured.Unstructured, existing []*unstructured.Unstructured,
) (Result, error) {
	placeholders, seen := r.placeholders(), map[string]map[string]any{}
	var observed []*unstructured.Unstructured
	for _, object := range existing {
		atProvider, _, _ := unstructured.NestedMap(object.Object, "status", "atProvider")
		if atProvider["id"] != nil {
			seen[object.GetAnnotations()[PartAnnotation]] = atProvider
		}
		observed = append(observed, object.DeepCopy())
		observed[len(observed)-1].SetManagedFields(nil)
	}
	for round := range maxRounds {
		result, err := r.run(composite, observed, mode{outline: true})
		// A part that conflicts with what exists is never ready.
		if err != nil || result.Ready || (existing != nil && round == maxRounds-1) {
			return result, err
		}
		observed = result.Objects
		for _, object := range observed {
			atProvider, known := seen[object.GetAnnotations()[PartAnnotation]]
			if !known {
				atProvider = placeholders
			}
			r.settle(object, atProvider)
		}
	}
	return Result{}, fmt.Errorf("the parts of %s %s never settle", composite.GetKind(), composite.GetName())
}

// settle makes an object look as it does once its controller has done all that it asks for.
func (r *Renderer) settle(object *unstructured.Unstructured, atProvider map[string]any) {
	password, _, _ := unstructured.NestedString(object.Object, "data", "password")
	if password != "" {
		placeholder := base64.StdEncoding.EncodeToString([]byte("generated-in-the-cluster"))
		_ = unstructured.SetNestedField(object.Object, placeholder, "data", "password")
	}
	if object.GetKind() == "StatefulSet" {
		object.Object["status"] = map[string]any{"readyReplicas": int64(1), "updatedReplicas": int64(1)}
		return
	}
	if object.GetKind() == "Job" {
		object.Object["status"] = map[string]any{"succeeded": int64(1)}
		return
	}
	atProvider = maps.Clone(atProvider)
	// The templates wait for AWS to show these.
	echoed := []string{"tags"}
	for _, e := range r.catalog.Engines {
		echoed = append(echoed, e.Echoed...)
	}
	for _, name := range echoed {
		atProvider[name], _, _ = unstructured.NestedFieldNoCopy(object.Object, "spec", "forProvider", name)
	}
	object.Object["status"] = map[string]any{"atProvider": atProvider, "conditions": []any{
		map[string]any{"type": "Ready", "status": "True"}, map[string]any{"type": "Synced", "status": "True"},
	}}
}

// maxRounds is how long a chain of parts that wait for each other may be.
const maxRounds = 10
