package iam

import (
	"regexp"
	"strings"
)

// variableForm is ${key} or ${key, 'default'}.
var variableForm = regexp.MustCompile(`\$\{\s*([^{},]*?)\s*(?:,\s*'([^']*)'\s*)?\}`)

// variables fills in the variables of a policy's texts.
type variables struct {
	keys Context
	off  bool
}

// text is not ok if a variable has no value. Such a text matches nothing.
func (v variables) text(text string) (filled string, ok bool) {
	same := func(text string) string { return text }
	return v.fill(text, same, same)
}

// pattern is as text, for use with match. A wildcard in a variable's value stands for itself.
func (v variables) pattern(text string) (filled string, ok bool) {
	return v.fill(text, withWildcards, literal)
}

// resourcePattern is pattern for a Resource element, where only an ARN's last part may have a variable.
func (v variables) resourcePattern(text string) (filled string, ok bool) {
	start, _, hasVariable := strings.Cut(text, "${")
	if hasVariable && len(splitARN(start)) < arnParts {
		return "", false
	}
	return v.pattern(text)
}

func (v variables) fill(text string, quoteText, quoteValue func(string) string) (string, bool) {
	if v.off || !strings.Contains(text, "${") {
		return quoteText(text), true
	}
	var filled strings.Builder
	done := 0
	for _, at := range variableForm.FindAllStringSubmatchIndex(text, -1) {
		value, ok := v.value(text[at[2]:at[3]])
		if !ok {
			hasDefault := at[4] >= 0
			if !hasDefault {
				return "", false
			}
			value = text[at[4]:at[5]]
		}
		filled.WriteString(quoteText(text[done:at[0]]))
		filled.WriteString(quoteValue(value))
		done = at[1]
	}
	filled.WriteString(quoteText(text[done:]))
	return filled.String(), true
}

func (v variables) value(name string) (string, bool) {
	if name == "*" || name == "?" || name == "$" {
		return name, true
	}
	// A key with several values cannot be a variable.
	values := v.keys[strings.ToLower(name)]
	if len(values) != 1 {
		return "", false
	}
	return values[0], true
}
