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

// Plan lists changes, the destructive ones first.
type Plan []Change

var actions = []string{"delete", "replace", "update", "create"}

func (p Plan) sorted() Plan {
	return slices.SortedFunc(slices.Values(p), func(a, b Change) int {
		return cmp.Or(slices.Index(actions, a.Action)-slices.Index(actions, b.Action), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

// Summary counts the changes.
func (p Plan) Summary() string {
	var parts []string
	for _, action := range actions {
		if n := len(slices.DeleteFunc(slices.Clone(p), func(c Change) bool { return c.Action != action })); n > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", action, n))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no changes")
}

// Text is the plan for a terminal.
func (p Plan) Text() string {
	var text strings.Builder
	for _, c := range p {
		fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("%-8s %s %s %s", c.Action, c.Kind, c.Name, strings.Join(c.Fields, ", "))))
	}
	return text.String() + p.Summary() + "\n"
}

// Markdown is the plan for a pull request.
func (p Plan) Markdown(stack string) string {
	code := func(s string) string {
		return "<code>" + strings.ReplaceAll(html.EscapeString(s), "|", "&#124;") + "</code>"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "### Stack %s: %s\n", code(stack), p.Summary())
	if len(p) > 0 {
		text.WriteString("\n| Action | Kind | Name | Fields |\n| --- | --- | --- | --- |\n")
	}
	for _, c := range p {
		if c.Action == "delete" || c.Action == "replace" {
			c.Action = "**" + c.Action + "**"
		}
		fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", c.Action, c.Kind, code(c.Name), strings.Join(c.Fields, ", "))
	}
	return text.String()
}
