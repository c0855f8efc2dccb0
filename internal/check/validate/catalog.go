package validate

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
)

// catalog checks catalog objects as the cluster would.
type catalog struct {
	offer *compose.Catalog
	// packages are the services that the stack installs.
	packages []string
	schemas  map[string]*kindSchema
	judge    compose.Judge
	renderer *compose.Renderer
	writes   func(map[string]any) ([]string, error)
	// writers has the first object, as "<Kind> <name>", that writes each "<namespace>/<Kind> <name>".
	writers map[string]string
	// workloads has those in the files, for the uses of others.
	workloads map[types.NamespacedName][]object
	rendered  *renderings
}

func newCatalog(cfg *config.Config, engines []engine.Engine) (c *catalog, err error) {
	c = &catalog{offer: cfg.Compose(), packages: cfg.Packages(), schemas: map[string]*kindSchema{}, writers: map[string]string{}}
	if c.rendered = new(renderings); c.offer == nil {
		return c, nil
	}
	for _, e := range engines {
		if i := slices.IndexFunc(c.offer.Engines, func(own engine.Engine) bool { return own.Name == e.Name }); i >= 0 {
			c.offer.Engines[i] = e
		}
	}
	for _, kind := range compose.Kinds() {
		root := c.offer.Schema(kind)
		root.Properties["spec"].Properties["crossplane"] = extv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
		if c.schemas[kind.Name], err = compile(root); err != nil {
			return nil, err
		}
		c.schemas[kind.Name].namespaced = true
	}
	if c.judge, err = c.offer.Judge(); err != nil {
		return nil, err
	}
	if c.writes, err = c.offer.Writes(); err != nil {
		return nil, err
	}
	c.renderer, err = c.offer.Renderer()
	return c, err
}

var refused = regexp.MustCompile(`(engine|region) ([\w-]+)[ ;]`)

// check reports whether the cluster would admit an object, which it also gives its defaults.
func (c *catalog) check(o object) bool {
	gvk := o.GroupVersionKind()
	switch {
	case c.offer == nil:
		o.fail("kind", "the stack has no catalog; set awslab:catalog.enabled to true")
		return false
	case gvk.Version != compose.Version:
		o.fail("apiVersion", "%s has no version %s; write %s/%s", gvk.Kind, gvk.Version, gvk.Group, compose.Version)
		return false
	case len(o.GetName()) > 63:
		o.fail("metadata.name", "has %d characters, and Crossplane takes 63; shorten it", len(o.GetName()))
	}
	if c.schemas[gvk.Kind].check(o); o.failed() {
		return false
	}
	entries, _ := o.get("spec.resources").(map[string]any)
	o.SetNamespace(cmp.Or(o.GetNamespace(), "default"))
	err := c.judge(o.Object, o.GetNamespace())
	if err == nil {
		return c.checkNames(o)
	}
	path := "metadata.namespace"
	if m := refused.FindStringSubmatch(err.Error()); m != nil && !strings.HasPrefix(err.Error(), "namespace") {
		paths := []string{map[string]string{"engine": "kind", "region": "spec.region"}[m[1]]}
		for name := range entries {
			if field := "spec.resources." + name + "." + m[1]; o.text(field) == m[2] {
				paths = append(paths, field)
			}
		}
		path = slices.Max(paths)
	}
	o.fail(path, "%s", err)
	return false
}

// checkNames reports whether an object writes nothing that an earlier one of its namespace writes.
func (c *catalog) checkNames(o object) bool {
	names, err := c.writes(o.Object)
	if err != nil {
		o.fail("spec", "%s", err)
	}
	self := o.GetKind() + " " + o.GetName()
	for _, name := range slices.Sorted(slices.Values(names)) {
		key := o.GetNamespace() + "/" + name
		if c.writers[key] = cmp.Or(c.writers[key], self); c.writers[key] != self {
			o.fail("metadata.name", "%s", compose.Taken(name, c.writers[key]))
		}
	}
	return !o.failed()
}

// canGuess reports whether an invalid object is small enough to render, and clear about what it would delete.
func (c *catalog) canGuess(o object) bool {
	text, err := o.MarshalJSON()
	if c.offer == nil || err != nil || len(text) > largestAhead {
		return false
	}
	defaulting.Default(o.Object, c.schemas[o.GetKind()].root)
	o.SetNamespace(cmp.Or(o.GetNamespace(), "default"))
	policy := o.text("spec.deletionPolicy")
	return policy == "Delete" || policy == "Retain"
}

func (c *Checker) renderCatalogObject(o object) (result compose.Result, err error) {
	_, parts := c.live(o)
	switch renderer := c.catalog.renderer.With(c.ownersFor(o)...); {
	case parts != nil:
		result, err = renderer.RenderOver(o.Unstructured, parts)
	case o.get("spec.uses") != nil:
		result, err = renderer.Render(o.Unstructured)
	default:
		result, err = c.catalog.rendered.of(o.Unstructured, renderer)
	}
	warnOfMissingGrants(o, result)
	return result, err
}

// checkCatalogObject renders a catalog object, and checks its parts if their schemas need no download.
func (c *Checker) checkCatalogObject(ctx context.Context, o object) error {
	if !c.catalog.check(o) && (!c.Lenient || !c.catalog.canGuess(o)) {
		return nil
	}
	rendered, err := c.renderCatalogObject(o)
	if err != nil {
		o.fail("spec", "%s", err)
		return nil
	}
	c.emit(o, Rendered{Result: rendered, schema: c.catalog.schemas[o.GetKind()]})
	for _, u := range rendered.Objects {
		service, managed := awsapi.ServiceOf(u.GroupVersionKind().Group)
		if !managed || c.Schemas == nil {
			continue
		}
		if !c.Schemas.AtHand(service) {
			c.unrendered++
			return nil
		}
		part := o
		part.Unstructured, part.part, part.ofCatalog = u, u.GetKind(), true
		if err := c.checkProvider(ctx, part); err != nil {
			return err
		}
	}
	return nil
}
