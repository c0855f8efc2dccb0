// Package yamlsafe bounds the YAML that users hand to awslab.
package yamlsafe

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits. docs/validate.md states them.
const (
	// MaxBytes bounds one file.
	MaxBytes = 32 << 20
	// MaxDepth bounds nesting.
	MaxDepth = 100
	// MaxAliased bounds the values that aliases add to one document.
	MaxAliased = 10000
)

// ReadAll reads a file up to MaxBytes, as UTF-8 without a byte order mark.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB; split it", MaxBytes>>20)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// Files joined with cat keep each one's mark at the start of a line.
	return bytes.ReplaceAll(data, []byte("\n\ufeff"), []byte("\n")), err
}

// Check refuses a document that nests too deeply or expands too far.
func Check(doc *yaml.Node) error {
	aliased, aliasedBytes := 0, 0
	var walk func(n *yaml.Node, depth int, via *yaml.Node) error
	walk = func(n *yaml.Node, depth int, via *yaml.Node) error {
		if depth > MaxDepth {
			return fmt.Errorf("yaml: line %d: it nests more than %d levels deep; flatten it", n.Line, MaxDepth)
		}
		if via != nil {
			if aliased++; aliased > MaxAliased {
				return fmt.Errorf("yaml: line %d: its aliases expand to more than %d values; write them out", via.Line, MaxAliased)
			}
			if aliasedBytes += len(n.Value); aliasedBytes > MaxBytes {
				return fmt.Errorf("yaml: line %d: its aliases expand to more than %d MiB; use fewer", via.Line, MaxBytes>>20)
			}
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

var located = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)$`)

// Explain splits a parser's error into its line, 0 if unknown, and a message.
func Explain(err error) (line int, message string) {
	message = err.Error()
	if m := located.FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1])
		message = m[2]
	}
	switch {
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		message += "; indent with spaces, not tabs, and quote a value that starts with @, ` or %"
	case strings.Contains(message, "mapping values are not allowed"), strings.Contains(message, "did not find expected"), strings.Contains(message, "could not find expected"):
		message += "; check the indentation and brackets near this line, replace any non-breaking space, and quote a value that holds \": \""
	case strings.Contains(message, "UTF-8"), strings.Contains(message, "control characters"):
		message += "; save the file as UTF-8 text"
	}
	return line, "cannot be read as YAML: " + message
}

// ReadFile is ReadAll for a path.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := ReadAll(f)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return data, nil
}
