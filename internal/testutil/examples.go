package testutil

import (
	"regexp"
	"strings"
)

var (
	hclBody  = regexp.MustCompile(`(?s)\$\{jsonencode\((.*?\})\)\}`)
	hclKey   = regexp.MustCompile(`(?m)^(\s*)"?([\w/-]+)"?\s+= `)
	hclBreak = regexp.MustCompile(`(["}])(\n\s*")`)
	// An object's name, a queue's, a Secret's, and selector labels.
	identity = regexp.MustCompile(`(?m)^((?:  |    )name: "?|\s+testing\.upbound\.io/example-name: )([\w$.{}-]+)`)
)

// Prepare does to one of the provider's examples what their README asks of a
// harness. Its names and labels end in suffix.
func Prepare(text, suffix string) string {
	text = hclBody.ReplaceAllStringFunc(text, func(call string) string {
		return hclBreak.ReplaceAllString(hclKey.ReplaceAllString(hclBody.FindStringSubmatch(call)[1], `$1"$2": `), "$1,$2")
	})
	text = identity.ReplaceAllString(text, "$1$2-"+suffix)
	return strings.NewReplacer("${Rand.RFC1123Subdomain}", "random", "<bucket name>", "random-"+suffix).Replace(text)
}

var (
	referenced   = regexp.MustCompile(`(?m)(Ref:\n(?:\s+key: .*\n)?\s+name: )([\w-]+)`)
	externalName = regexp.MustCompile(`external-name: \$\{Rand.RFC1123Subdomain\}`)
	// A queue or a topic that its own policy names.
	destination = regexp.MustCompile(`"arn:aws:(sns|sqs):[^"]+`)
)

// PrepareWithReferences is Prepare for an example whose objects refer to each other by name.
func PrepareWithReferences(text, suffix string) string {
	text = externalName.ReplaceAllString(text, "external-name: random-"+suffix)
	text = destination.ReplaceAllString(text, "$0-"+suffix)
	return Prepare(referenced.ReplaceAllString(text, "$1$2-"+suffix), suffix)
}
