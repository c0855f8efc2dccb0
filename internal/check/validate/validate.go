// Package validate checks manifests before they are applied, and renders what they become.
package validate

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/platform/config"
)

// Result counts objects, and lists what is wrong with them.
type Result struct {
	Findings                []Finding
	Passed, Failed, Skipped int
	// Unrendered counts the catalog objects whose parts could not be checked, for want of schemas.
	Unrendered int
	// Invalid has the objects of the documents that failed.
	Invalid map[*unstructured.Unstructured]bool
	// Unchecked has the objects of the documents that Render has skipped, in whole or in part.
	Unchecked []*unstructured.Unstructured
	// Opaque has the catalog objects and composites that Render could not render in full.
	Opaque map[*unstructured.Unstructured]bool
}

// Checker checks manifests against one stack.
type Checker struct {
	Config *config.Config
	// Schemas are the provider's. Without them, managed resources are held against awslab's table of their fields.
	Schemas *Schemas
	// Configs are provider configs that the cluster has besides the stack's own.
	Configs []*unstructured.Unstructured
	// Runner runs the users' Compositions. Without it, their composites are checked only against the XRDs.
	Runner *pipeline.Runner
	// Live, if set, returns a composite as a cluster has it, and its parts there. Its arguments are as in Rendered.
	Live func(written *unstructured.Unstructured, path string) (*unstructured.Unstructured, []*unstructured.Unstructured)
	// Pinned, if set, returns the Composition that a composite with a Manual pin is on, or nil for that of the files.
	Pinned func(written *unstructured.Unstructured, path string, pin Pin) *unstructured.Unstructured
	// Lenient renders an invalid object too if it can, since a cluster may have taken it under other rules.
	Lenient bool
	// InPlace spares the memory of a copy: a managed resource renders to itself, with the defaults that the check adds.
	InPlace bool
	// MaxRendered, if set, bounds the values of all the parts that Render keeps.
	MaxRendered int
	// Engines take the place of the stack's engines of the same names.
	Engines []engine.Engine
	// Like, if set, has rendered other files. What a catalog object became there is reused if the stack is the same.
	Like *Checker

	pass
}

// pass is what a Checker learns in one run.
type pass struct {
	catalog *catalog
	known   map[configKey][]providerConfig
	own     ownPlatform
	// managed has every managed resource, written or rendered.
	managed []resource
	// mustRender makes it an error that a composite cannot be rendered. Only then is rendered kept.
	mustRender bool
	rendered   []Rendered
	partValues int
	opaque     map[*unstructured.Unstructured]bool
	unrendered int
}

// Check examines documents. The error is about the schemas or this machine, never about a document.
func (c *Checker) Check(ctx context.Context, in *input.Input) (Result, error) {
	c.pass = pass{}
	return c.run(ctx, in)
}

// Render is Check, and also returns what the catalog objects, composites and managed resources become.
func (c *Checker) Render(ctx context.Context, in *input.Input) ([]Rendered, Result, error) {
	c.pass = pass{mustRender: true, opaque: map[*unstructured.Unstructured]bool{}}
	result, err := c.run(ctx, in)
	return c.rendered, result, err
}

func (c *Checker) run(ctx context.Context, in *input.Input) (result Result, err error) {
	if c.catalog, err = newCatalog(c.Config, c.Engines); err != nil {
		return result, err
	}
	if c.Like != nil && reflect.DeepEqual(c.Like.catalog.offer, c.catalog.offer) {
		c.catalog.rendered = c.Like.catalog.rendered
	}
	objects := make([]object, len(in.Documents))
	for i, d := range in.Documents {
		objects[i] = newObject(d)
	}
	c.learnConfigs(objects)
	c.catalog.learnWorkloads(objects)
	if c.Live == nil {
		defer c.catalog.renderAhead(ctx, objects)()
	}
	c.own = newOwnPlatform(objects)
	// Each kind of object is checked against those of the stages before it.
	for stage := range stages {
		for _, o := range objects {
			if stageOf(o) == stage {
				if err := cmp.Or(ctx.Err(), c.check(ctx, o, 0)); err != nil {
					return result, err
				}
				if c.MaxRendered > 0 && c.partValues > c.MaxRendered {
					return result, fmt.Errorf("%s: the parts of the objects up to this one have more than %d values; "+
						"name fewer files at once", o.place(), c.MaxRendered)
				}
			}
		}
	}
	if c.Runner != nil {
		c.own.warnOfUntried()
	}
	checkRelations(c.managed, c.Config.Outputs().ProviderConfigs)
	result = tally(in.Faults, objects)
	result.Unrendered = c.unrendered
	if !c.mustRender {
		result.Unchecked = nil
	}
	if len(c.opaque) > 0 {
		result.Opaque = c.opaque
	}
	return result, nil
}

