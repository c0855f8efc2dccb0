package validate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

// maxNesting is how many composites may compose each other in turn.
const maxNesting = 8

// checkComposite holds a user's composite or claim against its XRD, and then checks all that it composes.
func (c *Checker) checkComposite(ctx context.Context, o object, depth int) error {
	gvk, before := o.GroupVersionKind(), o.errors
	d := c.own.definitionOf(gvk.GroupKind(), o)
	c.own.tried[compositeOf(o, d).GroupVersionKind().GroupKind()] = true
	switch {
	case d == nil:
		o.skip("kind", "no XRD in these files defines %s, so it is not checked and gets no defaults", gvk.GroupKind())
		if !c.mustRender {
			return nil
		}
	case d.spec == nil:
		c.cannotRender(o, "its XRD, %s, has faults", d.place())
		return nil
	case d.schemas[gvk.Version] == nil:
		o.fail("apiVersion", "its XRD serves no version %s; %s", gvk.Version,
			suggest.Hint(gvk.Version, slices.Collect(maps.Keys(d.schemas))))
	default:
		d.schemas[gvk.Version].check(o)
	}
	if depth > maxNesting {
		o.fail("kind", "is composed through more than %d composites; does a Composition compose its own kind?", maxNesting)
	}
	if (o.errors > before && !c.Lenient) || depth > maxNesting || c.Runner == nil {
		return nil
	}
	composite := compositeOf(o, d)
	chosen := c.choose(o, composite, d)
	if chosen == nil {
		return nil
	}
	in := pipeline.Input{Composite: composite}
	shown := Rendered{Pin: PinOf(o.Unstructured, "")}
	if d != nil {
		in.Definition, shown.schema = d.Unstructured, d.schemas[gvk.Version]
		shown.Pin = PinOf(o.Unstructured, d.text("spec.defaultCompositionUpdatePolicy"))
	}
	if held := c.pinned(o, shown.Pin, chosen); held != nil {
		shown.Newer, chosen = chosen.written, held
	}
	in.Composition, in.Functions, shown.Composition = chosen.written, chosen.functions, chosen.written
	if live, parts := c.live(o); live != nil {
		composite.SetName(live.GetName())
		composite.SetUID(live.GetUID())
		composite.Object["status"], in.Existing = live.Object["status"], parts
	}
	for _, lookup := range nearby(c.own.lookups, o) {
		in.Others = append(in.Others, lookup.Unstructured)
	}
	out, err := c.Runner.Settle(ctx, in)
	if failure, ok := errors.AsType[pipeline.Failure](err); ok && o.unknownAt("spec") {
		o.skip("spec", "%s fails with placeholders for what only AWS knows: %s", chosen.place(), failure)
		return nil
	} else if ok {
		o.record(false, "spec", "%s fails: %s", chosen.place(), failure)
		return nil
	} else if err != nil {
		return err
	}
	for _, warning := range out.Warnings {
		o.warn("spec", "%s: %s", chosen.place(), warning)
	}
	if out.Unsettled != "" {
		o.skip("spec", "what it composes once its first parts exist is not known, because with placeholders for their "+
			"status, %s fails: %s", chosen.place(), out.Unsettled)
	}
	for _, u := range out.Composed {
		shown.Objects = append(shown.Objects, u.DeepCopy())
	}
	c.emit(o, shown)
	return c.checkComposed(ctx, o, composite.GetNamespace() != "", out.Composed, depth)
}

// cannotRender keeps a composite from passing.
func (c *Checker) cannotRender(o object, format string, args ...any) {
	if why := fmt.Sprintf(format, args...); c.mustRender {
		o.record(false, "spec", "cannot be rendered, because %s", why)
	} else {
		o.skip("spec", "what it composes is not checked, because %s", why)
	}
}

// compositeOf is the composite that Crossplane reconciles for a composite or claim.
func compositeOf(o object, d *xrd) *unstructured.Unstructured {
	composite := o.DeepCopy()
	namespace := cmp.Or(o.GetNamespace(), "default")
	if d == nil || d.spec == nil {
		return composite
	}
	composite.SetAPIVersion(d.spec.Group + "/" + referenceable(d.spec))
	if composite.SetNamespace(""); *d.spec.Scope == xpv1.CompositeResourceScopeNamespaced {
		composite.SetNamespace(namespace)
	}
	if !d.claim {
		return composite
	}
	composite.SetKind(d.spec.Names.Kind)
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

// choose returns the Composition that Crossplane would select, if awslab can run it.
func (c *Checker) choose(o object, composite *unstructured.Unstructured, d *xrd) *composition {
	all := nearby(c.own.compositions[composite.GroupVersionKind().GroupKind()], o)
	name := cmp.Or(o.text("spec.crossplane.compositionRef.name"), o.text("spec.compositionRef.name"))
	selector, _, _ := unstructured.NestedStringMap(o.Object, "spec", "crossplane", "compositionSelector", "matchLabels")
	if selector == nil {
		selector, _, _ = unstructured.NestedStringMap(o.Object, "spec", "compositionSelector", "matchLabels")
	}
	if d != nil && name == "" && selector == nil {
		name = d.text("spec.defaultCompositionRef.name")
	}
	if d != nil {
		name = cmp.Or(d.text("spec.enforcedCompositionRef.name"), name)
	}
	found := slices.DeleteFunc(slices.Clone(all), func(candidate *composition) bool {
		if name != "" {
			return candidate.GetName() != name
		}
		return !labels.SelectorFromValidatedSet(selector).Matches(labels.Set(candidate.GetLabels()))
	})
	switch {
	case len(found) == 0 && name != "":
		c.cannotRender(o, "these files have no Composition %q for %s", name, composite.GetKind())
	case len(found) == 0:
		c.cannotRender(o, "these files have no Composition for %s that it selects", composite.GetKind())
	case found[0].failed():
		c.cannotRender(o, "%s has faults", found[0].place())
	case len(found[0].unrunnable()) > 0:
		c.cannotRender(o, "%s calls %s; without a cluster, awslab runs only %s", found[0].place(),
			strings.Join(found[0].unrunnable(), " and "), strings.Join(slices.Sorted(maps.Keys(versions.Functions)), ", "))
	default:
		if other := found[len(found)-1]; other.GetName() != found[0].GetName() {
			o.warn("spec", "Crossplane picks at random among %d Compositions, and this check used %s; name one with "+
				"compositionRef, or with defaultCompositionRef in the XRD", len(found), found[0].GetName())
		}
		return found[0]
	}
	return nil
}

func (c *Checker) checkComposed(
	ctx context.Context, o object, namespaced bool, composed []*unstructured.Unstructured, depth int,
) error {
	var parts []object
	for _, u := range composed {
		part := o
		part.Unstructured, part.owner, part.path = u, o.Unstructured, PartPath(o.path, u)
		part.part = fmt.Sprintf("%s %q", u.GetKind(), u.GetAnnotations()[compose.PartAnnotation])
		if o.part != "" {
			part.part = o.part + ", then " + part.part
		}
		c.learnConfig(part)
		parts = append(parts, part)
	}
	for _, part := range parts {
		if strings.HasSuffix(part.GroupVersionKind().Group, "."+awsapi.ClusterGroup) {
			checkScope(part, &kindSchema{namespaced: namespaced}, &kindSchema{})
		}
		if err := c.check(ctx, part, depth+1); err != nil {
			return err
		}
	}
	return nil
}
