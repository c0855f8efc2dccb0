package managed

import (
	"cmp"
	"slices"
	"strings"
)

// Holder is a type that embeds a Resource.
type Holder interface{ resource() Resource }

func (r Resource) resource() Resource { return r }

// Index finds the resources that references and selectors lead to. What it finds does not depend on their order.
type Index[T Holder] struct {
	// lists has the resources that fit each key, ordered by name.
	lists map[key][]T
}

// key stands for the resources of one kind and namespace. At most one of its last three fields narrows them.
type key struct {
	set, kind, namespace string
	name, label          string
	controller           any
}

// anySet has all resources, whichever kustomization built them.
const anySet = "*"

// NewIndex indexes some resources.
func NewIndex[T Holder](all []T) *Index[T] {
	x := &Index[T]{lists: map[key][]T{}}
	byName := slices.SortedStableFunc(slices.Values(all), func(a, b T) int {
		return strings.Compare(a.resource().GetName(), b.resource().GetName())
	})
	for _, holder := range byName {
		r := holder.resource()
		for _, set := range []string{r.Set, anySet} {
			whole := key{set: set, kind: r.Kind(), namespace: r.Namespace}
			for _, k := range narrow(whole, r.GetName(), r.GetLabels(), r.Controller) {
				x.lists[k] = append(x.lists[k], holder)
			}
		}
	}
	return x
}

// narrow returns a key, and one more for each thing that narrows it.
func narrow(whole key, name string, labels map[string]string, controller any) []key {
	keys := []key{whole}
	if name != "" {
		byName := whole
		byName.name = name
		keys = append(keys, byName)
	}
	for label, value := range labels {
		byLabel := whole
		byLabel.label = label + "=" + value
		keys = append(keys, byLabel)
	}
	if controller != nil {
		byController := whole
		byController.controller = controller
		keys = append(keys, byController)
	}
	return keys
}

// Find returns at most so many resources of a <service>/<Kind> that a reference leads to, ordered by name.
// It looks in other kustomizations only if the resource's own has none.
func (x *Index[T]) Find(from Resource, kind string, ref Reference, most int) []T {
	var controller any
	if ref.SameComposite {
		if from.Controller == nil {
			return nil
		}
		controller = from.Controller
	}
	for _, set := range []string{from.Set, anySet} {
		whole := key{set: set, kind: kind, namespace: cmp.Or(ref.Namespace, from.Namespace)}
		candidates := x.lists[whole]
		for _, k := range narrow(whole, ref.Name, ref.Labels, controller) {
			if len(x.lists[k]) < len(candidates) {
				candidates = x.lists[k]
			}
		}
		found := firstMatches(candidates, ref, controller, most)
		if found != nil {
			return found
		}
	}
	return nil
}

func firstMatches[T Holder](candidates []T, ref Reference, controller any, most int) (found []T) {
	for _, candidate := range candidates {
		r := candidate.resource()
		// The same object may be written twice, as for two environments.
		repeated := found != nil && found[len(found)-1].resource().GetName() == r.GetName()
		if !repeated && ref.Matches(r) && (controller == nil || controller == r.Controller) {
			found = append(found, candidate)
		}
		if len(found) == most {
			break
		}
	}
	return found
}

// Names lists the objects of a <service>/<Kind> in a namespace.
func (x *Index[T]) Names(kind, namespace string) (names []string) {
	for _, holder := range x.lists[key{set: anySet, kind: kind, namespace: namespace}] {
		names = append(names, holder.resource().GetName())
	}
	return names
}
