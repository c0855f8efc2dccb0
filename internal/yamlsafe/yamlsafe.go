// Package yamlsafe reads the YAML and JSON that users hand to awslab, within limits.
package yamlsafe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"k8s-lab.local/awslab/internal/finding"
)

// ErrTooLarge is the error for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("it is larger than %d MiB; split it", MaxBytes>>20)

// ReadAll reads a file up to MaxBytes. Its byte order mark, if it has one, says how to turn it into UTF-8.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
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

// byteOrderMarks are left inside a text when files are joined with cat. YAML has no other use for that character.
var byteOrderMarks = runes.Predicate(func(r rune) bool { return r == '\ufeff' })

// Each parses a text once, and visits its documents up to the first fault. It holds one document at a time.
func (b *Budget) Each(data []byte, visit func(*yaml.Node)) error {
	if err := b.spend(1, 0, len(data)); err != nil {
		return err
	}
	if values := splitJSON(data); values != nil {
		return b.eachJSON(values, visit)
	}
	return b.eachYAML(data, visit)
}

func (b *Budget) eachYAML(data []byte, visit func(*yaml.Node)) error {
	if err := checkItems(data, 1); err != nil {
		return err
	}
	clean := transform.Chain(encoding.UTF8Validator, runes.Remove(byteOrderMarks))
	decoder := yaml.NewDecoder(transform.NewReader(bytes.NewReader(data), clean))
	for {
		doc := &yaml.Node{}
		err := decoder.Decode(doc)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := b.check(doc); err != nil {
			return err
		}
		visit(doc)
	}
}

func (b *Budget) eachJSON(values [][]byte, visit func(*yaml.Node)) error {
	line := 1
	for _, text := range values {
		if err := checkItems(text, line); err != nil {
			return err
		}
		doc, err := readJSON(text, line)
		if err != nil {
			return err
		}
		if err := b.check(doc); err != nil {
			return err
		}
		visit(doc)
		line += bytes.Count(text, []byte("\n"))
	}
	return nil
}

// Text holds a text that another parser will read to the limits. It need not be YAML.
func (b *Budget) Text(data []byte) error {
	if err := b.Each(data, func(*yaml.Node) {}); IsLimit(err) {
		return err
	}
	return nil
}

// located matches the errors of the YAML library, which have their line only as text.
var located = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)$`)

// hints has the way to correct each error of the YAML library that people often meet.
var hints = []struct {
	errors *regexp.Regexp
	hint   string
}{
	{regexp.MustCompile(`cannot start any token|tab character`),
		"indent with spaces, not tabs, and quote a value that starts with @, ` or %"},
	{regexp.MustCompile(`mapping values are not allowed|not find expected`),
		`check the indentation and brackets near this line, replace any non-breaking space, and quote a value that holds ": "`},
	{regexp.MustCompile(`UTF-8|control characters`), "save the file as UTF-8 text"},
}

// Explain turns an error of reading a file into a finding. Its line is 0 if the parser does not tell it.
func Explain(file string, err error) finding.Finding {
	if limit, ok := errors.AsType[*LimitError](err); ok {
		return finding.Finding{File: file, Line: limit.Line, Message: limit.Message}
	}
	line, message := 0, err.Error()
	if m := located.FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1])
		message = m[2]
	}
	for _, h := range hints {
		if h.errors.MatchString(message) {
			message += "; " + h.hint
			break
		}
	}
	return Unreadable(file, line, message)
}

// Unreadable is the finding about a file that is no valid YAML.
func Unreadable(file string, line int, why string) finding.Finding {
	return finding.Finding{File: file, Line: line, Message: "cannot be read as YAML: " + why}
}
