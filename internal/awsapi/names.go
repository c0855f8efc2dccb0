package awsapi

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// NameRule is what AWS accepts as the name of one kind.
type NameRule struct {
	// Field of spec.forProvider that holds the name. Empty means the external
	// name, which defaults to metadata.name.
	Field    string
	min, max int
	letters  alphabet
	extra    func(string) error
}

// alphabet is the characters of a name, as a pattern and in words.
type alphabet struct {
	pattern *regexp.Regexp
	text    string
}

// The alphabets that several services have.
var (
	anyLetters = alphabet{regexp.MustCompile(``), ""}
	dotted     = alphabet{regexp.MustCompile(`^[\w.-]+$`), "letters, digits, dots, hyphens and underscores"}
	dashed     = alphabet{regexp.MustCompile(`^[\w-]+$`), "letters, digits, hyphens and underscores"}
	slashed    = alphabet{regexp.MustCompile(`^[\w./-]+$`), "letters, digits, dots, hyphens, underscores and slashes"}
	maybeFIFO  = alphabet{regexp.MustCompile(`^[\w-]+(\.fifo)?$`), dashed.text + ", and .fifo at the end"}

	databaseLetters = alphabet{regexp.MustCompile(`^[a-z](-?[a-z0-9])*$`),
		"lower-case letters, digits and single hyphens, with a letter first and no hyphen last"}
)

// NameRuleOf returns the rule for a kind, if AWS has one.
func NameRuleOf(service, kind string) (NameRule, bool) {
	k, _ := FindKind(service, kind)
	return k.Naming, k.Naming.max > 0
}

// Check says why AWS would refuse name.
func (r NameRule) Check(name string) error {
	n := utf8.RuneCountInString(name)
	if n < r.min || n > r.max {
		return fmt.Errorf("has %d characters; AWS takes %d to %d", n, r.min, r.max)
	}
	if !r.letters.pattern.MatchString(name) {
		return fmt.Errorf("is refused by AWS; use only %s", r.letters.text)
	}
	if r.extra != nil {
		return r.extra(name)
	}
	return nil
}

var tagText = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

// CheckTag says why AWS would refuse a tag.
func CheckTag(key, value string) error {
	switch {
	case key == "" || utf8.RuneCountInString(key) > 128:
		return errors.New("needs a key of 1 to 128 characters")
	case utf8.RuneCountInString(value) > 256:
		return errors.New("is longer than the 256 characters that a tag may have")
	case strings.HasPrefix(strings.ToLower(key), "aws:"):
		return errors.New(`has a key that starts with "aws:", which AWS reserves; rename it`)
	case !tagText.MatchString(key) || !tagText.MatchString(value):
		return errors.New("is refused by AWS; a tag may have only letters, digits, spaces and _.:/=+-@")
	}
	return nil
}
