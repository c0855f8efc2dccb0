package ui

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Text makes text safe for a terminal and for the log of a CI job. It keeps tabs and line ends, and escapes:
//
//   - control characters, invisible ones such as bidi overrides, and bytes that are not UTF-8;
//   - "::" at the start of a line, and "##[" anywhere, which GitHub Actions takes as commands;
//   - "<{%", which Pulumi takes as the start of a colour.
//
// The escapes are those of JSON, such as \u001b, so JSON keeps its exact values. Safe text comes back unchanged.
func Text(text string) string {
	return new(escaper).escape(text)
}

// Line is Text for a name or a value that must stay on one line, so that it cannot pass for a line of ours.
func Line(text string) string {
	return Text(strings.NewReplacer("\r", `\r`, "\n", `\n`).Replace(text))
}

// Error passes an error's message through Text, for an error that another program prints. Nil stays nil.
func Error(err error) error {
	if err == nil {
		return nil
	}
	return escapedError{err}
}

type escapedError struct{ cause error }

func (e escapedError) Error() string { return Text(e.cause.Error()) }
func (e escapedError) Unwrap() error { return e.cause }

// NewWriter returns a writer that passes everything through Text. It holds nothing back, so a character
// that is split between two writes shows as its bytes. It is safe for concurrent use.
func NewWriter(out io.Writer) io.Writer {
	return &writer{out: out}
}

// Raw returns what a writer of NewWriter writes to, for output that is not text for people,
// such as that of a child program. It returns any other writer as it is.
func Raw(out io.Writer) io.Writer {
	if w, ok := out.(*writer); ok {
		return w.out
	}
	return out
}

type writer struct {
	mu  sync.Mutex
	out io.Writer
	escaper
}

func (w *writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, err := io.WriteString(w.out, w.escape(string(data))); err != nil {
		return 0, err
	}
	return len(data), nil
}

// escaper remembers enough of the current line to find a command that arrives in pieces.
type escaper struct {
	// These are the line's newest characters, from the first that is not a space. Until then they are 0.
	last, beforeLast rune
}

func (e *escaper) escape(text string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		shown := text[:size]
		if r == utf8.RuneError && size == 1 {
			shown = fmt.Sprintf(`\x%02x`, text[0])
		} else if unprintable(r) || e.opensCommand(r) {
			shown = jsonEscape(r)
		}
		for _, r := range shown {
			e.note(r)
		}
		safe.WriteString(shown)
		text = text[size:]
	}
	return safe.String()
}

func (e *escaper) opensCommand(r rune) bool {
	switch [3]rune{e.beforeLast, e.last, r} {
	case [3]rune{0, ':', ':'}, [3]rune{'#', '#', '['}, [3]rune{'<', '{', '%'}:
		return true
	}
	return false
}

func (e *escaper) note(r rune) {
	switch {
	case r == '\n':
		*e = escaper{}
	case e.last == 0 && unicode.IsSpace(r):
	case unicode.In(r, unicode.Join_Control, unicode.Mn):
		// These have no width, and .NET, in which the runner is written, skips some when it compares text.
	default:
		e.last, e.beforeLast = r, e.last
	}
}

func unprintable(r rune) bool {
	// Emoji and Persian need the two joiners.
	if r == '\n' || r == '\t' || unicode.Is(unicode.Join_Control, r) {
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

func jsonEscape(r rune) string {
	var escaped strings.Builder
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(&escaped, `\u%04x`, unit)
	}
	return escaped.String()
}
