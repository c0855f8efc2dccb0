package testutil

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s-lab.local/awslab/internal/iam"
)

// Policy evaluates an IAM policy: wildcards, explicit denial, and the condition operators that awslab writes.
type Policy struct{ iam.Policy }

type words []string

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
	policy, err := iam.Parse(document)
	if err != nil || len(policy.Statement) == 0 {
		t.Fatalf("%q is not a policy: %v", document, err)
	}
	p.Policy = policy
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
	var own Policy
	for _, s := range p.Statement {
		if slices.Contains(s.Principal["AWS"], "*") || slices.Contains(s.Principal["Service"], service) {
			own.Statement = append(own.Statement, s)
		}
	}
	return own
}

// Allows judges one request, whose context keys are in context.
func (p Policy) Allows(action, resource string, context map[string]string) bool {
	allowed := false
	for _, s := range p.Statement {
		applies := (words(s.Resource).match(resource) || (s.NotResource != nil && !words(s.NotResource).match(resource))) &&
			(words(s.Action).match(action) || (s.NotAction != nil && !words(s.NotAction).match(action)))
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
