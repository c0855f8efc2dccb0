package validate

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
)

// Rendered is a document with the objects that it becomes. A managed resource becomes itself.
// A composite that another composes follows that one, with the same file and line.
type Rendered struct {
	input.Document
	compose.Result
	// Written is the object in the file. Path leads from there to this one, and is "" if they are the same.
	Written *unstructured.Unstructured
	Path    string
	// Composition is the one that a user's composite was rendered with. If its Pin keeps it from the one that
	// the files have, that is Newer.
	Composition, Newer *unstructured.Unstructured
	Pin                Pin

	schema *kindSchema
}

// PartPath is the path of an object that the composite at a path composes.
func PartPath(composite string, part *unstructured.Unstructured) string {
	return strings.TrimPrefix(composite+"/", "/") + part.GetAnnotations()[compose.PartAnnotation]
}

// emit completes what an object has become, and keeps it.
func (c *Checker) emit(o object, r Rendered) {
	if c.mustRender {
		r.Document, r.Written, r.Path = o.source, o.source.Unstructured, o.path
		r.Unstructured = o.Unstructured
		c.rendered = append(c.rendered, r)
		for _, part := range r.Objects {
			if part != o.Unstructured {
				c.partValues += countValues(part.Object)
			}
		}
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

func (c *Checker) emitItself(o object) {
	itself := o.Unstructured
	if c.mustRender && !c.InPlace {
		itself = o.DeepCopy()
	}
	c.emit(o, Rendered{Result: compose.Result{Objects: []*unstructured.Unstructured{itself}}})
}

// noteOpaque follows the check of a composite, before which some objects had been rendered.
func (c *Checker) noteOpaque(o object, before int) {
	if c.mustRender && len(c.rendered) == before {
		c.opaque[o.source.Unstructured] = true
	}
}

func (c *Checker) live(o object) (*unstructured.Unstructured, []*unstructured.Unstructured) {
	if c.Live == nil {
		return nil, nil
	}
	return c.Live(o.source.Unstructured, o.path)
}

// ClusterScoped reports whether a composite's schema says that it has no namespace.
func (r Rendered) ClusterScoped() bool { return r.schema != nil && !r.schema.namespaced }

// Refusals says why a cluster that has the old composite would refuse this one, by the rules of its schema.
func (r Rendered) Refusals(old *unstructured.Unstructured) (all []Finding) {
	if r.schema == nil {
		return nil
	}
	errs, _ := r.schema.rules.Validate(context.Background(), nil, r.schema.root, r.Object, old.Object, celconfig.RuntimeCELCostBudget)
	for _, err := range errs {
		// The API server writes a key of a mapping in brackets.
		all = append(all, Finding{Path: strings.NewReplacer("[", ".", "]", "").Replace(err.Field), Message: err.Detail})
	}
	return all
}
