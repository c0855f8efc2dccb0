package render

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
)

// maxNesting is how many composites may compose each other in turn.
const maxNesting = 8

// renderComposite runs the Composition of a user's composite or claim, and then checks all that it composes.
func (r *renderer) renderComposite(ctx context.Context, tree *Tree, o *schema.Object, path string) error {
	composite := compositeOf(o)
	r.platform.tried[composite.GroupVersionKind().GroupKind()] = true
	switch {
	case r.Runner == nil || (!o.Valid && !r.Lenient):
		return nil
	case o.Definition != nil && o.Definition.Spec == nil:
		cannotRender(o, "its XRD, %s, has faults", o.Definition.Place())
		return nil
	case depthOf(o.Object) > maxNesting:
		o.Fail("kind", "is composed through more than %d composites; does a Composition compose its own kind?", maxNesting)
		return nil
	}
	chosen := r.choose(o, composite)
	if chosen == nil {
		return nil
	}
	rendered := r.pinned(o, path, chosen.Written)
	settle, started := r.ahead[o]
	if !started {
		settle = r.settler(ctx, o, path, rendered.Composition)
	}
	out, err := settle()
	if err != nil {
		return explain(tree, o, chosen, err)
	}
	for _, warning := range out.Warnings {
		o.Warn("spec", "%s: %s", chosen.Place(), warning)
	}
	if out.Unsettled != "" {
		tree.Partial = true
		o.Skip("spec", "what it composes once its first parts exist is not known, because with placeholders for their "+
			"status, %s; give their real status with --observed", describeFailure(chosen, out.Unsettled))
	}
	// The check gives the parts their defaults, which are not the Composition's doing.
	for _, u := range out.Composed {
		rendered.Objects = append(rendered.Objects, u.DeepCopy())
	}
	rendered.Status = pipeline.OwnStatus(out)
	r.keep(tree, o, path, rendered)
	checkStatus(o, chosen, rendered.Status)
	return r.checkParts(ctx, tree, o, chosen, path, out.Composed)
}

// explain records why a composite was not rendered. It returns an error that is not about the composite.
func explain(tree *Tree, o *schema.Object, c *schema.Composition, err error) error {
	failure, failed := errors.AsType[pipeline.Failure](err)
	switch {
	case errors.As(err, new(pipeline.Unavailable)):
		cannotRender(o, "%s", err)
	case !failed:
		return err
	case o.Unfilled != "":
		cannotRender(o, "%s", input.LacksValue(o.Unfilled))
	case strings.Contains(string(failure), "Required environment config"):
		cannotRender(o, "%s; add that EnvironmentConfig to the paths", describeFailure(c, failure))
	case o.UnknownAt("spec"):
		tree.Partial = true
		o.Skip("spec", "with placeholders for what only AWS knows, %s; give the real values with --observed",
			describeFailure(c, failure))
	default:
		o.FailAnyway("spec", "%s", describeFailure(c, failure))
	}
	return nil
}

func depthOf(o *input.Object) int {
	if o.Composite == nil {
		return 0
	}
	return 1 + depthOf(o.Composite)
}

// settler gathers what Crossplane would have at hand to reconcile a composite. The function that it returns runs the
// Composition once, on any goroutine.
func (r *renderer) settler(
	ctx context.Context, o *schema.Object, path string, composition *unstructured.Unstructured,
) func() (pipeline.Output, error) {
	composite := compositeOf(o)
	in := pipeline.Input{Composite: composite, Composition: guarded(composition), Functions: r.platform.functionsOf(composition, o)}
	in.Others, in.Credentials = r.platform.lookups(composition, o)
	if o.Definition != nil {
		in.Definition = o.Definition.Unstructured
	}
	for _, part := range r.Observed {
		// The parts of a claim have the name of its composite, which a cluster chooses, and so the claim's own too.
		owner := cmp.Or(part.GetLabels()["crossplane.io/claim-name"], part.GetLabels()["crossplane.io/composite"])
		if owner == "" || owner == o.Source.GetName() {
			in.Existing = append(in.Existing, part)
		}
	}
	if live, parts := r.live(o, path); live != nil {
		composite.SetName(live.GetName())
		composite.SetUID(live.GetUID())
		composite.Object["status"], in.Existing = live.Object["status"], parts
	}
	return sync.OnceValues(func() (pipeline.Output, error) { return r.Runner.Settle(ctx, in) })
}

