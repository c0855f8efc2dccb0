package compose

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Adoptable is one item of what a team may take over.
type Adoptable struct {
	// Engine is the only one that may take the name, or "" for any. With MovedEntry, Name is no name in AWS.
	Engine string `json:"engine"`
	Name   string `json:"name"`
	// Prefix is true if Name is only how the names start.
	Prefix bool `json:"prefix"`
}

// MovedEntry is the Engine of an item that names entries, as NAMESPACE/WORKLOAD/ENTRY, for movedFrom.
const MovedEntry = "workload"

// awsName has the characters that the names of all engines need. None means anything in a policy or a template.
const awsName = `^[A-Za-z0-9/_][A-Za-z0-9/_.+=@-]*$`

var (
	awsNamePattern = regexp.MustCompile(awsName)
	entryPath      = regexp.MustCompile(`^[a-z0-9-]+/[a-z0-9.-]+/[a-z0-9-]+$`)
	entryPathStart = regexp.MustCompile(`^[a-z0-9-]+/([a-z0-9.-]+(/[a-z0-9-]*)?)?$`)
)

// catalogName matches how the catalog's own names end, in any stack. No * reaches those, as they may be any team's.
const catalogName = `(?i)-[0-9a-f]{16}($|[.-])`

// adoptable has, for each team with a list, a pattern for the ENGINE:NAME of all that is on it.
func (c Catalog) adoptable(withPrefixes bool) map[string]string {
	patterns := map[string]string{}
	for name, team := range c.Teams {
		var items []string
		for _, a := range team.Adoptable {
			if withPrefixes || !a.Prefix {
				items = append(items, c.pattern(a))
			}
		}
		if len(items) > 0 {
			patterns[name] = "^(" + strings.Join(items, "|") + ")$"
		}
	}
	return patterns
}

func (c Catalog) pattern(a Adoptable) string {
	engines := a.Engine
	if engines == "" {
		var names []string
		for _, e := range c.Engines {
			names = append(names, e.Name)
		}
		engines = "(" + strings.Join(names, "|") + ")"
	}
	pattern := engines + ":" + regexp.QuoteMeta(a.Name)
	if a.Prefix {
		pattern += ".*"
	}
	return pattern
}

// ParseAdoptable reads NAME, ENGINE:NAME or workload:NAMESPACE/WORKLOAD/ENTRY, each perhaps with a * at its end.
func ParseAdoptable(text string) (Adoptable, error) {
	var a Adoptable
	a.Name, a.Prefix = strings.CutSuffix(text, "*")
	if engine, name, found := strings.Cut(a.Name, ":"); found {
		a.Engine, a.Name = engine, name
	}
	namesEntries := entryPath.MatchString(a.Name) || a.Prefix && entryPathStart.MatchString(a.Name)
	switch {
	case a.Engine == "arn":
		return a, errors.New("is an ARN; write the resource's name, such as s3:acme-uploads")
	case a.Engine == MovedEntry && !namesEntries:
		return a, fmt.Errorf("%q names no entry; write workload:NAMESPACE/WORKLOAD/ENTRY, or workload:NAMESPACE/*", text)
	case !awsNamePattern.MatchString(a.Name):
		return a, fmt.Errorf("%q is not a name; write one such as acme-uploads or s3:acme-*, with * only at its end", text)
	}
	return a, nil
}
