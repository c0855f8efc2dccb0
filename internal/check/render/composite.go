package render

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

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
	case o.Definition == nil && !r.Required:
		return nil
	case o.Definition != nil && o.Definition.Spec == nil:
		r.cannotRender(o, "its XRD, %s, has faults", o.Definition.Place())
		return nil
	case depthOf(o.Object) > maxNesting:
		o.Fail("kind", "is composed through more than %d composites; does a Composition compose its own kind?", maxNesting)
		return nil
	case (!o.Valid && !r.Lenient) || r.Runner == nil:
		return nil
	}
	chosen := r.choose(o, composite)
	if chosen == nil {
		return nil
	}
	rendered := r.pinned(o, path, chosen.Written)
	out, err := r.Runner.Settle(ctx, r.request(o, path, composite, rendered.Composition))
	failure, failed := errors.AsType[pipeline.Failure](err)
	switch {
	case failed && o.UnknownAt("spec"):
		o.Skip("spec", "%s fails with placeholders for what only AWS knows: %s", chosen.Place(), failure)
		return nil
	case failed:
		o.FailAnyway("spec", "%s fails: %s", chosen.Place(), failure)
		return nil
	case err != nil:
		return err
	}
	for _, warning := range out.Warnings {
		o.Warn("spec", "%s: %s", chosen.Place(), warning)
	}
	if out.Unsettled != "" {
		o.Skip("spec", "what it composes once its first parts exist is not known, because with placeholders for their "+
			"status, %s fails: %s", chosen.Place(), out.Unsettled)
	}
	// The check gives the parts their defaults, which are not the Composition's doing.
	for _, u := range out.Composed {
		rendered.Objects = append(rendered.Objects, u.DeepCopy())
	}
	r.keep(tree, o, path, rendered)
	return r.checkParts(ctx, tree, o, path, composite.GetNamespace() != "", out.Composed)
}

func depthOf(o *input.Object) int {
	if o.Composite == nil {
		return 0
	}
	return 1 + depthOf(o.Composite)
}

// request gathers what Crossplane would have at hand to reconcile a composite.
func (r *renderer) request(o *schema.Object, path string, composite, composition *unstructured.Unstructured) pipeline.Input {
	in := pipeline.Input{Composite: composite, Composition: composition, Functions: r.platform.functionsOf(composition)}
	if o.Definition != nil {
		in.Definition = o.Definition.Unstructured
	}
	if live, parts := r.live(o, path); live != nil {
		composite.SetName(live.GetName())
		composite.SetUID(live.GetUID())
		composite.Object["status"], in.Existing = live.Object["status"], parts
	}
	for _, lookup := range input.Nearby(r.platform.lookups, o.Object) {
		in.Others = append(in.Others, lookup.Unstructured)
	}
	return in
}

// checkParts holds a composite's parts against their schemas, and renders those that are composites.
func (r *renderer) checkParts(
	ctx context.Context, tree *Tree, o *schema.Object, path string, namespaced bool, parts []*unstructured.Unstructured,
) error {
	for _, u := range parts {
		part := o.Part(u, fmt.Sprintf("%s %q", u.GetKind(), u.GetAnnotations()[compose.PartAnnotation]))
		if namespaced && managed.NamespaceOf(u) == "" {
			schema.RefuseScope(part)
		}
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

// cannotRender keeps a composite from passing.
func (r *renderer) cannotRender(o *schema.Object, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	if r.Required {
		o.FailAnyway("spec", "cannot be rendered, because %s", why)
	} else {
		o.Skip("spec", "what it composes is not checked, because %s", why)
	}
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
