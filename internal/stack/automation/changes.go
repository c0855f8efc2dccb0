package automation

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
)

// Change is what happens to one Kubernetes object.
type Change struct {
	Action, Kind, Name string
	// Fields are the top-level fields that differ.
	Fields []string
}

// Changes are those of an update or a preview, the destructive ones first.
type Changes []Change

var actions = []string{"delete", "replace", "update", "create"}

func (all Changes) sorted() Changes {
	return slices.SortedFunc(slices.Values(all), func(a, b Change) int {
		return cmp.Or(slices.Index(actions, a.Action)-slices.Index(actions, b.Action),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

// Summary counts the changes.
func (all Changes) Summary() string {
	count := map[string]int{}
	for _, c := range all {
		count[c.Action]++
	}
	var counts []string
	for _, action := range actions {
		if count[action] > 0 {
			counts = append(counts, fmt.Sprintf("%s %d", action, count[action]))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no changes")
}

// Text lists the changes for a terminal.
func (all Changes) Text() string {
	var text strings.Builder
	for _, c := range all {
		line := fmt.Sprintf("%-8s %s %s %s", c.Action, c.Kind, c.Name, strings.Join(c.Fields, ", "))
		fmt.Fprintln(&text, strings.TrimSpace(line))
	}
	return text.String() + all.Summary() + "\n"
}

// Markdown lists the changes for a pull request.
func (all Changes) Markdown(stack string) string {
	code := func(s string) string {
		return "<code>" + strings.ReplaceAll(html.EscapeString(s), "|", "&#124;") + "</code>"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "### Stack %s: %s\n", code(stack), all.Summary())
	if len(all) > 0 {
		text.WriteString("\n| Action | Kind | Name | Fields |\n| --- | --- | --- | --- |\n")
	}
	for _, c := range all {
		if c.Action == "delete" || c.Action == "replace" {
			c.Action = "**" + c.Action + "**"
		}
		fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", c.Action, c.Kind, code(c.Name), strings.Join(c.Fields, ", "))
	}
	return text.String()
}
