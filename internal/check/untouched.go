package check

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/finding"
)

// spareFiles takes out of both inputs the faults of the files that are the same in both, and returns them.
func spareFiles(before, after *input.Input) (spared []finding.Finding) {
	old, kept := map[string]bool{}, map[string]bool{}
	for _, fault := range before.Faults {
		old[before.Footprint(fault)] = true
	}
	after.Faults = slices.DeleteFunc(after.Faults, func(fault finding.Finding) bool {
		footprint := after.Footprint(fault)
		kept[footprint] = footprint != "" && old[footprint]
		if kept[footprint] {
			spared = append(spared, fault)
		}
		return kept[footprint]
	})
	before.Faults = slices.DeleteFunc(before.Faults, func(fault finding.Finding) bool { return kept[before.Footprint(fault)] })
	return spared
}

// spareObjects finds the objects that have their faults on both sides, with nothing changed that they depend on. It
// clears them of those, and returns the faults. One whose parts are not known is taken out of both sides.
func spareObjects(was, now []render.Tree, sameCatalog bool) (_, _ []render.Tree, spared []finding.Finding) {
	before, after := newFootprints(was), newFootprints(now)
	old := map[string][]render.Tree{}
	for _, tree := range was {
		if tree.Failed() {
			old[before.of(tree)] = append(old[before.of(tree)], tree)
		}
	}
	dropped := map[*schema.Object]bool{}
	for _, tree := range now {
		if !tree.Failed() || (tree.Opaque && !sameCatalog) {
			continue
		}
		footprint := after.of(tree)
		if len(old[footprint]) == 0 || !hasFaultsOf(old[footprint][0], tree) {
			continue
		}
		twin := old[footprint][0]
		old[footprint] = old[footprint][1:]
		spared = append(spared, tree.Findings...)
		for _, t := range []render.Tree{twin, tree} {
			t.Findings, t.Faults = nil, 0
			dropped[t.Object] = twin.Opaque || tree.Opaque
		}
	}
	isDropped := func(tree render.Tree) bool { return dropped[tree.Object] }
	return slices.DeleteFunc(was, isDropped), slices.DeleteFunc(now, isDropped), spared
}

// hasFaultsOf reports whether one tree has a fault in each field in which another has, and as many.
func hasFaultsOf(old, tree render.Tree) bool {
	count := map[string]int{}
	for _, f := range old.Findings {
		if !f.Warning {
			count[f.Path]++
		}
	}
	for _, f := range tree.Findings {
		if !f.Warning {
			count[f.Path]--
		}
		if count[f.Path] < 0 {
			return false
		}
	}
	return true
}

// footprints sums up each document of a side together with all that decides what it becomes.
type footprints struct {
	trees []render.Tree
	// platform has the sum for each kind of composite so far.
	platform map[apischema.GroupKind]string
}

func newFootprints(trees []render.Tree) footprints {
	return footprints{trees: trees, platform: map[apischema.GroupKind]string{}}
}

func (f footprints) of(tree render.Tree) string {
	kind := tree.GroupVersionKind().GroupKind()
	if _, known := f.platform[kind]; !known && tree.Class == schema.Composite {
		f.platform[kind] = f.platformOf(kind.Kind)
	}
	return f.platform[kind] + textOf(tree)
}

func textOf(tree render.Tree) string {
	text, _ := tree.MarshalJSON()
	return string(text)
}

// platformOf sums up the XRDs, Compositions, Functions and lookups of a kind. Since it cannot be rendered, whatever
// their text names counts as used, and so on for what that names.
func (f footprints) platformOf(kind string) string {
	var texts []string
	used := map[*schema.Object]bool{}
	for known := -1; known < len(texts); {
		known = len(texts)
		named, lookedUp := kind+strings.Join(texts, ""), map[apischema.GroupKind]bool{}
		for _, tree := range f.trees {
			other := tree.GroupVersionKind().GroupKind()
			if _, asked := lookedUp[other]; !asked {
				lookedUp[other] = render.LooksUp(named, other)
			}
			if !used[tree.Object] && (lookedUp[other] || isNamedIn(named, tree)) {
				used[tree.Object] = true
				texts = append(texts, textOf(tree))
			}
		}
	}
	slices.Sort(texts)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(texts, "\n"))))
}

func isNamedIn(text string, tree render.Tree) bool {
	names := func(path string) bool { return tree.Text(path) != "" && strings.Contains(text, tree.Text(path)) }
	switch {
	case tree.Is(input.XRDKind):
		return names("spec.names.kind") || names("spec.claimNames.kind")
	case tree.Is(input.CompositionKind):
		return names("spec.compositeTypeRef.kind")
	case tree.Is(input.FunctionKind):
		return names("metadata.name")
	}
	return false
}

// hiddenDeletions says of which composites a change may delete more than their renders show.
func hiddenDeletions(was, now []render.Tree) (reasons []string) {
	nameOf := func(tree render.Tree) string {
		return tree.GetKind() + " " + path.Join(tree.GetNamespace(), tree.GetName())
	}
	later := map[string][]render.Tree{}
	for _, tree := range now {
		later[nameOf(tree)] = append(later[nameOf(tree)], tree)
	}
	before, after := newFootprints(was), newFootprints(now)
	for _, old := range was {
		twins := later[nameOf(old)]
		isPartial := old.Partial || slices.ContainsFunc(twins, func(tree render.Tree) bool { return tree.Partial })
		isSame := func(tree render.Tree) bool { return after.of(tree) == before.of(old) }
		hasDefinition := func(tree render.Tree) bool { return tree.Definition != nil }
		switch {
		case isPartial && !slices.ContainsFunc(twins, isSame):
			reasons = append(reasons, nameOf(old)+" changes, and its Composition fails on placeholders for what only AWS "+
				"knows, so not all its parts are known; give their real status with --observed")
		case old.Definition != nil && len(twins) > 0 && !slices.ContainsFunc(twins, hasDefinition):
			reasons = append(reasons, "the XRD of "+nameOf(old)+" is no longer among the paths, and a cluster that drops "+
				"an XRD deletes all its composites; if it has only moved, name its new place too")
		}
	}
	return reasons
}
