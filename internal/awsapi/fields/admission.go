package fields

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"k8s-lab.local/awslab/internal/awsapi"
)

// Policy is an admission policy for updates, which refuses the edits that the table says cannot be made.
type Policy struct {
	Groups      []string
	Conditions  []admissionv1.MatchCondition
	Variables   []admissionv1.Variable
	Validations []admissionv1.Validation
}

func literal(value any) string {
	data, _ := json.Marshal(value) //nolint:errchkjson // only strings, and lists and maps of them
	return string(data)
}

// Admission returns the policy. Users whose names start with provider may make any edit.
//
// An edit is refused only if it also differs from what the provider last saw in AWS, so a bad value
// can always be put right. A field's first value is never refused, since it may be the one that AWS chose.
func Admission(provider string) Policy {
	externalName := ".metadata.?annotations[?" + literal(awsapi.ExternalName) + "].orValue('')"
	p := Policy{Conditions: []admissionv1.MatchCondition{
		{Name: "by-a-user", Expression: "!request.userInfo.username.startsWith(" + literal(provider) + ")"},
		{Name: "edited", Expression: "object.spec.forProvider != oldObject.spec.forProvider"},
		{Name: "exists", Expression: "oldObject.?status.?atProvider.?id.orValue('') != '' && " +
			"!has(object.metadata.deletionTimestamp)"},
		{Name: "same-resource", Expression: "object" + externalName + " == oldObject" + externalName},
		{Name: "updates", Expression: "object.spec.?managementPolicies.orValue(['*']).exists(p, p in ['*', 'Update'])"},
	}}
	values, blocks, unset := map[string][]string{}, map[string][]string{}, []string{}
	for _, kind := range slices.Sorted(maps.Keys(table())) {
		service, name, _ := strings.Cut(kind, "/")
		p.Groups = append(p.Groups, service+"."+awsapi.ClusterGroup, service+"."+awsapi.NamespacedGroup)
		var kept []string
		for _, f := range table()[kind].All() {
			// A reference can give a removed field its value back.
			if f.Kept || f.Ref != nil {
				kept = append(kept, f.Path+".")
			}
			switch {
			// CEL cannot tell whether two JSON texts mean the same.
			case !f.Replaces || f.Is(Secret) || awsapi.DocumentOf(service, name, f.Path, "") != awsapi.NoDocument:
				continue
			case !f.IsBlock():
				values[kind] = append(values[kind], f.Path)
			case !strings.Contains(f.Path, "."):
				blocks[kind] = append(blocks[kind], f.Path)
			}
			if !slices.ContainsFunc(kept, func(above string) bool { return strings.HasPrefix(f.Path+".", above) }) {
				unset = append(unset, fmt.Sprintf("%q: dyn(%s)", kind+"."+f.Path, literal(f.Unset())))
			}
		}
	}
	p.Groups = slices.Compact(slices.Sorted(slices.Values(p.Groups)))
	p.Variables = []admissionv1.Variable{
		{Name: "kind", Expression: "request.kind.group.split('.')[0] + '/' + request.kind.kind"},
		{Name: "was", Expression: "dyn(oldObject.spec.forProvider)"},
		{Name: "now", Expression: "dyn(object.spec.forProvider)"},
		{Name: "seen", Expression: "dyn(oldObject.status.atProvider)"},
		// What a field comes to once it is removed. Fields that keep their value are not here.
		{Name: "unset", Expression: "{" + strings.Join(unset, ", ") + "}"},
		{Name: "values", Expression: edited(values) + ".filter(e, " + valueRefused + ")"},
		{Name: "blocks", Expression: edited(blocks) + ".filter(e, " + blockRefused + ")"},
	}
	p.Validations = []admissionv1.Validation{{
		Expression: "size(variables.values + variables.blocks) == 0",
		MessageExpression: literal(prefix) + " + string((variables.values + variables.blocks)[0].path) + " +
			literal(strings.TrimPrefix((&Field{}).Message(), prefix)),
	}}
	for _, rule := range rules {
		p.Validations = append(p.Validations, admissionv1.Validation{
			Expression: fmt.Sprintf("!(variables.kind == %q && %s != null && (%s) && (%s))",
				rule.Kind, rule.value("variables.was"),
				rule.Expression("variables.was", "variables.now"), rule.Expression("variables.seen", "variables.now")),
			Message: rule.Message(),
		})
	}
	return p
}

// depth is the most names in the path of a field that Replaces. CEL has no recursion, so
// a field's values are lists in lists, this deep.
const depth = 4

// edited is CEL for those of a kind's paths under which something has changed, each with its
// values in the old spec, the new spec and AWS.
func edited(paths map[string][]string) string {
	var collect func(holder string, i int) string
	collect = func(holder string, i int) string {
		items := strings.NewReplacer("X", holder, "I", fmt.Sprint(i)).Replace(
			"(size(p) <= I ? [X] : !(p[I] in X) ? [] : type(X[p[I]]) == list ? X[p[I]] : [X[p[I]]])")
		if i == depth-1 {
			return items
		}
		return fmt.Sprintf("%s.map(x%d, %s)", items, i, collect(fmt.Sprint("x", i), i+1))
	}
	return literal(paths) + "[?variables.kind].orValue([]).map(p, p.split('.'))" +
		".filter(p, variables.was[?p[0]].orValue(null) != variables.now[?p[0]].orValue(null))" +
		".map(p, {'path': dyn(p.join('.')), 'key': dyn(variables.kind + '.' + p.join('.')), 'was': dyn(" +
		collect("variables.was", 0) + "), 'now': dyn(" + collect("variables.now", 0) + "), 'seen': dyn(" +
		collect("variables.seen", 0) + ")})"
}

// some is CEL for whether a condition holds for any of a field's values, each called name.
func some(values, name, condition string) string {
	for i := depth - 1; i > 0; i-- {
		outer := fmt.Sprint(name[:1], i)
		name, condition = outer, fmt.Sprintf("%s.exists(%s, %s)", outer, name, condition)
	}
	return fmt.Sprintf("%s.exists(%s, %s)", values, name, condition)
}

// differ is CEL for whether one of two sets of values has one that the other lacks.
func differ(a, b string) string {
	return "(" + some(a, "v", "!"+some(b, "w", "v == w")) + " || " + some(b, "v", "!"+some(a, "w", "v == w")) + ")"
}

// referred is CEL for whether the new spec has a reference or selector for a field, which gives it a value again.
const referred = "variables.now.exists(k, k.matches('^' + string(e.path) + '?s?(Refs?|Selector)$'))"

var valueRefused = some("e.was", "v", "v != ''") + " && (" + some("e.now", "v", "true") +
	" ? " + differ("e.now", "e.was") + " && " + differ("e.now", "e.seen") +
	" : e.key in variables.unset && !" + referred + " && " + some("e.was", "v", "v != variables.unset[e.key]") +
	" && " + some("e.seen", "v", "v != variables.unset[e.key]") + ")"

const blockRefused = "size(e.was) > 0 && size(e.now) != size(e.was) && size(e.now) != size(e.seen) && " +
	"(size(e.now) > 0 || e.key in variables.unset)"
