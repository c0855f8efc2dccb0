// Package check works on files, with no need of a cluster. It runs one flow, of which each step is a package:
//
//   - input reads the documents;
//   - schema holds each against the schema of its kind, and gives it its defaults;
//   - render works out the parts of catalog objects and composites;
//   - rules finds, in documents and parts, the faults that no schema shows;
//   - plan compares what two inputs have become;
//   - expect holds the result against what the user has said that it should be.
package check

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/rules"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/platform/config"
)

// Checker checks manifests against one stack.
type Checker struct {
	Config *config.Config
	// Schemas are the provider's. Without them, managed resources are held against awslab's table of their fields.
	Schemas *schema.Provider
	// Configs are provider configs that the cluster has besides the stack's own.
	Configs []*unstructured.Unstructured
	// AnyStack is true if the manifests are for no particular stack. Config then has only the defaults.
	AnyStack bool
	// Engines take the place of the stack's engines of the same names.
	Engines []engine.Engine
	render.Options
}

// Check examines documents, and holds them against the expectations that came with them. The error is about the
// schemas or this machine, never about a document.
func (c Checker) Check(ctx context.Context, in *input.Input) (Result, error) {
	expectations, faults := expect.Parse(in.Expectations)
	// A check completes the documents, and a variant starts from what was written.
	var written []input.Document
	if len(expectations) > 0 {
		written = in.Copy("").Documents
	}
	trees, err := c.trees(ctx, in.Documents)
	if err != nil {
		return Result{}, err
	}
	variant := func(d input.Document) (render.Tree, error) {
		platform := slices.DeleteFunc(slices.Clone(written), func(d input.Document) bool { return !render.IsPlatform(d) })
		all, err := c.trees(ctx, (&input.Input{Documents: append(platform, d)}).Copy("").Documents)
		if err != nil {
			return render.Tree{}, err
		}
		return all[len(platform)], nil
	}
	unmet, err := expect.Offline{Written: written, Trees: trees, Variant: variant}.Check(expectations)
	result := tally(slices.Concat(in.Faults, faults), trees)
	for _, findings := range unmet {
		result.addOne(findings)
	}
	result.Findings = finding.Sorted(result.Findings)
	return result, err
}

// Render examines documents, and returns what each becomes.
func (c Checker) Render(ctx context.Context, in *input.Input) ([]render.Tree, Result, error) {
	trees, err := c.trees(ctx, in.Documents)
	return trees, tally(in.Faults, trees), err
}

// maxValues keeps two sides within 2 GB of memory. A few lines of a Workload become hundreds of values.
const maxValues = 3_000_000

// Side is Render for one side of a plan. A side with faults is only good as a base.
func (c Checker) Side(ctx context.Context, in *input.Input) (*plan.Side, Result, error) {
	c.MaxValues = cmp.Or(c.MaxValues, maxValues)
	trees, result, err := c.Render(ctx, in)
	return plan.NewSide(c.Config, trees), result, err
}

func (c Checker) trees(ctx context.Context, written []input.Document) ([]render.Tree, error) {
	offer := c.offer()
	schemas, err := schema.NewChecker(c.Schemas, c.Config.Provider.Version, offer)
	if err != nil {
		return nil, err
	}
	documents, err := schemas.CheckAll(ctx, written)
	if err != nil {
		return nil, err
	}
	trees, err := render.All(ctx, documents, schemas, c.Config, offer, c.Options)
	if err != nil {
		return nil, err
	}
	rules.Check(trees, rules.Stack{Config: c.Config, Any: c.AnyStack, Live: c.Configs, Thorough: schemas.HasProvider()})
	return trees, nil
}

// offer is the stack's catalog, or nil if it has none.
func (c Checker) offer() *compose.Catalog {
	offer := c.Config.Compose()
	if offer == nil {
		return nil
	}
	if c.AnyStack {
		offer.AnyNamespace, offer.Unavailable = true, nil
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
