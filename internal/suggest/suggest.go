// Package suggest finds the valid word that a user most likely meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the choice closest to word, or "" when none is close.
func Nearest(word string, choices []string) string {
	if len(word) > 256 {
		return ""
	}
	folded := fold(word)
	best, bestDistance := "", max(2, len(folded)/3)+1
	for _, choice := range slices.Sorted(slices.Values(choices)) {
		distance := levenshtein.Distance(folded, fold(choice), nil)
		if distance < bestDistance && distance < len(folded) {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// longList is the most choices that a hint lists.
const longList = 40

// Hint names the nearest choice, or lists the choices when none is close.
func Hint(word string, choices []string) string {
	nearest := Nearest(word, choices)
	if nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(choices) == 0 {
		return "remove it"
	}
	if len(choices) > longList {
		return "check its spelling"
	}
	return "use one of " + strings.Join(slices.Sorted(slices.Values(choices)), ", ")
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(s string) string { return separators.Replace(strings.ToLower(s)) }
