package testutil

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Policy evaluates an IAM policy: wildcards, explicit denial, and the condition operators that awslab writes.
type Policy struct {
	Version   string
	Statement []struct {
		Sid, Effect                              string
		Principal                                any
		Action, NotAction, Resource, NotResource words
		Condition                                map[string]map[string]words
	}
}

type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(w))
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

func (w words) match(value string) bool {
	return slices.ContainsFunc(w, func(pattern string) bool {
		return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$").MatchString(value)
	})
}

// operators judge one key. set is false if the request lacks it.
var operators = map[string]func(w words, value string, set bool) bool{
	"StringEquals":         func(w words, value string, set bool) bool { return set && slices.Contains(w, value) },
	"StringEqualsIfExists": func(w words, value string, set bool) bool { return !set || slices.Contains(w, value) },
	"StringNotEquals":      func(w words, value string, set bool) bool { return !set || !slices.Contains(w, value) },
	"Bool":                 func(w words, value string, set bool) bool { return set && slices.Contains(w, value) },
	"Null":                 func(w words, _ string, set bool) bool { return slices.Contains(w, strconv.FormatBool(!set)) },
	"ArnEquals":            func(w words, value string, set bool) bool { return set && slices.Contains(w, value) },
	// A request here has one value for each key.
	"ForAnyValue:StringEquals": func(w words, value string, set bool) bool { return set && slices.Contains(w, value) },
	"ArnLike": func(w words, value string, set bool) bool {
		// Each of an ARN's six parts is matched alone, so a wildcard never spans two.
		return set && slices.ContainsFunc(w, func(pattern string) bool {
			return slices.EqualFunc(strings.SplitN(pattern, ":", 6), strings.SplitN(value, ":", 6),
				func(pattern, part string) bool { return words{pattern}.match(part) })
		})
	},
}

// ParsePolicy reads a policy. It fails the test if that has an element or operator that Allows does not know.
func ParsePolicy(t testing.TB, document string) (p Policy) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&p); err != nil || len(p.Statement) == 0 {
		t.Fatalf("%q is not a policy that the evaluator knows: %v", document, err)
	}
	for _, s := range p.Statement {
		for operator := range s.Condition {
			if operators[operator] == nil {
				t.Fatalf("the evaluator does not know the operator %s", operator)
			}
		}
	}
	return p
}

// For is the part of a resource's policy that applies to an AWS service.
func (p Policy) For(service string) Policy {
	own := Policy{Version: p.Version}
	for _, s := range p.Statement {
		if principal, _ := s.Principal.(map[string]any); s.Principal == "*" || principal["AWS"] == "*" || principal["Service"] == service {
			own.Statement = append(own.Statement, s)
		}
	}
	return own
}

// Allows judges one request, whose context keys are in context.
func (p Policy) Allows(action, resource string, context map[string]string) bool {
	allowed := false
	for _, s := range p.Statement {
		applies := (s.Resource.match(resource) || (s.NotResource != nil && !s.NotResource.match(resource))) &&
			(s.Action.match(action) || (s.NotAction != nil && !s.NotAction.match(action)))
		for operator, keys := range s.Condition {
			for key, values := range keys {
				value, set := context[key]
				applies = applies && operators[operator](values, value, set)
			}
		}
		if applies && s.Effect == "Deny" {
			return false
		}
		allowed = allowed || applies
	}
	return allowed
}
