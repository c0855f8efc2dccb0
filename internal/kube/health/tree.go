package health

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/ui"
)

// many is the number of resources from which those with nothing to say are only counted.
const many = 25

var marks = map[State]string{Healthy: "✔", Progressing: "►", Failed: "✗", Blocked: "·"}

// In keeps the resources of one namespace, and the platform that they depend on.
func (r Report) In(namespace string) Report {
	r.Applications = []Item{}
	r.Resources = slices.DeleteFunc(slices.Clone(r.Resources), func(item Item) bool {
		return !strings.HasSuffix(item.Name, " -n "+namespace)
	})
	r.Healthy = !slices.ContainsFunc(slices.Concat(r.Platform, r.Resources), func(item Item) bool { return item.State != Healthy })
	return r
}

// Tree is the report for people. With all, nothing is left out.
func (r Report) Tree(all bool) string {
	var text strings.Builder
	text.WriteString("Platform\n")
	tree(&text, r.Platform, "  ", true, all)
	if len(r.Applications) > 0 {
		text.WriteString("Applications\n")
		tree(&text, r.Applications, "  ", true, all)
	}
	fmt.Fprintf(&text, "Resources (%d)\n", len(r.Resources))
	tree(&text, r.Resources, "  ", all || len(r.Resources) < many, all)
	return text.String()
}

func tree(text *strings.Builder, items []Item, indent string, each, all bool) {
	var healthy, blocked int
	for _, item := range items {
		switch {
		case !each && item.State == Healthy && !item.hasURL():
			healthy++
			continue
		case !each && item.State == Blocked && len(item.Children) == 0:
			blocked++
			continue
		}
		line := fmt.Sprintf("%s%s %s  %s", indent, marks[item.State], item.Name, item.Detail)
		if item.State != Failed {
			line = strings.TrimRight(line, " ") + "  " + item.Cause
		}
		fmt.Fprintln(text, ui.Line(strings.TrimRight(line, " ")))
		if item.State == Failed {
			fmt.Fprintf(text, "%s    [%s] %s\n", indent, item.Code, ui.Line(item.Cause))
			fmt.Fprintf(text, "%s    next: %s\n", indent, ui.Line(item.Next))
		}
		if all || item.State != Healthy || item.hasURL() {
			tree(text, item.Children, indent+"  ", all, all)
		}
	}
	if blocked > 0 {
		fmt.Fprintf(text, "%s· %d wait for a fault above\n", indent, blocked)
	}
	if healthy > 0 {
		fmt.Fprintf(text, "%s✔ %d are healthy\n", indent, healthy)
	}
}

func (i Item) hasURL() bool { return i.URL != "" || slices.ContainsFunc(i.Children, Item.hasURL) }

// Changes has a line for each item whose state or cause differs from that in an earlier report.
func (r Report) Changes(earlier Report) string {
	var text strings.Builder
	before := map[string]Item{}
	earlier.each(func(item Item) { before[item.Name] = item })
	r.each(func(item Item) {
		was := before[item.Name]
		delete(before, item.Name)
		if was.State != item.State || was.Cause != item.Cause {
			item.Children = nil
			tree(&text, []Item{item}, "", true, false)
		}
	})
	for _, name := range slices.Sorted(maps.Keys(before)) {
		fmt.Fprintf(&text, "- %s  is gone\n", ui.Line(name))
	}
	return text.String()
}

func (r Report) each(visit func(Item)) {
	for _, item := range slices.Concat(r.Platform, r.Applications, r.Resources) {
		visit(item)
		Report{Resources: item.Children}.each(visit)
	}
}

// Faults lists the root causes.
func (r Report) Faults() (faults []Item) {
	r.each(func(item Item) {
		if item.State == Failed {
			faults = append(faults, item)
		}
	})
	return faults
}
