package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/suggest"
)

// maxHints bounds the suggestions in one run.
const maxHints = 100

// checkReferences warns of a reference or selector that does not find what it needs among the documents.
func (x *related) checkReferences(r resource) {
	arguments, _ := r.Get("spec.forProvider").(map[string]any)
	for _, field := range input.Fields("spec.forProvider", arguments) {
		written, isMapping := field.Value.(map[string]any)
		if !isMapping || isFilled(field) {
			continue
		}
		target, ok := r.TargetOf(field.Keys)
		if !ok {
			continue
		}
		ref := managed.ReadReference(written)
		found := x.Find(r.Resource, target.Kind, ref, 2)
		if len(found) > 1 && !target.Many {
			r.Warn(field.Path, "matches both %s and %s, and the provider may take either; this check took the first. "+
				"Add a label that only one has", found[0].GetName(), found[1].GetName())
		}
		if len(found) == 1 && len(field.Keys) == 1 {
			x.checkRegion(r, field.Name(), found[0])
		}
		if !x.thorough {
			continue
		}
		if r.Composite != nil && !r.OfCatalog && strings.Contains(field.Path, "].") {
			r.Warn(field.Path, "is inside a list, which Crossplane writes whole, so it undoes what the provider resolves "+
				"for ever; patch the value in instead")
		}
		if found == nil && !ref.Optional {
			x.warnOfMissing(r, field.Path, target.Kind, ref)
		}
	}
}

// isFilled reports whether the field that a reference is for has a value, so that the provider does not follow it.
func isFilled(reference input.Field) bool {
	filled := func(name string) bool { return reference.Holder[name] != nil }
	return slices.ContainsFunc(managed.FieldNames(reference.Name()), filled)
}

func (x *related) warnOfMissing(r resource, at, kind string, ref managed.Reference) {
	const waits = "unless the cluster has one, this resource will wait for ever"
	if ref.Name == "" {
		r.Warn(at, "matches no %s in these files; %s", path.Base(kind), waits)
		return
	}
	hint := ""
	x.hints++
	if x.hints <= maxHints {
		nearest := suggest.Nearest(ref.Name, x.Names(kind, cmp.Or(ref.Namespace, r.Namespace)))
		if nearest != "" {
			hint = fmt.Sprintf("; did you mean %q?", nearest)
		}
	}
	r.Warn(at+".name", "there is no %s %q in these files; %s%s", path.Base(kind), ref.Name, waits, hint)
}
