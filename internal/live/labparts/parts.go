// Package labparts works out what a composite would make in a running lab, before it is applied there.
package labparts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/kube"
)

// Renderer renders composites, claims and catalog objects.
type Renderer struct {
	// Checker needs a Runner.
	Checker *validate.Checker
	// Platform has the XRDs, Compositions, provider configs and what functions may look up. The rest is ignored.
	Platform []input.Document
}

// Of returns all that an object composes, at any depth. If some of that cannot be known, it returns the rest
// with an error.
func (r Renderer) Of(ctx context.Context, composite input.Document) ([]*unstructured.Unstructured, error) {
	if composite.Unstructured = composite.DeepCopy(); composite.GetName() == "" {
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

func (r Renderer) render(
	ctx context.Context, composite input.Document, platform []input.Document,
) (parts []*unstructured.Unstructured, _ error) {
	in := (&input.Input{Documents: append(platform, composite)}).Copy("")
	rendered, result, err := r.Checker.Render(ctx, in)
	if err != nil {
		return nil, err
	}
	unchecked := slices.Contains(result.Unchecked, in.Documents[len(platform)].Unstructured)
	var faults []error
	for _, f := range result.Findings {
		if !f.Warning || (unchecked && result.Failed == 0) {
			faults = append(faults, errors.New(f.String()))
		}
	}
	for _, one := range rendered {
		parts = append(parts, one.Objects...)
	}
	return parts, errors.Join(faults...)
}

func text(u *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(u.Object, path...)
	return value
}

// definition returns the XRD of a composite's or a claim's kind, or nil. The catalog's kinds are rendered without one.
func (r Renderer) definition(kind schema.GroupKind) *input.Document {
	if _, ours := compose.FindKind(kind); ours && r.Checker.Config.Compose() != nil {
		return nil
	}
	for _, d := range r.Platform {
		names := []string{text(d.Unstructured, "spec", "names", "kind"), text(d.Unstructured, "spec", "claimNames", "kind")}
		if d.GetKind() == "CompositeResourceDefinition" && text(d.Unstructured, "spec", "group") == kind.Group &&
			slices.Contains(names, kind.Kind) {
			return &d
		}
	}
	return nil
}

// platformOf returns the XRDs and Compositions of some kinds, the provider configs, and what functions look up.
func (r Renderer) platformOf(kinds []schema.GroupKind) (documents []input.Document) {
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
	for _, d := range r.Platform {
		switch d.GroupVersionKind().GroupKind().String() {
		case "Composition." + kube.XRDs.Group:
			apiVersion := text(d.Unstructured, "spec", "compositeTypeRef", "apiVersion")
			kind := text(d.Unstructured, "spec", "compositeTypeRef", "kind")
			if composites[schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind()] {
				documents = append(documents, d)
			}
		case "EnvironmentConfig." + kube.XRDs.Group, "ConfigMap", "Function." + kube.Functions.Group:
			documents = append(documents, d)
		default:
			if strings.HasSuffix(d.GetKind(), awsapi.ConfigKind) {
				documents = append(documents, d)
			}
		}
	}
	// All of them end up in one cluster, whichever kustomization built them.
	for i := range documents {
		documents[i].Set = ""
	}
	return documents
}
