// Package check works on files, with no need of a cluster. It runs one flow, of which each step is a package:
//
//   - input reads the documents;
//   - schema holds each against the schema of its kind, and gives it its defaults;
//   - render works out the parts of catalog objects and composites;
//   - rules finds, in documents and parts, the faults that no schema shows;
//   - plan compares what two inputs have become.
package check

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/rules"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/platform/config"
)

// Checker checks manifests against one stack.
type Checker struct {
	Config *config.Config
	// Schemas are the provider's. Without them, managed resources are held against awslab's table of their fields.
	Schemas *schema.Provider
	// Configs are provider configs that the cluster has besides the stack's own.
	Configs []*unstructured.Unstructured
	// Engines take the place of the stack's engines of the same names.
	Engines []engine.Engine
	render.Options
}

// Check examines documents. The error is about the schemas or this machine, never about a document.
func (c Checker) Check(ctx context.Context, in *input.Input) (Result, error) {
	_, result, err := c.run(ctx, in)
	return result, err
}

// Render is Check, and also returns what each document becomes. One that cannot be rendered then fails.
func (c Checker) Render(ctx context.Context, in *input.Input) ([]render.Tree, Result, error) {
	c.Required = true
	return c.run(ctx, in)
}

// maxValues keeps two sides within 2 GB of memory. A few lines of a Workload become hundreds of values.
const maxValues = 3_000_000

// Side is Render for one side of a plan. A side with faults is only good as a base.
func (c Checker) Side(ctx context.Context, in *input.Input) (*plan.Side, Result, error) {
	c.MaxValues = cmp.Or(c.MaxValues, maxValues)
	trees, result, err := c.Render(ctx, in)
	return plan.NewSide(c.Config, trees), result, err
}

func (c Checker) run(ctx context.Context, in *input.Input) ([]render.Tree, Result, error) {
	offer := c.offer()
	schemas, err := schema.NewChecker(c.Schemas, c.Config.Provider.Version, offer)
	if err != nil {
		return nil, Result{}, err
	}
	documents, err := schemas.CheckAll(ctx, in.Documents)
	if err != nil {
		return nil, Result{}, err
	}
	trees, err := render.All(ctx, documents, schemas, c.Config, offer, c.Options)
	if err != nil {
		return nil, Result{}, err
	}
	var objects []*schema.Object
	for _, tree := range trees {
		objects = append(objects, tree.Object)
		objects = append(objects, tree.Parts...)
	}
	rules.Check(objects, c.Config, c.Configs)
	return trees, tally(in.Faults, trees), nil
}

// offer is the stack's catalog, or nil if it has none.
func (c Checker) offer() *compose.Catalog {
	offer := c.Config.Compose()
	if offer == nil {
		return nil
	}
	for i, own := range offer.Engines {
		for _, e := range c.Engines {
			if e.Name == own.Name {
				offer.Engines[i] = e
			}
		}
	}
	return offer
}
