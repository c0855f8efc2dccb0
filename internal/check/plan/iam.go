package plan

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

// access is how the actions of one effect, resource, principal and condition change.
type access struct {
	deny         bool
	gained, lost []string
}

// maxPolicy is twice the longest policy that AWS takes without its spaces. A longer text is compared as JSON.
const maxPolicy = 40_000

// texts is a value of a policy that may be one value or a list of them.
func texts(value any) (all []string) {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	for _, item := range items {
		all = append(all, fmt.Sprint(item))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// grants has a policy's actions under texts such as "Allow on <resource> for <principal> if <condition>".
func grants(document string) (map[string][]string, bool) {
	var policy struct{ Statement any }
	if document != "" && (json.Unmarshal([]byte(document), &policy) != nil || len(canonical(policy.Statement)) > maxPolicy) {
		return nil, false
	}
	all := map[string][]string{}
	for _, s := range blocksOf(policy.Statement) {
		// The items of a Not element count only together.
		element := func(name string, values func(any) []string) []string {
			if others := values(s["Not"+name]); others != nil {
				return []string{"all but " + strings.Join(others, " and ")}
			}
			return values(s[name])
		}
		scopes := []string{fmt.Sprint(s["Effect"])}
		scopes = extended(scopes, " on ", element("Resource", texts))
		scopes = extended(scopes, " for ", element("Principal", principals))
		for _, scope := range extended(scopes, " if ", condition(s["Condition"])) {
			all[scope] = append(all[scope], element("Action", texts)...)
		}
	}
	for scope, actions := range all {
		slices.Sort(actions)
		all[scope] = slices.Compact(actions)
	}
	return all, document == "" || len(all) > 0
}

// extended has each start with each ending, or just the starts if there is no ending.
func extended(starts []string, word string, endings []string) (all []string) {
	if endings == nil {
		return starts
	}
	for _, start := range starts {
		for _, ending := range endings {
			all = append(all, start+word+ending)
		}
	}
	return all
}

func principals(value any) (all []string) {
	byType, ok := value.(map[string]any)
	if !ok {
		return texts(value)
	}
	for _, sort := range sortedKeys(byType) {
		all = append(all, texts(byType[sort])...)
	}
	return all
}

func condition(value any) []string {
	var clauses []string
	operators, _ := value.(map[string]any)
	for _, operator := range sortedKeys(operators) {
		keys, _ := operators[operator].(map[string]any)
		for _, key := range sortedKeys(keys) {
			clauses = append(clauses, key+" "+operator+" "+strings.Join(texts(keys[key]), " or "))
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{strings.Join(clauses, " and ")}
}

// beyond lists the actions that others do not cover. IAM ignores their case.
func beyond(actions, others []string) []string {
	names, patterns := map[string]bool{}, []string{}
	for _, other := range others {
		if names[strings.ToLower(other)] = true; strings.ContainsAny(other, "*?") && !strings.Contains(other, " ") {
			patterns = append(patterns, strings.ToLower(other))
		}
	}
	return slices.DeleteFunc(slices.Clone(actions), func(action string) bool {
		action = strings.ToLower(action)
		return names[action] || slices.ContainsFunc(patterns, func(pattern string) bool {
			covered, _ := path.Match(pattern, action)
			return covered
		})
	})
}

// comparePolicies adds an edit for each resource on which actions are gained or lost. It is false if a text is no policy.
func (d *differ) comparePolicies(at place, before, after string) bool {
	old, wasPolicy := grants(before)
	now, isPolicy := grants(after)
	if !wasPolicy || !isPolicy {
		return false
	}
	for _, scope := range sortedKeys(old, now) {
		a := &access{strings.HasPrefix(scope, "Deny"), beyond(now[scope], old[scope]), beyond(old[scope], now[scope])}
		if here := at; len(a.gained)+len(a.lost) > 0 {
			here.path += "[" + scope + "]"
			d.edits = append(d.edits, edit{here, append([]string{}, old[scope]...), append([]string{}, now[scope]...), a})
		}
	}
	return true
}
