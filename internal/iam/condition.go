package iam

import (
	"slices"
	"strings"
)

// operator is a condition's operator, such as ForAnyValue:StringNotLikeIfExists, taken apart.
type operator struct {
	forAll, forAny, ifExists, negated bool
	// base is what is left, such as StringLike.
	base string
}

func readOperator(name string) (o operator) {
	name, o.forAll = strings.CutPrefix(name, "ForAllValues:")
	name, o.forAny = strings.CutPrefix(name, "ForAnyValue:")
	name, o.ifExists = strings.CutSuffix(name, "IfExists")
	o.negated = strings.Contains(name, "Not")
	o.base = strings.Replace(name, "Not", "", 1)
	return o
}

func (q question) meetsCondition(s Statement, v variables) bool {
	for name, keys := range s.Condition {
		o := readOperator(name)
		if o.base != "Null" && comparisons[o.base] == nil {
			// AWS would have refused the policy. Here it must not let more in than its author meant.
			if s.Effect == "Deny" {
				continue
			}
			return false
		}
		for key, wanted := range keys {
			given := q.keys[strings.ToLower(key)]
			holds := o.holds(wanted, given, v)
			if q.resource == "" && len(given) == 0 {
				holds = s.Effect == "Allow"
			}
			if !holds {
				return false
			}
		}
	}
	return true
}

// holds judges the values that a request gives one key by those that the policy wants.
func (o operator) holds(wanted, given []string, v variables) bool {
	switch {
	case o.base == "Null":
		absent := "false"
		if len(given) == 0 {
			absent = "true"
		}
		return slices.ContainsFunc(wanted, func(want string) bool { return strings.EqualFold(want, absent) })
	case len(given) == 0 && o.ifExists:
		return true
	}
	compare := comparisons[o.base]
	passed := 0
	for _, value := range given {
		matches := slices.ContainsFunc(wanted, func(want string) bool { return compare(want, value, v) })
		if matches != o.negated {
			passed++
		}
	}
	// Without a set operator, a negated one wants no value to match, and so holds for a key that is absent.
	if o.forAll || (o.negated && !o.forAny) {
		return passed == len(given)
	}
	return passed > 0
}
