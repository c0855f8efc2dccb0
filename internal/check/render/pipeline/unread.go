package pipeline

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/versions"
)

// patchersOnly are the functions that read a part only where a patch says so, apart from its readiness.
var patchersOnly = []string{versions.PatchAndTransformName, versions.AutoReadyName, versions.EnvironmentConfigsName}

// unreadParts has the names of the parts that nothing in a Composition reads, so that observing one changes nothing.
// It is empty where that cannot be told.
func unreadParts(in Input) map[string]bool {
	for _, f := range in.Functions {
		if !slices.Contains(patchersOnly, f.Name) || f.Address != "" {
			return nil
		}
	}
	unread := map[string]bool{}
	for _, field := range input.Fields("", in.Composition.Object) {
		if set, _ := field.Value.(map[string]any); field.Name() == "patchSets" && readsItsPart(set) {
			return nil
		}
		resource, _ := field.Value.(map[string]any)
		if name, named := resource["name"].(string); named && strings.Join(field.Keys, ".") == "spec.pipeline.input.resources" {
			// Another step may have an entry for the same part.
			soFar, seen := unread[name]
			unread[name] = (soFar || !seen) && !readsItsPart(resource)
		}
	}
	return unread
}

// readsItsPart looks at the entry of a resource, or at a set of patches.
func readsItsPart(resource map[string]any) bool {
	for _, field := range input.Fields("", resource) {
		kind, _ := field.Value.(string)
		if strings.Join(field.Keys, ".") == "patches.type" && strings.Contains(kind, "To") {
			return true
		}
	}
	return resource["connectionDetails"] != nil
}

// sameButFor reports whether two ordered lists have the same parts, apart from those with some names.
func sameButFor(names map[string]bool, a, b []*unstructured.Unstructured) bool {
	isNamed := func(part *unstructured.Unstructured) bool { return names[partOf(part)] }
	return slices.EqualFunc(slices.DeleteFunc(slices.Clone(a), isNamed), slices.DeleteFunc(slices.Clone(b), isNamed),
		func(x, y *unstructured.Unstructured) bool { return reflect.DeepEqual(x, y) })
}
