package yamlsafe

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// The limits. docs/validate.md states them.
const (
	// MaxBytes bounds one file.
	MaxBytes = 32 << 20
	// MaxDepth bounds nesting.
	MaxDepth = 100
	// MaxAliased bounds the values that aliases add to one document.
	MaxAliased = 10_000
	// MaxItems bounds the lines and list items of one document.
	MaxItems = 500_000
	// MaxTotalValues and MaxTotalBytes bound a whole input, with its aliases written out.
	MaxTotalValues = 2_000_000
	MaxTotalBytes  = 64 << 20
)

// LimitError says that an input is past a limit.
type LimitError struct {
	Line    int
	Message string
}

func (e *LimitError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func past(line int, format string, args ...any) error {
	return &LimitError{line, fmt.Sprintf(format, args...)}
}

// Budget holds all the files of one input to the limits together.
type Budget struct{ values, bytes int }

// Spent reports whether the input is past the limits on the whole, so that no more of it should be read.
func (b *Budget) Spent() bool { return b.values > MaxTotalValues || b.bytes > MaxTotalBytes }

func (b *Budget) spend(line, values, size int) error {
	b.values, b.bytes = b.values+values, b.bytes+size
	const advice = ", with aliases written out; check fewer files at once, or use fewer aliases"
	switch {
	case b.values > MaxTotalValues:
		return past(line, "the whole input has more than %d values"+advice, MaxTotalValues)
	case b.bytes > MaxTotalBytes:
		return past(line, "the whole input is larger than %d MiB"+advice, MaxTotalBytes>>20)
	}
	return nil
}

// IsLimit reports whether an error is that an input is past a limit.
func IsLimit(err error) bool { return errors.As(err, new(*LimitError)) }

var documentStart = regexp.MustCompile(`\n---\s`)

// checkItems refuses a document that has too many values to parse. The parser cannot be stopped
// inside a document, so this counts the marks that can start a value.
func checkItems(data []byte, firstLine int) error {
	for start := 0; len(data)-start > MaxItems; {
		document := data[start:]
		if next := documentStart.FindIndex(document); next != nil {
			document = document[:next[0]+1]
		}
		items := max(bytes.Count(document, []byte("\n")), bytes.Count(document, []byte("\r")))
		for _, mark := range []string{",", "[", "{", "? ", "- -", "\u0085", "\u2028", "\u2029"} {
			items += bytes.Count(document, []byte(mark))
		}
		if items > MaxItems {
			return past(firstLine+bytes.Count(data[:start], []byte("\n")),
				"one document has more than %d lines and list items; split it with ---", MaxItems)
		}
		start += len(document)
	}
	return nil
}

// Check refuses a document that nests too deeply or expands too far.
func Check(doc *yaml.Node) error { return new(Budget).check(doc) }

func (b *Budget) check(doc *yaml.Node) error {
	aliased, aliasedBytes := 0, 0
	var walk func(n *yaml.Node, depth int, via *yaml.Node) error
	walk = func(n *yaml.Node, depth int, via *yaml.Node) error {
		line, size := n.Line, 0
		if via != nil {
			line, size = via.Line, len(n.Value)
			aliased, aliasedBytes = aliased+1, aliasedBytes+size
		}
		switch {
		case depth > MaxDepth:
			return past(n.Line, "it nests more than %d levels deep; flatten it", MaxDepth)
		case aliased > MaxAliased:
			return past(line, "its aliases expand to more than %d values; write them out", MaxAliased)
		case aliasedBytes > MaxBytes:
			return past(line, "its aliases expand to more than %d MiB; use fewer", MaxBytes>>20)
		}
		if err := b.spend(line, 1, size); err != nil {
			return err
		}
		if n.Alias != nil {
			if via == nil {
				via = n
			}
			return walk(n.Alias, depth+1, via)
		}
		for _, child := range n.Content {
			if err := walk(child, depth+1, via); err != nil {
				return err
			}
		}
		return nil
	}
	return walk(doc, 0, nil)
}
