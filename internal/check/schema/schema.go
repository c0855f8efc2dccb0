// Package schema holds objects against the schemas of their kinds, as the API server does, and gives them their
// defaults. The schemas are the provider's, the catalog's, and those that the XRDs among the objects define.
package schema

import (
	"context"
	"maps"
	"slices"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/suggest"
)

// Class is what an object is to awslab.
type Class int

// The classes.
const (
	// Other is for what awslab has no schema for, such as a Deployment.
	Other Class = iota
	ManagedResource
	ProviderConfig
	CatalogObject
	// Composite is a composite or a claim of the user's.
	Composite
	// Platform is an XRD or a Composition.
	Platform
)

// Object is an object that has been held against its schema.
type Object struct {
	*input.Object
	Class Class
	// Schema is nil if there is none to be had.
	Schema *Kind
	// Definition is the XRD of a composite, if the files have it.
	Definition *Definition
	// Steps are those of a Composition that can be read.
	Steps []xpv1.PipelineStep
	// OfCatalog is true for a part of a catalog object.
	OfCatalog bool
	// Valid is true if this step has found no fault in the object.
	Valid bool
}

// Checker has the schemas of one run. It learns those of XRDs as it checks them.
type Checker struct {
	// provider is nil if managed resources are held against awslab's table of their fields instead.
	provider        *Provider
	providerVersion string
	catalog         *catalog
	definitions     map[schema.GroupKind][]*Definition
	compositions    map[schema.GroupKind][]*Composition
}

// NewChecker takes the provider's schemas and the stack's catalog. Either may be nil.
func NewChecker(provider *Provider, providerVersion string, offer *compose.Catalog) (*Checker, error) {
	catalog, err := newCatalog(offer)
	if err != nil {
		return nil, err
	}
	return &Checker{
		provider: provider, providerVersion: providerVersion, catalog: catalog,
		definitions: map[schema.GroupKind][]*Definition{}, compositions: map[schema.GroupKind][]*Composition{},
	}, nil
}

// CheckAll checks documents, and returns them in the same order. Its error, like that of Check, is about the
// provider's schemas and never about an object.
func (c *Checker) CheckAll(ctx context.Context, documents []input.Document) ([]*Object, error) {
	all := make([]*Object, len(documents))
	// XRDs come first, since Compositions are checked against them, and all the rest against both.
	for i, d := range documents {
		if d.GroupVersionKind().GroupKind() == input.XRDKind {
			all[i] = &Object{Object: input.NewObject(d), Class: Platform}
			c.checkDefinition(all[i].Object)
		}
	}
	for i, d := range documents {
		if d.GroupVersionKind().GroupKind() == input.CompositionKind {
			all[i] = &Object{Object: input.NewObject(d), Class: Platform}
			if err := c.checkComposition(ctx, all[i]); err != nil {
				return nil, err
			}
		}
	}
	for i, d := range documents {
		if all[i] != nil {
			continue
		}
		checked, err := c.Check(ctx, input.NewObject(d))
		if err != nil {
			return nil, err
		}
		all[i] = checked
	}
	return all, nil
}

// Check checks a document or a part. The XRDs and Compositions must have been checked before.
func (c *Checker) Check(ctx context.Context, o *input.Object) (*Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	checked, before := &Object{Object: o, Class: c.classOf(o)}, o.Faults
	if o.Composite != nil {
		checked.OfCatalog = c.classOf(o.Composite) == CatalogObject
	}
	var err error
	switch checked.Class {
	case ManagedResource, ProviderConfig:
		checked.Schema, err = c.checkProviderObject(ctx, checked)
	case CatalogObject:
		checked.Schema = c.catalog.check(o)
	case Composite:
		checked.Definition = c.definitionOf(o.GroupVersionKind(), o)
		checked.Schema = checkComposite(o, checked.Definition)
	default:
		checkStranger(o)
		c.checkUndefinedKind(o)
		o.Skipped = o.Skipped || o.Composite == nil
	}
	checked.Valid = o.Faults == before
	return checked, err
}

func (c *Checker) classOf(o *input.Object) Class {
	gk := o.GroupVersionKind().GroupKind()
	_, inCatalog := compose.FindKind(gk)
	switch {
	case c.definitions[gk] != nil || c.compositions[gk] != nil:
		return Composite
	case inCatalog:
		return CatalogObject
	case managed.Is(o.Unstructured):
		return ManagedResource
	case awsapi.IsConfigGroup(gk.Group):
		return ProviderConfig
	}
	return Other
}

func (c *Checker) checkProviderObject(ctx context.Context, o *Object) (*Kind, error) {
	// The catalog's parts are not worth a download, since the table has all their kinds.
	kind, lacking, err := c.provider.kindOf(ctx, o.Object, !o.OfCatalog)
	if lacking && o.Class == ManagedResource {
		return c.checkByTable(o.Object), nil
	}
	if kind == nil {
		return nil, err
	}
	if kind.successor != "" {
		o.Warn("apiVersion", "%s is deprecated; move to %s", o.GroupVersionKind().Version, kind.successor)
	}
	kind.Check(o.Object)
	return kind, nil
}

// HasProvider reports whether the provider's own schemas are asked for, and with them all the checks of validate.
func (c *Checker) HasProvider() bool { return c.provider != nil }

// checkComposite holds a user's composite or claim against its XRD, which is nil if the files lack it.
func checkComposite(o *input.Object, d *Definition) *Kind {
	gvk := o.GroupVersionKind()
	switch {
	case d == nil:
		o.Skip("kind", "no XRD in these files defines %s, so it is not checked and gets no defaults; add the XRD to the paths", gvk.GroupKind())
	case d.Spec == nil:
		// The faults are the XRD's own.
	case d.versions[gvk.Version] == nil:
		o.Fail("apiVersion", "its XRD serves no version %s; %s", gvk.Version,
			suggest.Hint(gvk.Version, slices.Collect(maps.Keys(d.versions))))
	default:
		d.versions[gvk.Version].Check(o)
		return d.versions[gvk.Version]
	}
	return nil
}
