package testutil

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Policy evaluates an IAM policy: wildcards, explicit denial, and conditions that test equality.
type Policy struct {
	Statement []struct {
		Effect           string
		Action, Resource words
		Condition        map[string]map[string]words
	}
}

type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(w))
}

func (w words) match(value string) bool {
	return slices.ContainsFunc(w, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(value)
	})
}

// ParsePolicy reads a policy, or fails the test.
func ParsePolicy(t testing.TB, document string) (p Policy) {
	t.Helper()
	if err := json.Unmarshal([]byte(document), &p); err != nil || len(p.Statement) == 0 {
		t.Fatalf("%q is not a policy: %v", document, err)
	}
	return p
}

// Allows judges one request, whose context keys are in context.
func (p Policy) Allows(action, resource string, context map[string]string) bool {
	allowed := false
	for _, s := range p.Statement {
		applies := s.Action.match(action) && s.Resource.match(resource)
		for _, keys := range s.Condition {
			for key, values := range keys {
				applies = applies && slices.Contains(values, context[key])
			}
		}
		if applies && s.Effect == "Deny" {
			return false
		}
		allowed = allowed || applies
	}
	return allowed
}
