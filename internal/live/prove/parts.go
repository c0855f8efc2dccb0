package prove

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/finding"
)

// renderer renders composites, claims and catalog objects.
type renderer struct {
	// checker needs a Runner.
	checker check.Checker
	// platform has the XRDs, Compositions, provider configs and what functions may look up. The rest is ignored.
	platform []input.Document
}

// partsOf returns all that an object composes, at any depth. If some of that cannot be known, it returns the rest
// with an error.
func (r renderer) partsOf(ctx context.Context, composite input.Document) ([]*unstructured.Unstructured, error) {
	composite.Unstructured = composite.DeepCopy()
	if composite.GetName() == "" {
		composite.SetName(composite.GetGenerateName() + "xxxxx")
	}
	// A fault in the platform of another kind must not matter, so each kind is added once it shows up.
	kinds := []schema.GroupKind{composite.GroupVersionKind().GroupKind()}
	for {
		parts, err := r.render(ctx, composite, r.platformOf(kinds))
		if err != nil {
			return parts, err
		}
		known := len(kinds)
		for _, part := range parts {
			kind := part.GroupVersionKind().GroupKind()
			if !slices.Contains(kinds, kind) && r.definition(kind) != nil {
				kinds = append(kinds, kind)
			}
		}
		if len(kinds) == known {
			return parts, nil
		}
	}
}

func (r renderer) render(
	ctx context.Context, composite input.Document, platform []input.Document,
) ([]*unstructured.Unstructured, error) {
	in := (&input.Input{Documents: append(platform, composite)}).Copy("")
	trees, result, err := r.checker.Render(ctx, in)
	if err != nil {
		return nil, err
	}
	tree := trees[len(platform)]
	if result.Failed > 0 || (!tree.Skipped && !tree.Unchecked) {
		return tree.Objects(), finding.Faults(result.Findings)
	}
	// The warnings say why some of it is not known.
	var reasons []error
	for _, f := range result.Findings {
		reasons = append(reasons, f)
	}
	return tree.Objects(), errors.Join(reasons...)
}

func text(u *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(u.Object, path...)
	return value
}

// definition returns the XRD of a composite's or a claim's kind, or nil. The catalog's kinds are rendered without one.
func (r renderer) definition(kind schema.GroupKind) *input.Document {
	if _, ours := compose.FindKind(kind); ours && r.checker.Config.Compose() != nil {
		return nil
	}
	for _, d := range r.platform {
		names := []string{text(d.Unstructured, "spec", "names", "kind"), text(d.Unstructured, "spec", "claimNames", "kind")}
		if d.GetKind() == "CompositeResourceDefinition" && text(d.Unstructured, "spec", "group") == kind.Group &&
			slices.Contains(names, kind.Kind) {
			return &d
		}
	}
	return nil
}

// platformOf returns the XRDs and Compositions of some kinds, the provider configs, and what functions look up.
func (r renderer) platformOf(kinds []schema.GroupKind) (documents []input.Document) {
	composites := map[schema.GroupKind]bool{}
	for _, kind := range kinds {
		xrd := r.definition(kind)
		if xrd == nil {
			continue
		}
		composite := schema.GroupKind{Group: kind.Group, Kind: text(xrd.Unstructured, "spec", "names", "kind")}
		if !composites[composite] {
			documents = append(documents, *xrd)
		}
		composites[composite] = true
	}
	var texts []string
	for _, d := range r.platform {
		apiVersion := text(d.Unstructured, "spec", "compositeTypeRef", "apiVersion")
		kind := text(d.Unstructured, "spec", "compositeTypeRef", "kind")
		if d.Is(input.CompositionKind) && composites[schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind()] {
			data, _ := d.MarshalJSON()
			documents, texts = append(documents, d), append(texts, string(data))
		}
	}
	compositions := strings.Join(texts, "")
	for _, d := range r.platform {
		needed := render.IsPlatform(d) || strings.HasSuffix(d.GetKind(), awsapi.ConfigKind) ||
			(!composites[d.GroupVersionKind().GroupKind()] && render.LooksUp(compositions, d.GroupVersionKind().GroupKind()))
		if needed && !d.Is(input.XRDKind) && !d.Is(input.CompositionKind) {
			documents = append(documents, d)
		}
	}
	// All of them end up in one cluster, whichever kustomization built them.
	for i := range documents {
		documents[i].Set = ""
	}
	return documents
}
