package input_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"k8s-lab.local/awslab/internal/check/input"
)

func TestValuesAreThoseThatKubectlSends(t *testing.T) {
	texts := []string{
		"a: &a {x: 1, z: 2}\nb: {<<: *a, z: 3}\nc: {z: 3, <<: *a}\nd: {<<: [{x: 5}, *a]}\ne: *a",
		"a: {on: 1, 2: 3, 1.5: 4, 'no': 5}", "a: |\n  yes\nb: >-\n  1\n",
		`{"a": "\/ \ud83d\ude00 \u00e9", "b": [1.0, 2.5, 1e3, -0, null, true, "yes"], "<<": {}, "c": {}}`,
	}
	for _, scalar := range []string{
		"yes", "No", "ON", "y", "N", "yEs", "'yes'", "!!str on", "!!bool yes", "true", "~", "null", "", "''", "0755", "0o17", "089",
		"0x1F", "0b11", "1_000", "+1", "1.0", "1.50", "1e3", ".5", "1:30", "2024-01-01", "2024-01-01T10:00:00Z", "1.2.3",
		"012345678901", "9223372036854775807", "18446744073709551615", "1e30", "!!binary aGk=", "!!float 1", "!Ref a", "<<", "=",
	} {
		texts = append(texts, "a: "+scalar)
	}
	for _, text := range texts {
		asJSON, err := utilyaml.ToJSON([]byte(text))
		require.NoError(t, err, text)
		documents, faults := input.Parse("a", []byte(text))
		require.Empty(t, faults, text)
		ours, err := documents[0].MarshalJSON()
		require.NoError(t, err, text)
		assert.JSONEq(t, string(asJSON), string(ours), text)
		assert.NotPanics(t, func() { documents[0].DeepCopy() }, "%s has a type that JSON lacks", text)
	}
}

func TestWhatHasNoValueInKubernetesIsRefusedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\nb: .inf":            `a:2: .* no number that Kubernetes takes`,
		"a: 1\n\na: 2":             `a:3: .* key "a" is set twice`,
		"{\"a\": 1,\n\"a\": 2}":    `a:2: .* key "a" is set twice`,
		"a: 1\nb: {{ .Values.b }}": `a:2: .* quote it`,
		"a: 1\n<<: text":           `a:2: .* takes a mapping`,
		"a: 1\nb: !!int one":       `a:2: .* is no !!int`,
		"a: caf\xe9":               `a:1: .* save the file as UTF-8`,
		"{\"a\": \"caf\xe9\"}":     `a:1: .* save the file as UTF-8`,
		"a: 1\n---\nb: 1\n\tc: 2":  `a:\d: .* indent with spaces`,
	} {
		_, faults := input.Parse("a", []byte(text))
		assert.Regexp(t, want, fmt.Sprint(faults), text)
	}
}

func TestJSONHasTheLinesOfItsFields(t *testing.T) {
	const one = "{\n\t\"spec\": {\n\t\t\"rule\": [\n\t\t\t{},\n\t\t\t{\"id\":\n\t\t\t\t1}\n]}}\n"
	documents, faults := input.Parse("a", []byte(one+"\n"+one))
	require.Empty(t, faults)
	require.Len(t, documents, 2)
	assert.Equal(t, []int{1, 2, 5, 13}, []int{documents[0].Line(""), documents[0].Line("spec"),
		documents[0].Line("spec.rule[1].id"), documents[1].Line("spec.rule[1].id")})
}