// settleAhead runs the Compositions of the documents on all cores, while this one checks their parts. stop ends it.
func (r *renderer) settleAhead(ctx context.Context, documents []*schema.Object) (stop func()) {
	queue := make(chan func() (pipeline.Output, error), len(documents))
	for _, o := range documents {
		if r.Runner == nil || o.Class != schema.Composite || !o.Valid || o.Definition == nil || o.Definition.Spec == nil {
			continue
		}
		if found := r.candidates(o, compositeOf(o)); len(found) > 0 && !found[0].Failed() {
			r.ahead[o] = r.settler(ctx, o, "", r.pinned(o, "", found[0].Written).Composition)
			queue <- r.ahead[o]
		}
	}
	close(queue)
	var running sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		running.Go(func() {
			for settle := range queue {
				_, _ = settle()
			}
		})
	}
	return func() {
		for range queue {
		}
		running.Wait()
	}
}

// checkParts holds a composite's parts against their schemas, and renders those that are composites.
func (r *renderer) checkParts(
	ctx context.Context, tree *Tree, o *schema.Object, c *schema.Composition, path string, parts []*unstructured.Unstructured,
) error {
	namespaced := compositeOf(o).GetNamespace() != ""
	for _, u := range parts {
		part := o.Part(u, fmt.Sprintf("%s %q", u.GetKind(), u.GetAnnotations()[compose.PartAnnotation]))
		if namespaced && managed.NamespaceOf(u) == "" {
			schema.RefuseScope(part)
		}
		checkMissingValues(part, c)
		checked, err := r.schemas.Check(ctx, part)
		if err != nil {
			return err
		}
		tree.Parts = append(tree.Parts, checked)
		if err := r.render(ctx, tree, checked, PartPath(path, u)); err != nil {
			return err
		}
	}
	return nil
}

func cannotRender(o *schema.Object, format string, args ...any) {
	o.FailAnyway("spec", "cannot be rendered, because %s", fmt.Sprintf(format, args...))
}

// compositeOf is the composite that Crossplane reconciles for a composite or claim.
func compositeOf(o *schema.Object) *unstructured.Unstructured {
	composite, d := o.DeepCopy(), o.Definition
	namespace := cmp.Or(o.GetNamespace(), "default")
	if d == nil || d.Spec == nil {
		return composite
	}
	composite.SetAPIVersion(d.Spec.Group + "/" + d.Referenceable())
	composite.SetNamespace("")
	if *d.Spec.Scope == xpv1.CompositeResourceScopeNamespaced {
		composite.SetNamespace(namespace)
	}
	if !d.Claim {
		return composite
	}
	composite.SetKind(d.Spec.Names.Kind)
	// In a cluster, the name ends in five random letters.
	ending := fmt.Sprintf("%x", sha256.Sum256([]byte(namespace+"/"+o.GetName())))
	composite.SetName(fmt.Sprintf("%.57s-%.5s", o.GetName(), ending))
	composite.SetLabels(labels.Merge(o.GetLabels(), labels.Set{
		"crossplane.io/claim-name": o.GetName(), "crossplane.io/claim-namespace": namespace,
	}))
	for _, field := range []string{"compositeDeletePolicy", "resourceRef", "writeConnectionSecretToRef"} {
		unstructured.RemoveNestedField(composite.Object, "spec", field)
	}
	_ = unstructured.SetNestedStringMap(composite.Object, map[string]string{
		"apiVersion": o.GetAPIVersion(), "kind": o.GetKind(), "namespace": namespace, "name": o.GetName(),
	}, "spec", "claimRef")
	return composite
}
