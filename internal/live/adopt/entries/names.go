package entries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	// notALabel matches the keyword and the type in an address, and the first instance of a count.
	notALabel = regexp.MustCompile(`(^|\.)(module|aws_\w+)\.|\[0\]`)
)

// fillers are labels that Terraform's users give a resource which needs no name.
var fillers = []string{"this", "main", "default"}

// maxName leaves room for what tells two entries apart.
const maxName = 40

func words(text string) []string {
	text = strings.ToLower(wordStart.ReplaceAllString(text, "$1-$2"))
	return strings.Fields(notInName.ReplaceAllString(text, " "))
}

// freeName is an entry's name that is not taken. It comes from the labels and keys in a Terraform address, which have
// no environment or random ending in them, or else from the name in AWS. kind is a word such as "queue".
func freeName(address, awsName, kind string, taken func(string) bool) string {
	parts := words(notALabel.ReplaceAllString(address, " "))
	parts = slices.DeleteFunc(parts, func(word string) bool { return slices.Contains(fillers, word) })
	if len(parts) == 0 {
		parts = words(strings.TrimSuffix(awsName, ".fifo"))
	}
	if len(parts) == 0 || parts[0][0] <= '9' {
		parts = append([]string{kind}, parts...)
	}
	stem := strings.Join(slices.Compact(parts), "-")
	stem = strings.TrimSuffix(stem[:min(len(stem), maxName)], "-")
	if !taken(stem) {
		return stem
	}
	if !strings.HasSuffix(stem, kind) {
		stem += "-" + kind
	}
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}
