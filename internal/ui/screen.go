package ui

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Tone is what a line means to the reader. Its value is the code of its colour.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Good    Tone = "32"
	Bad     Tone = "31"
	Caution Tone = "33"
	Heading Tone = "1"
)

// narrowest is the least width that lines are folded to.
const narrowest = 40

// Screen writes lines for a person. In a terminal they get colour, unless NO_COLOR is set, and fit its width.
// Elsewhere they are folded only if COLUMNS is set.
type Screen struct {
	out    io.Writer
	width  int
	colour bool
}

// NewScreen looks at what out is.
func NewScreen(out io.Writer) Screen {
	s := Screen{out: Raw(out)}
	s.width, _ = strconv.Atoi(os.Getenv("COLUMNS"))
	if terminal := terminalOf(s.out); terminal >= 0 {
		s.colour = os.Getenv("NO_COLOR") == ""
		if width, _, err := term.GetSize(terminal); err == nil && width > 0 {
			s.width = width
		}
	}
	return s
}

// terminalOf returns the descriptor of a terminal, or -1 for a file or pipe.
func terminalOf(out io.Writer) int {
	if f, ok := out.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		return int(f.Fd())
	}
	return -1
}

// Print writes text, which it passes through Text, and a line break.
func (s Screen) Print(tone Tone, text string) {
	var page strings.Builder
	for line := range strings.SplitSeq(Text(text), "\n") {
		// Folding may move a CI job's command to the start of a line.
		line = Text(s.fold(line))
		if s.colour && tone != Plain {
			line = "\x1b[" + string(tone) + "m" + line + "\x1b[0m"
		}
		page.WriteString(line + "\n")
	}
	fmt.Fprint(s.out, page.String())
}

// PrintMarked is Print for lines that start with a mark, which gives each its tone.
func (s Screen) PrintMarked(text string) {
	tones := map[string]Tone{"✔": Good, "✗": Bad, "!": Caution}
	for line := range strings.SplitSeq(text, "\n") {
		mark, _, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
		s.Print(tones[mark], line)
	}
}

// fold breaks a line at its spaces, and indents the rest. A longer word, such as a path, stays whole.
func (s Screen) fold(line string) string {
	width := max(s.width, narrowest)
	if s.width <= 0 || ansi.StringWidth(line) <= width {
		return line
	}
	rest := strings.TrimLeft(line, " ")
	folded := line[:len(line)-len(rest)]
	indent := strings.Repeat(" ", min(len(folded), width/4)+4)
	column := len(folded)
	for i, word := range strings.Split(rest, " ") {
		size := ansi.StringWidth(word)
		switch {
		case i == 0:
		case column+1+size > width && word != "":
			folded, column = strings.TrimRight(folded, " ")+"\n"+indent, len(indent)
		default:
			folded, column = folded+" ", column+1
		}
		folded, column = folded+word, column+size
	}
	return folded
}
