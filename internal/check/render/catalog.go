package render

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
)

var workloadKind = compose.Kinds()[0].GVR().GroupVersion().WithKind(compose.Kinds()[0].Name)

// catalog renders the catalog's objects with its own templates, which needs no Crossplane.
type catalog struct {
	// renderer is nil for a stack with no catalog.
	renderer *compose.Renderer
	cache    *Cache
	// workloads has those in the files, for the uses of others.
	workloads map[types.NamespacedName][]*schema.Object
}

func newCatalog(offer *compose.Catalog, documents []*schema.Object, cache *Cache) (*catalog, error) {
	c := &catalog{cache: cmp.Or(cache, &Cache{}), workloads: map[types.NamespacedName][]*schema.Object{}}
	if offer == nil {
		return c, nil
	}
	c.cache.useFor(offer)
	for _, o := range documents {
		if o.Class == schema.CatalogObject && o.GroupVersionKind() == workloadKind {
			name := types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}
			c.workloads[name] = append(c.workloads[name], o)
		}
	}
	var err error
	c.renderer, err = offer.Renderer()
	return c, err
}

// largestGuess keeps an object that its schema refuses from costing much.
const largestGuess = 16 << 10

// canRender is true for a valid object. With Lenient, it is enough that it is small, and clear about what it deletes.
func (r *renderer) canRender(o *schema.Object) bool {
	if o.Valid || !r.Lenient || o.Schema == nil {
		return o.Valid
	}
	text, err := o.MarshalJSON()
	policy := o.Text("spec.deletionPolicy")
	return err == nil && len(text) <= largestGuess && (policy == "Delete" || policy == "Retain")
}

func (r *renderer) renderCatalogObject(ctx context.Context, tree *Tree, o *schema.Object, path string) error {
	if !r.canRender(o) {
		return nil
	}
	templates := r.catalog.renderer.With(r.ownersFor(o)...)
	var result compose.Result
	var replaces map[string]map[string]string
	var err error
	switch _, parts := r.live(o, path); {
	case parts != nil:
		result, err = templates.RenderOver(o.Unstructured, parts)
		if err == nil {
			replaces, err = replacesOf(templates, o.Unstructured, parts)
		}
	case usesOthers(o):
		result, err = templates.Render(o.Unstructured)
	default:
		result, err = r.catalog.cache.render(o.Unstructured, templates)
	}
	if err != nil {
		o.Fail("spec", "%s", err)
		return nil
	}
	if result.Error != "" {
		warnOfUses(o, templates)
	}
	warnOfRestores(o, templates)
	r.keep(tree, o, path, Composite{Result: result, Replaces: replaces})
	return r.checkCatalogParts(ctx, tree, o, result.Objects)
}

// replacesOf renders a Workload over its parts as if no entry accepted anything, since the templates say what they
// would replace only while they wait for that.
func replacesOf(
	templates *compose.Renderer, workload *unstructured.Unstructured, parts []*unstructured.Unstructured,
) (map[string]map[string]string, error) {
	replaces, refusing := map[string]map[string]string{}, workload.DeepCopy()
	entries := EntriesOf(refusing, "")
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Existing != "" }) {
		return replaces, nil
	}
	for _, e := range entries {
		delete(e.Options, "replace")
	}
	result, err := templates.RenderOver(refusing, parts)
	for _, part := range result.Objects {
		var found map[string]string
		if json.Unmarshal([]byte(part.GetAnnotations()["platform.io/replaces"]), &found) == nil {
			entry, _ := EntryOf(part)
			replaces[entry] = found
		}
	}
	return replaces, err
}

// checkCatalogParts checks the managed resources among the parts, unless this is a plan without the provider's schemas.
func (r *renderer) checkCatalogParts(
	ctx context.Context, tree *Tree, o *schema.Object, parts []*unstructured.Unstructured,
) error {
	for _, u := range parts {
		if !managed.Is(u) || !r.schemas.HasProvider() {
			continue
		}
		part, err := r.schemas.Check(ctx, o.Part(u, u.GetKind()))
		if err != nil {
			return err
		}
		tree.Parts = append(tree.Parts, part)
	}
	return nil
}