const stages = 3

func stageOf(o object) int {
	switch o.GroupVersionKind().GroupKind() {
	case xrdKind:
		return 0
	case compositionKind:
		return 1
	}
	return 2
}

func tally(faults []*input.Error, objects []object) (result Result) {
	for _, fault := range faults {
		result.Findings = append(result.Findings, Finding{File: fault.File, Line: fault.Line, Message: fault.Message})
		result.Failed++
	}
	for _, o := range objects {
		switch {
		case o.failed():
			result.Failed++
			if result.Invalid == nil {
				result.Invalid = map[*unstructured.Unstructured]bool{}
			}
			result.Invalid[o.Unstructured] = true
		case o.skipped:
			result.Skipped++
			result.Unchecked = append(result.Unchecked, o.Unstructured)
		default:
			result.Passed++
		}
		result.Findings = append(result.Findings, o.findings...)
	}
	slices.SortFunc(result.Findings, func(a, b Finding) int {
		if order := cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)); order != 0 {
			return order
		}
		return cmp.Compare(a.Text(), b.Text())
	})
	// Overlays repeat the faults of their base.
	result.Findings = slices.Compact(result.Findings)
	return result
}

// check examines a document, or at a depth above zero an object that it renders to.
func (c *Checker) check(ctx context.Context, o object, depth int) error {
	gvk := o.GroupVersionKind()
	_, inCatalog := compose.FindKind(gvk.GroupKind())
	_, managed := awsapi.ServiceOf(gvk.Group)
	if inCatalog || c.own.defines(gvk.GroupKind()) {
		defer c.noteOpaque(o, len(c.rendered))
	}
	switch {
	case gvk.GroupKind() == xrdKind && depth == 0:
		c.checkDefinition(o)
	case gvk.GroupKind() == compositionKind && depth == 0:
		return c.checkComposition(ctx, o)
	case c.own.defines(gvk.GroupKind()):
		return c.checkComposite(ctx, o, depth)
	case inCatalog:
		return c.checkCatalogObject(ctx, o)
	case managed:
		if depth == 0 {
			c.emitItself(o)
		}
		return c.checkProvider(ctx, o)
	case isConfigGroup(gvk.Group):
		return c.checkProvider(ctx, o)
	default:
		checkStranger(o)
		c.own.checkKind(o)
		o.skipped = o.skipped || depth == 0
	}
	return nil
}

// checkProvider examines a managed resource or a provider config.
func (c *Checker) checkProvider(ctx context.Context, o object) error {
	if c.Schemas == nil {
		c.checkByTable(o)
		return nil
	}
	gvk := o.GroupVersionKind()
	s, err := c.schemaOf(ctx, o)
	if s == nil {
		return err
	}
	if s.successor != "" {
		o.warn("apiVersion", "%s is deprecated; move to %s", gvk.Version, s.successor)
	}
	s.check(o)
	if isConfigGroup(gvk.Group) {
		c.checkConfig(o)
		return nil
	}
	checkValues(o)
	checkManagementPolicies(o)
	checkDocuments(o)
	c.checkServed(o, s)
	c.checkConfigRef(o, s)
	if c.Config.Provider.Version == defective {
		checkDefects(o)
	}
	c.managed = append(c.managed, resource{o, s})
	return nil
}

// schemaOf returns the provider's schema of an object. If there is none, the object has the reason.
func (c *Checker) schemaOf(ctx context.Context, o object) (*kindSchema, error) {
	s, problem, err := c.Schemas.find(ctx, o.GroupVersionKind())
	switch {
	case s != nil || err != nil:
	case problem.Warning && o.ofCatalog:
		c.unrendered++
	case problem.Warning:
		o.skip(problem.Path, "%s", problem.Message)
	default:
		o.fail(problem.Path, "%s", problem.Message)
	}
	return s, err
}
