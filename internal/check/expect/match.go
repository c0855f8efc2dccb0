package expect

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/managed"
)

// matcher compares as Chainsaw does: a mapping may have more fields than expected, and a list has just the items.
type matcher struct {
	// lenient lets a placeholder, or a field that a reference will fill, pass for any value.
	lenient bool
}

// longestShown keeps free-form content, which may hold a secret, out of messages.
const longestShown = 120

type difference struct{ path, text string }

func (m matcher) differences(path string, want, have any) (all []difference) {
	if text, _ := have.(string); m.lenient && strings.Contains(text, managed.Unknown) {
		return nil
	}
	switch wanted := want.(type) {
	case map[string]any:
		fields, isMapping := have.(map[string]any)
		if !isMapping && have != nil {
			break
		}
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			if _, referred := managed.ReferenceFor(fields, name); !m.lenient || !referred || fields[name] != nil {
				all = append(all, m.differences(strings.TrimPrefix(path+"."+name, "."), wanted[name], fields[name])...)
			}
		}
		return all
	case []any:
		items, _ := have.([]any)
		if len(items) != len(wanted) {
			return []difference{{path, fmt.Sprintf("has %d items, and not %d", len(items), len(wanted))}}
		}
		for i := range wanted {
			all = append(all, m.differences(fmt.Sprintf("%s[%d]", path, i), wanted[i], items[i])...)
		}
		return all
	}
	switch {
	case show(want) == show(have):
		return nil
	case have != nil && (plan.Sensitive(strings.Split(path, ".")) || len(show(have)) > longestShown):
		return []difference{{path, "has another value"}}
	case have == nil:
		return []difference{{path, "is missing, and not " + plan.Redact(show(want))}}
	}
	return []difference{{path, plan.Redact(fmt.Sprintf("is %s, and not %.200s", show(have), show(want)))}}
}

// show writes 1 and 1.0 the same.
func show(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(text)
}

// whyNone says how the nearest part differs from an expected one, or is "" if one matches.
func (m matcher) whyNone(want map[string]any, parts []*unstructured.Unstructured) string {
	if m.lenient {
		// Only a cluster gives a part its status.
		want = maps.Clone(want)
		delete(want, "status")
	}
	var nearest *unstructured.Unstructured
	var least []difference
	var kinds []string
	for _, part := range parts {
		kinds = append(kinds, part.GetKind())
		if want["kind"] != nil && want["kind"] != part.GetKind() {
			continue
		}
		found := m.differences("", want, part.Object)
		if nearest == nil || len(found) < len(least) {
			nearest, least = part, found
		}
	}
	slices.Sort(kinds)
	switch {
	case len(parts) == 0:
		return "the object has no parts"
	case nearest == nil:
		return fmt.Sprintf("no part is a %v; the kinds are %s", want["kind"], strings.Join(slices.Compact(kinds), ", "))
	case len(least) == 0:
		return ""
	case nearest.GetKind() == "Secret":
		return fmt.Sprintf("no part matches; the nearest is %s, whose %s differs", describe(nearest), least[0].path)
	}
	return fmt.Sprintf("no part matches; the nearest is %s, whose %s %s", describe(nearest), least[0].path, least[0].text)
}

// rulesOut reports whether an item of absent matches a part. Its kind may be in any case, or else NatGateway would
// pass as absent beside a NATGateway.
func rulesOut(unwanted map[string]any, part *unstructured.Unstructured) bool {
	if kind, _ := unwanted["kind"].(string); strings.EqualFold(kind, part.GetKind()) {
		unwanted = maps.Clone(unwanted)
		delete(unwanted, "kind")
	}
	return len(matcher{}.differences("", unwanted, part.Object)) == 0
}

func describe(part *unstructured.Unstructured) string {
	name := part.GetAnnotations()[compose.PartAnnotation]
	if name == "" {
		name = part.GetName()
	}
	return fmt.Sprintf("%s %q", part.GetKind(), name)
}
