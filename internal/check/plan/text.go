package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/ui"
)

var marks = map[Action]string{
	Refused: "!", Delete: "-", Retain: "=", Gone: "?", Move: ">", Adopt: "<", Update: "~", Create: "+",
}

func valueText(value any) string {
	if text, _ := value.(string); standIn.MatchString(text) {
		return text
	}
	return canonical(value)
}

func (f Field) lines() []string {
	name := strings.TrimPrefix(f.Path, "spec.forProvider.")
	var line string
	switch {
	case f.access != nil:
		return f.access.lines(name)
	case f.Old == nil:
		line = fmt.Sprintf("+ %s = %s", name, valueText(f.New))
	case f.New == nil:
		line = fmt.Sprintf("- %s = %s", name, valueText(f.Old))
	default:
		line = fmt.Sprintf("~ %s = %s -> %s", name, valueText(f.Old), valueText(f.New))
	}
	if f.Replaces {
		line += "  # needs a new resource"
	}
	return []string{line}
}

func (a *access) lines(name string) []string {
	gains, loses := "gains", "loses"
	if a.deny {
		gains, loses = "now denies", "no longer denies"
	}
	lines := []string{"~ " + name}
	if len(a.gained) > 0 {
		lines = append(lines, "    + "+gains+" "+strings.Join(a.gained, ", "))
	}
	if len(a.lost) > 0 {
		lines = append(lines, "    - "+loses+" "+strings.Join(a.lost, ", "))
	}
	return lines
}

// lines has the heading, the notes and then the fields. A part goes below the heading of its object.
func (c *Change) lines() []string {
	label := c.resource.label()
	if c.isPart() {
		label = c.Kind + " " + c.resource.shownPart()
	}
	lines := []string{fmt.Sprintf("%s %s %s", marks[c.Action], c.Action, label)}
	if name := c.resource.awsName(); name != "" && (name != c.Name || c.isPart()) {
		lines[0] += ", " + redactValue(placeholders.Replace(name)) + " in AWS"
	}
	if c.Source != "" && !c.isPart() {
		lines[0] += " (" + c.Source + ")"
	}
	for _, note := range c.Notes {
		lines = append(lines, "    # "+note)
	}
	for _, f := range c.Fields {
		for _, line := range f.lines() {
			lines = append(lines, "    "+line)
		}
	}
	for i, line := range lines {
		lines[i] = ui.Line(line)
	}
	return lines
}

func (c *Change) isPart() bool { return c.resource.part != "" }

// group is the changes of one object: a managed resource, or the parts of a catalog object or composite.
type group []*Change

// groupsOf groups changes by their objects. The groups and their changes keep the order of the list.
func groupsOf(changes []*Change) (groups []group) {
	type owner struct{ label, file string }
	position := map[owner]int{}
	for _, c := range changes {
		key := owner{c.resource.owner.label, c.resource.owner.file}
		i, known := position[key]
		if !known || !c.isPart() {
			i, position[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// heading names the object whose parts change. It is "" for a managed resource that someone wrote.
func (e group) heading() string {
	if !e[0].isPart() {
		return ""
	}
	var sources []string
	for _, c := range e {
		if c.Source != "" && !slices.Contains(sources, c.Source) && len(sources) < 3 {
			sources = append(sources, c.Source)
		}
	}
	if len(sources) == 0 {
		return ui.Line(e[0].resource.owner.label)
	}
	return ui.Line(e[0].resource.owner.label + " (" + strings.Join(sources, ", ") + ")")
}

var tones = map[Action]ui.Tone{
	Refused: ui.Bad, Delete: ui.Bad, Retain: ui.Caution, Gone: ui.Bad, Move: ui.Good, Adopt: ui.Caution,
	Update: ui.Caution, Create: ui.Good,
}

// Print writes the plan for a person.
func (p *Plan) Print(screen ui.Screen) {
	for _, e := range groupsOf(p.byUrgency()) {
		indent := ""
		if heading := e.heading(); heading != "" {
			screen.Print(ui.Heading, heading)
			indent = "  "
		}
		said := map[string]bool{}
		for _, c := range e {
			lines := c.briefly(said).lines()
			screen.Print(tones[c.Action], indent+lines[0])
			for _, line := range lines[1:] {
				screen.Print(ui.Plain, indent+line)
			}
		}
		screen.Print(ui.Plain, "")
	}
	if err := Unknown(p.Unknown); err != nil {
		screen.Print(ui.Bad, err.Error())
		return
	}
	if len(p.Changes) == 0 {
		screen.Print(ui.Plain, "No changes in AWS.")
	}
	screen.Print(ui.Heading, "Plan: "+p.Summary()+".")
}

// briefly leaves out the notes that have been said of the object's other parts, unless data is lost. Of a new
// part of a catalog object it keeps only the access that it grants, since the catalog decides the rest.
func (c *Change) briefly(said map[string]bool) *Change {
	brief := *c
	brief.Notes = slices.DeleteFunc(slices.Clone(c.Notes), func(note string) bool { return said[note] && !c.losesData })
	for _, note := range c.Notes {
		said[note] = true
	}
	if c.Action == Create && c.resource.owner.ofCatalog() && !c.Destructive {
		brief.Fields = slices.DeleteFunc(slices.Clone(c.Fields), func(f Field) bool { return f.access == nil })
	}
	return &brief
}

// Text is what Print writes to a file.
func (p *Plan) Text() string {
	var text strings.Builder
	p.Print(ui.NewScreen(&text))
	return text.String()
}
