package schema

import (
	"context"
	"fmt"
	"strings"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/versions"
)

// Composition is a user's Composition.
type Composition struct {
	*input.Object
	// Written is the object before it was checked.
	Written *unstructured.Unstructured
}

// Compositions has those among the documents, by the kind of composite that they are for.
func (c *Checker) Compositions() map[schema.GroupKind][]*Composition { return c.compositions }

// convertCommand is that of Crossplane's last CLI which knows the mode.
const convertCommand = "`crossplane beta convert pipeline-composition FILE` of the v1 CLI (v1.20)"

func (c *Checker) checkComposition(ctx context.Context, checked *Object) error {
	o := checked.Object
	target := schema.FromAPIVersionAndKind(o.Text("spec.compositeTypeRef.apiVersion"), o.Text("spec.compositeTypeRef.kind"))
	if target.Kind != "" && target.Group != "" {
		learnt := &Composition{Object: o, Written: o.DeepCopy()}
		c.compositions[target.GroupKind()] = append(c.compositions[target.GroupKind()], learnt)
	}
	if !checkHeader(o, "v1") {
		return nil
	}
	for _, path := range []string{"spec.resources", "spec.patchSets", "spec.mode"} {
		if value := o.Get(path); value != nil && value != "Pipeline" {
			o.Fail(path, "Crossplane 2 has only the Pipeline mode, and no resources mode; convert this Composition with %s",
				convertCommand)
			return nil
		}
	}
	spec, ok := decode[xpv1.CompositionSpec](o, "spec", o.Get("spec"))
	if !ok {
		return nil
	}
	if len(spec.Pipeline) == 0 {
		o.Fail("spec.pipeline", "is missing; add a step, with step, functionRef and input")
	}
	checked.Steps = spec.Pipeline
	patches := patchChecker{Checker: c, object: o, composite: c.checkTarget(o, target), bases: map[string]*Kind{}}
	steps, _ := o.Get("spec.pipeline").([]any)
	seen := map[string]bool{}
	for i, step := range spec.Pipeline {
		path := fmt.Sprintf("spec.pipeline[%d].", i)
		if seen[step.Step] {
			o.Fail(path+"step", "%q is the name of an earlier step; give each its own", step.Step)
		}
		seen[step.Step] = true
		fields, _ := steps[i].(map[string]any)["input"].(map[string]any)
		apiVersion, _ := fields["apiVersion"].(string)
		// Other functions ignore the apiVersion of their input, so people copy this one.
		patchesParts := fields["kind"] == "Resources" || versions.KnownFunction(step.FunctionRef.Name) == versions.PatchAndTransformName
		if patchesParts && strings.HasPrefix(apiVersion, "pt.fn.crossplane.io/") {
			if err := patches.check(ctx, path+"input", fields); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkTarget returns the schema of the kind that a Composition is for, or nil if it is not at hand.
func (c *Checker) checkTarget(o *input.Object, target schema.GroupVersionKind) *Kind {
	const path = "spec.compositeTypeRef."
	d := c.definitionOf(target, o)
	switch {
	case d == nil:
		var kinds []string
		for gk := range c.definitions {
			if gk != target.GroupKind() {
				kinds = append(kinds, gk.String())
			}
		}
		hint := "add its XRD to them"
		if nearest := suggest.Nearest(target.GroupKind().String(), kinds); nearest != "" {
			hint = fmt.Sprintf("did you mean %s?", nearest)
		}
		o.Warn(path+"kind", "no XRD in these files defines %s, so the fields that patches name there are not checked; %s",
			target.GroupKind(), hint)
	case d.Claim:
		o.Fail(path+"kind", "%s is a claim; write its composite's kind, %s", target.Kind, d.Text("spec.names.kind"))
	case d.Spec != nil:
		version := d.Referenceable()
		if version != target.Version {
			o.Fail(path+"apiVersion", "must name the XRD's referenceable version; write %s/%s", target.Group, version)
		}
		return d.versions[version]
	}
	return nil
}
