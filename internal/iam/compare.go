package iam

import (
	"maps"
	"slices"
	"strings"
)

// Difference is how the actions of one effect, resource, principal and condition change.
type Difference struct {
	// Scope is a text such as "Allow on <resource> for <principal> if <condition>".
	Scope string
	Deny  bool
	// Before and After have all the actions. Gained and Lost have those that the other side does not cover.
	Before, After, Gained, Lost []string
}

type scope struct {
	text string
	deny bool
}

// Compare lists where actions are gained or lost. The order and grouping of statements make no difference.
func Compare(before, after Policy) (all []Difference) {
	old, now := before.actions(), after.actions()
	scopes := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.SortFunc(scopes, func(a, b scope) int { return strings.Compare(a.text, b.text) })
	for _, s := range slices.Compact(scopes) {
		d := Difference{Scope: s.text, Deny: s.deny, Before: Unique(old[s]), After: Unique(now[s])}
		d.Gained, d.Lost = beyond(d.After, d.Before), beyond(d.Before, d.After)
		if len(d.Gained)+len(d.Lost) > 0 {
			all = append(all, d)
		}
	}
	return all
}

// actions has the policy's actions by their scope.
func (p Policy) actions() map[scope][]string {
	all := map[scope][]string{}
	for _, s := range p.Statement {
		texts := []string{s.Effect}
		texts = extended(texts, " on ", element(s.Resource, s.NotResource))
		texts = extended(texts, " for ", element(s.Principal.all(), s.NotPrincipal.all()))
		texts = extended(texts, " if ", s.conditionText())
		actions := element(s.Action, s.NotAction)
		for _, text := range texts {
			at := scope{text, s.Effect == "Deny"}
			all[at] = append(all[at], actions...)
		}
	}
	return all
}

// element lists the items of an element. Those of its Not form count only together, so they become one.
func element(items, excepted []string) []string {
	if len(excepted) > 0 {
		return []string{"all but " + strings.Join(Unique(excepted), " and ")}
	}
	return Unique(items)
}

// extended has each start with each ending, or just the starts if there is no ending.
func extended(starts []string, word string, endings []string) (all []string) {
	if len(endings) == 0 {
		return starts
	}
	for _, start := range starts {
		for _, ending := range endings {
			all = append(all, start+word+ending)
		}
	}
	return all
}

func (p Principals) all() []string { return slices.Concat(slices.Collect(maps.Values(p))...) }

// conditionText has one text, or none if the statement has no condition.
func (s Statement) conditionText() []string {
	var clauses []string
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		keys := s.Condition[operator]
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			clauses = append(clauses, key+" "+operator+" "+strings.Join(Unique(keys[key]), " or "))
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{strings.Join(clauses, " and ")}
}

// Unique returns a sorted copy of a list, with each text once. It is never nil.
func Unique(texts []string) []string {
	sorted := append([]string{}, texts...)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// beyond lists the actions that others do not cover. IAM ignores their case.
func beyond(actions, others []string) []string {
	names := map[string]bool{}
	var patterns []string
	for _, other := range others {
		other = strings.ToLower(other)
		names[other] = true
		// The text of a NotAction has spaces, and is no pattern.
		if strings.ContainsAny(other, "*?") && !strings.Contains(other, " ") {
			patterns = append(patterns, other)
		}
	}
	return slices.DeleteFunc(slices.Clone(actions), func(action string) bool {
		action = strings.ToLower(action)
		return names[action] || slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, action) })
	})
}
