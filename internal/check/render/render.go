// Package render works out what catalog objects and users' composites become. Each part is held against its schema,
// and a part that is a composite is rendered in turn.
package render

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/platform/config"
)

// Options say how to render. The zero value renders the catalog's objects, as for a cluster that has none yet.
type Options struct {
	// Runner runs the users' Compositions. Without it, their composites are left as they are.
	Runner *pipeline.Runner
	// Observed are parts as a cluster has them, which the Compositions see in place of made-up ones.
	Observed []*unstructured.Unstructured
	// Lenient renders an invalid object too if it can, since a cluster may have taken it under other rules.
	Lenient bool
	// Live, if set, returns a composite as a cluster has it, and its parts there. It is given the object in the
	// file, and the composite's Path.
	Live func(written *unstructured.Unstructured, path string) (*unstructured.Unstructured, []*unstructured.Unstructured)
	// Pinned, if set, returns the Composition that a composite with a Manual pin is on, or nil for that of the files.
	Pinned func(written *unstructured.Unstructured, path string, pin Pin) *unstructured.Unstructured
	// MaxValues, if set, bounds the values of all the parts together.
	MaxValues int
	// Cache, if set, lets several runs share what catalog objects become.
	Cache *Cache
}

// Tree is a document with all that it becomes.
type Tree struct {
	*schema.Object
	// Composites has the document, if it was rendered, and then the composites among its parts.
	Composites []Composite
	// Parts are those that were held against their schemas, at any depth.
	Parts []*schema.Object
	// Opaque is true if the document, or a composite among its parts, could not be rendered.
	Opaque bool
	// Partial is true if a Composition fails on a placeholder, so that it may have more parts than are known.
	Partial bool
}

// IsRendered is true for a managed resource, and for a catalog object or composite whose parts are known.
func (t Tree) IsRendered() bool { return t.Class == schema.ManagedResource || t.Composites != nil }

// Objects lists what the document becomes. A managed resource becomes itself.
func (t Tree) Objects() (all []*unstructured.Unstructured) {
	if t.Class == schema.ManagedResource {
		return []*unstructured.Unstructured{t.Unstructured}
	}
	for _, composite := range t.Composites {
		all = append(all, composite.Objects...)
	}
	return all
}

// Shown is Objects after the composite or catalog object itself, which has the status that it will get.
func (t Tree) Shown() []*unstructured.Unstructured {
	if len(t.Composites) == 0 {
		return t.Objects()
	}
	composite := t.DeepCopy()
	if status := t.Composites[0].Status; len(status) > 0 {
		composite.Object["status"] = status
	}
	return append([]*unstructured.Unstructured{composite}, t.Objects()...)
}

// Composite is a catalog object or a user's composite, with its parts. It has the file and lines of its Tree.
type Composite struct {
	input.Document
	compose.Result
	// Path leads from the document to this composite, and is "" for the document itself.
	Path string
	// Schema is nil if the files lack its XRD.
	Schema *schema.Kind
	// Composition is the one that a user's composite was rendered with. If its Pin keeps it from the one that
	// the files have, that is Newer.
	Composition, Newer *unstructured.Unstructured
	Pin                Pin
	// Replaces has, by a Workload's entry and the word for its replace, what a cluster has seen on an existing
	// resource that the catalog would replace. It does not matter whether the entry accepts that.
	Replaces map[string]map[string]string
}

// PartPath is the path of an object that the composite at a path composes.
func PartPath(composite string, part *unstructured.Unstructured) string {
	return strings.TrimPrefix(composite+"/", "/") + part.GetAnnotations()[compose.PartAnnotation]
}

// renderer is one run.
type renderer struct {
	Options
	schemas  *schema.Checker
	catalog  *catalog
	platform *platform
	// ahead has the composites whose Compositions have been started.
	ahead map[*schema.Object]func() (pipeline.Output, error)
	// values counts those of all the parts so far.
	values int
}

// All renders documents that have been held against their schemas, and returns a Tree for each. Offer is the
// stack's catalog, or nil. The error is about this machine or a limit; an object's faults are among its findings.
func All(
	ctx context.Context, documents []*schema.Object, schemas *schema.Checker, cfg *config.Config, offer *compose.Catalog,
	options Options,
) ([]Tree, error) {
	catalog, err := newCatalog(offer, documents, options.Cache)
	if err != nil {
		return nil, err
	}
	r := &renderer{Options: options, schemas: schemas, catalog: catalog, platform: newPlatform(cfg, documents)}
	if r.Live == nil {
		stop := catalog.renderAhead(ctx, documents)
		defer stop()
	}
	r.ahead = map[*schema.Object]func() (pipeline.Output, error){}
	stop := r.settleAhead(ctx, documents)
	defer stop()
	trees := make([]Tree, len(documents))
	for i, o := range documents {
		trees[i].Object = o
		if err := r.render(ctx, &trees[i], o, ""); err != nil {
			return nil, err
		}
		if r.MaxValues > 0 && r.values > r.MaxValues {
			return nil, fmt.Errorf("%s: the parts of the objects up to this one have more than %d values; "+
				"name fewer files at once", o.Place(), r.MaxValues)
		}
	}
	if r.Runner != nil {
		r.warnOfUntried()
	}
	return trees, nil
}

// render adds to a tree what the object at a path of it becomes.
func (r *renderer) render(ctx context.Context, tree *Tree, o *schema.Object, path string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	before := len(tree.Composites)
	var err error
	switch o.Class {
	case schema.CatalogObject:
		err = r.renderCatalogObject(ctx, tree, o, path)
	case schema.Composite:
		err = r.renderComposite(ctx, tree, o, path)
	default:
		return nil
	}
	if len(tree.Composites) == before {
		tree.Opaque = true
	}
	return err
}

// keep completes what an object has become, and adds that to its tree.
func (r *renderer) keep(tree *Tree, o *schema.Object, path string, composite Composite) {
	composite.Document, composite.Path, composite.Schema = o.Source, path, o.Schema
	composite.Unstructured = o.Unstructured
	tree.Composites = append(tree.Composites, composite)
	for _, part := range composite.Objects {
		r.values += countValues(part.Object)
	}
}

// countValues counts as the limits on input do, so a key is a value too.
func countValues(value any) int {
	n := 1
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			n += 1 + countValues(child)
		}
	case []any:
		for _, item := range v {
			n += countValues(item)
		}
	}
	return n
}

func (r *renderer) live(o *schema.Object, path string) (*unstructured.Unstructured, []*unstructured.Unstructured) {
	if r.Live == nil {
		return nil, nil
	}
	return r.Live(o.Source.Unstructured, path)
}
