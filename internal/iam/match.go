package iam

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Match says whether a text fits a pattern, in which * stands for any characters and ? for one. Case matters.
func Match(pattern, text string) bool { return match(withWildcards(pattern), text) }

// Inside this package, a backslash in a pattern makes the next character stand for itself.
var literal = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace

func withWildcards(text string) string { return strings.ReplaceAll(text, `\`, `\\`) }

// match goes back only to the last star, so more stars make no more work:
// at worst it reads the longest run between two of them once for each character of the text.
func match(pattern, text string) bool {
	var afterStar, retry string
	starred := false
	for text != "" {
		if strings.HasPrefix(pattern, "*") {
			pattern = pattern[1:]
			afterStar, retry, starred = pattern, text, true
			continue
		}
		inPattern, inText := matchOne(pattern, text)
		switch {
		case inPattern > 0:
			pattern, text = pattern[inPattern:], text[inText:]
		case starred:
			_, size := utf8.DecodeRuneInString(retry)
			retry = retry[size:]
			pattern, text = afterStar, retry
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// matchOne says how many bytes of each the first step of a match takes, or none if their starts differ.
func matchOne(pattern, text string) (inPattern, inText int) {
	switch {
	case pattern == "":
		return 0, 0
	case pattern[0] == '?':
		_, size := utf8.DecodeRuneInString(text)
		return 1, size
	case pattern[0] == '\\' && pattern[1] == text[0]:
		return 2, 1
	case pattern[0] != '\\' && pattern[0] == text[0]:
		return 1, 1
	}
	return 0, 0
}

const arnParts = 6

func splitARN(arn string) []string { return strings.SplitN(arn, ":", arnParts) }

// matchARN matches each of an ARN's parts alone, so a wildcard never spans two.
func matchARN(pattern, arn string) bool {
	return pattern == "*" || slices.EqualFunc(splitARN(pattern), splitARN(arn), match)
}

// matchResource is matchARN for a Resource element, where IAM fills in the parts that an ARN lacks with stars.
func matchResource(pattern, resource string) bool {
	if strings.HasPrefix(pattern, "arn:") {
		pattern += strings.Repeat(":*", arnParts-len(splitARN(pattern)))
	}
	return matchARN(pattern, resource)
}

// accountOf is empty if the ARN names no account, as that of a bucket or of an AWS-managed policy.
func accountOf(arn string) string {
	parts := splitARN(arn)
	if len(parts) < arnParts || strings.Trim(parts[4], "0123456789") != "" {
		return ""
	}
	return parts[4]
}
