package ui

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestTextEscapesOnlyWhatSteers(t *testing.T) {
	for in, want := range map[string]string{
		"a\x1b[2Jb\a":                  `a\u001b[2Jb\u0007`,
		"\u009b31m\x7f":                `\u009b31m\u007f`,
		"failed\r✔ passed":             `failed\u000d✔ passed`,
		"one\r\ntwo\r\n":               "one\ntwo\n",
		"a\u202egnp.\u2066\u200b":      `a\u202egnp.\u2066\u200b`,
		"\U000e0041\u2028":             `\udb40\udc41\u2028`,
		"a\x9b\xffb":                   `a\x9b\xffb`,
		"::warning::x":                 `:\u003awarning::x`,
		"a\n \t\u00a0::error::x":       "a\n \t\u00a0" + `:\u003aerror::x`,
		":\u200d:error::x":             ":\u200d" + `\u003aerror::x`,
		"see ###[add-mask]x":           `see ###\u005badd-mask]x`,
		"<{%fg 1%}>":                   `<{\u0025fg 1%}>`,
		"arn:aws:s3:::b\tcidr ::/0 #[": "arn:aws:s3:::b\tcidr ::/0 #[",
		"naïve 日本語 👩\u200d💻 \ufffd":    "naïve 日本語 👩\u200d💻 \ufffd",
	} {
		assert.Equal(t, want, Text(in), "%q", in)
	}
	assert.Equal(t, `a\r\n✔ b\u001b`, Line("a\r\n✔ b\x1b"))
}

// steers matches what a terminal or GitHub Actions acts on.
var steers = regexp.MustCompile(`(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]|^[\t\p{Z}]*::|##\[`)

func hostileTexts(pieces ...string) []string {
	pieces = append(pieces, "\x1b", "\r", "\n", "\n", "\t", " ", " ", ":", "::", "::error::", "#", "##", "[", "<{", "%", `\`, `"`, "'",
		"\u0085", "\u009b", "\u00a0", "\u202e", "\u2028", "\U000e0041", "é", "no", strings.Repeat("word ", 16))
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 2000)
	for i := range texts {
		for range 1 + random.IntN(8) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return texts
}

func TestNothingSteersHoweverItIsSplitIntoWrites(t *testing.T) {
	for _, text := range hostileTexts("\xc2", "\x9b", "\xff") {
		var bytewise strings.Builder
		out := NewWriter(&bytewise)
		for i := range len(text) {
			_, err := io.WriteString(out, text[i:i+1])
			require.NoError(t, err)
		}
		for _, shown := range []string{Text(text), Line(text), bytewise.String()} {
			require.True(t, utf8.ValidString(shown), "%q", text)
			require.NotRegexp(t, steers, shown, "%q", text)
			require.Equal(t, shown, Text(shown), "a second pass changes nothing")
		}
	}
}

func TestJSONAndYAMLKeepTheirExactValues(t *testing.T) {
	for _, text := range hostileTexts() {
		want := map[string][]string{text: {text, "yes", "010"}}
		data, err := json.MarshalIndent(want, "", "  ")
		require.NoError(t, err)
		var got map[string][]string
		require.NoError(t, json.Unmarshal([]byte(Text(string(data))), &got))
		require.Equal(t, want, got)

		shown, err := YAML(want)
		require.NoError(t, err, "%q", text)
		require.NotRegexp(t, steers, shown)
		got = nil
		require.NoError(t, yaml.Unmarshal([]byte(shown), &got), "%q", shown)
		require.Equal(t, want, got, "%q", shown)
	}
}

func TestOrdinaryYAMLLooksAsKubectlWritesIt(t *testing.T) {
	value := map[string]any{"b": []any{1209600, 0.5, int64(1) << 60, "yes", nil}, "a": "two\nlines <&>\n", "cidr": "::/0"}
	want, err := yaml.Marshal(value)
	require.NoError(t, err)
	got, err := YAML(value)
	require.NoError(t, err)
	assert.Equal(t, string(want), got)
}

func TestThePrinterEscapesEveryKindOfLine(t *testing.T) {
	const hostile = "x\x1b[2J\n::warning::y"
	var out strings.Builder
	p := New(&out)
	p.Say("%s", hostile)
	p.SayOnce(hostile)
	p.Warn(hostile)
	require.NoError(t, p.Step(hostile, func() error { return nil }))
	require.Error(t, p.Step(hostile, func() error { return errors.New("no") }))
	assert.NotRegexp(t, steers, out.String())
	assert.Equal(t, 5, strings.Count(out.String(), `x\u001b[2J`))
}

func TestAnEscapedErrorKeepsItsCause(t *testing.T) {
	err := Error(fmt.Errorf("\x1b: %w", io.EOF))
	assert.EqualError(t, err, `\u001b: EOF`)
	assert.ErrorIs(t, err, io.EOF)
	assert.NoError(t, Error(nil))
}

func TestOnlyAnAnnotationIsACommand(t *testing.T) {
	var shown strings.Builder
	out := NewWriter(&shown)
	Annotate(out, "error", "a,b:\n.yaml", 0, "100%\x1b\n::warning::x")
	fmt.Fprintln(out, "::error::forged")
	assert.Equal(t, `::error file=a%2Cb%3A\n.yaml,line=1::100%25\u001b%0A:\u003awarning::x`+"\n"+
		`:\u003aerror::forged`+"\n", shown.String())
}
