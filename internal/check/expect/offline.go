package expect

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/finding"
)

// Offline holds expectations against what documents render to.
type Offline struct {
	// Written has the documents before their check, and Trees what each has become.
	Written []input.Document
	Trees   []render.Tree
	// Variant checks and renders one more document.
	Variant func(input.Document) (render.Tree, error)
}

// Check returns the faults of each expectation. An object that is refused as expected loses its own.
func (o Offline) Check(all []Expectation) (unmet [][]finding.Finding, _ error) {
	byName := map[string][]int{}
	for i, d := range o.Written {
		byName[d.GetName()] = append(byName[d.GetName()], i)
	}
	var refused []render.Tree
	for _, e := range all {
		trees, err := o.treesOf(e, byName[e.Object.GetName()])
		if err != nil {
			return nil, err
		}
		var faults []finding.Finding
		if len(trees) == 0 {
			faults = append(faults, e.fault("object", "these files have no %s %q; correct the name, or write the whole object here",
				e.Object.GetKind(), e.Object.GetName()))
		}
		for _, tree := range trees {
			faults = append(faults, e.unmetBy(tree)...)
		}
		if e.Refused != "" && len(faults) == 0 {
			refused = append(refused, trees...)
		}
		unmet = append(unmet, faults)
	}
	for _, tree := range refused {
		tree.Findings, tree.Faults = nil, 0
	}
	return unmet, nil
}

// treesOf returns what an expectation is about. Of several objects with its name, those are the nearest to its file.
func (o Offline) treesOf(e Expectation, candidates []int) (trees []render.Tree, _ error) {
	named := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !e.Names(o.Written[i].Unstructured) })
	nearest := 0
	for _, i := range named {
		nearest = max(nearest, o.Written[i].Closeness(e.source))
	}
	var variants []input.Document
	for _, i := range named {
		switch {
		case o.Written[i].Closeness(e.source) < nearest:
		case e.IsVariant():
			variants = append(variants, e.Variant(o.Written[i].Object))
		default:
			trees = append(trees, o.Trees[i])
		}
	}
	if len(named) == 0 && e.IsVariant() && e.Object.GetAPIVersion() != "" {
		variants = append(variants, e.Variant(nil))
	}
	for _, d := range variants {
		tree, err := o.Variant(d)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

// Variant lays the expectation's object over one of the files, or over nil, as a merge patch does.
func (e Expectation) Variant(written map[string]any) input.Document {
	d := e.source.Below("object")
	d.Unstructured = e.Object.DeepCopy()
	if written != nil {
		d.Object = merge(runtime.DeepCopyJSON(written), d.Object)
	}
	return d
}

func merge(base, patch map[string]any) map[string]any {
	for name, value := range patch {
		old, hasFields := base[name].(map[string]any)
		switch fields, isMapping := value.(map[string]any); {
		case value == nil:
			delete(base, name)
		case isMapping && hasFields:
			merge(old, fields)
		default:
			base[name] = value
		}
	}
	return base
}

func (e Expectation) unmetBy(tree render.Tree) []finding.Finding {
	var faults []finding.Finding
	for _, f := range tree.Findings {
		if !f.Warning && e.Refused != "" && strings.Contains(f.Text(), e.Refused) {
			return nil
		}
		if !f.Warning {
			faults = append(faults, f)
		}
	}
	switch {
	case e.Refused != "" && len(faults) > 0:
		return []finding.Finding{e.fault("refused", "it is refused for another reason: %s", faults[0].Text())}
	case e.Refused != "":
		return []finding.Finding{e.fault("refused", "%s %s is not refused", tree.GetKind(), tree.GetName())}
	case len(faults) > 0:
		return []finding.Finding{e.fault("object", "it is refused: %s", faults[0].Text())}
	case !tree.IsRendered():
		return []finding.Finding{e.fault("object", "%s is not a composite, a catalog object or an AWS resource here; a "+
			"composite needs its XRD and Composition among the paths", tree.GetKind())}
	}
	seen := Seen{Parts: tree.Objects()}
	if len(tree.Composites) == 0 {
		// A managed resource has its status only in a cluster.
		e.status = nil
		return e.Unmet(seen)
	}
	seen.Status = tree.Composites[0].Status
	return e.Unmet(seen)
}
