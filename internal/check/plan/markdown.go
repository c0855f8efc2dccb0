package plan

import (
	"fmt"
	"regexp"
	"strings"

	"k8s-lab.local/awslab/internal/ui"
)

// The sizes of the Markdown, in bytes.
const (
	// CommentSize is the most that GitHub takes in one comment.
	CommentSize = 65_536
	// MinSize leaves room for the heading and a few changes.
	MinSize = 4_000
)

// One long change must not crowd out the others.
const (
	maxLineLength = 400
	maxLines      = 25
	maxWarnings   = 10
)

var backticks = regexp.MustCompile("`+")

// fenced is a block of code that nothing in it can end, so users' text stays text.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return "\n" + fence + language + "\n" + text + fence + "\n"
}

// abridged has at most some lines, none of them long.
func abridged(lines []string, most int) string {
	var text strings.Builder
	for _, line := range lines[:min(len(lines), most)] {
		line = ui.Line(line)
		if len(line) > maxLineLength {
			line = strings.ToValidUTF8(line[:maxLineLength], "") + "…"
		}
		text.WriteString(line + "\n")
	}
	if len(lines) > most {
		fmt.Fprintf(&text, "    … and %d more lines\n", len(lines)-most)
	}
	return text.String()
}

func heading(stack, summary string) string {
	return fmt.Sprintf("### AWS plan for `%s`: %s\n", strings.ReplaceAll(ui.Line(stack), "`", "'"), summary)
}

// fitting is a block with as many of the lines as take no more than size bytes, or "".
func fitting(lines []string, most, size int) string {
	for ; most > 0 && len(lines) > 0; most-- {
		if block := fenced("text", abridged(lines, most)); len(block) <= size {
			return block
		}
	}
	return ""
}

// Failure is the Markdown for a change that has no plan, in at most size bytes.
func Failure(stack string, err error, size int) string {
	text := heading(stack, "there is none, because of these faults")
	return text + fitting(strings.Split(Redact(err.Error()), "\n"), 100, size-len(text))
}

// Markdown is the plan for a pull request, in at most size bytes. What does not fit is the least urgent.
func (p *Plan) Markdown(stack string, size int) string {
	if err := Unknown(p.Unknown); err != nil {
		return Failure(stack, err, size)
	}
	if len(p.Changes) == 0 {
		return heading(stack, "no changes") + fitting(p.Warnings, maxWarnings, size/2)
	}
	changes := p.byUrgency()
	text, end := heading(stack, p.Summary()), fitting(p.Warnings, maxWarnings, size/8)
	if changes[0].Action == Refused || changes[0].losesData {
		text += "\n> [!CAUTION]\n> " + p.caution() + "\n"
	}
	for nodes := maxNodes; nodes > 0; nodes /= 2 {
		if picture := fenced("mermaid", picture(changes, nodes)); len(picture) <= size/4 {
			end += picture
			break
		}
	}
	// This leaves room for the longest fence, and for the line about what is left out.
	room := size - len(text) - len(end) - 2*maxLineLength - 200
	body, shown := diffOf(changes, room)
	text += fenced("diff", body)
	if shown < len(changes) {
		text += fmt.Sprintf("\n%d more changes do not fit here. `awslab plan` prints them all.\n", len(changes)-shown)
	}
	return text + end
}

// diffOf takes as many of the first changes as fit in some room, and writes them by their objects.
func diffOf(changes []*Change, room int) (body string, shown int) {
	texts, headed := map[*Change]string{}, map[*object]bool{}
	for _, c := range changes {
		if c.isPart() && !headed[c.resource.owner] {
			headed[c.resource.owner] = true
			// A heading names up to three sources.
			room -= len(c.resource.owner.label) + 3*len(c.Source) + 30
		}
		text := abridged(c.lines(), maxLines)
		if len(text) > room {
			text = abridged(c.lines(), 2)
		}
		if len(text) > room {
			break
		}
		texts[c], room = text, room-len(text)
	}
	var all strings.Builder
	for _, e := range groupsOf(changes[:len(texts)]) {
		if heading := e.heading(); heading != "" {
			all.WriteString(abridged([]string{"@@ " + heading + " @@"}, 1))
		}
		for _, c := range e {
			all.WriteString(texts[c])
		}
	}
	return all.String(), len(texts)
}

func (p *Plan) caution() string {
	var sentences []string
	if n := p.Count(Refused); n > 0 {
		sentences = append(sentences, fmt.Sprintf("Changes that cannot be applied: %d.", n))
	}
	lost := 0
	for _, c := range p.Changes {
		if c.losesData && c.Action == Delete {
			lost++
		}
	}
	if lost > 0 {
		sentences = append(sentences, fmt.Sprintf("Resources that are deleted with their data: %d.", lost))
	}
	if n := p.DestructiveEdits(); n > 0 {
		sentences = append(sentences, fmt.Sprintf("Edits that delete data: %d.", n))
	}
	return strings.Join(sentences, " ")
}
