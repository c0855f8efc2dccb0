package plan

import (
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/ui"
)

var marks = map[Action]string{Refused: "!", Delete: "-", Retain: "=", Update: "~", Create: "+"}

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

// lines has the heading, the notes and then the fields.
func (c *Change) lines() []string {
	lines := []string{fmt.Sprintf("%s %s %s", marks[c.Action], c.Action, c.resource.label())}
	if name := c.resource.awsName(); name != "" && name != c.Name {
		lines[0] += ", " + redactValue(placeholders.Replace(name)) + " in AWS"
	}
	if c.Source != "" {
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

// Text is the plan for a terminal.
func (p *Plan) Text() string {
	var text strings.Builder
	for _, c := range p.byUrgency() {
		text.WriteString(strings.Join(c.lines(), "\n") + "\n\n")
	}
	if err := Unknown(p.Unknown); err != nil {
		return text.String() + ui.Text(err.Error()) + "\n"
	}
	if len(p.Changes) == 0 {
		text.WriteString("No changes in AWS.\n")
	}
	return text.String() + "Plan: " + p.Summary() + ".\n"
}
