package platform_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

// The golden files hold all that Pulumi stores of a stack. A changed URN makes
// Pulumi delete the user's object and create another, so review every diff.
func TestStacksRegisterWhatTheGoldenFilesHold(t *testing.T) {
	for name, p := range stacks(t) {
		resources := slices.SortedFunc(slices.Values(p.resources), func(a, b registered) int {
			return strings.Compare(a.urn, b.urn)
		})
		var text strings.Builder
		firstWith := map[string]string{}
		for i, r := range resources {
			assert.False(t, i > 0 && resources[i-1].urn == r.urn, "two resources of %s share a URN", name)
			fmt.Fprintf(&text, "%s\n  options: %s\n", r.urn, options(r))
			if after := dependencies(r); firstWith[after] != "" {
				fmt.Fprintf(&text, "  after: the same as %s\n", firstWith[after])
			} else if after != "" {
				firstWith[after] = r.kind + " " + r.name
				fmt.Fprintf(&text, "  after:\n%s", after)
			}
			text.WriteString(inputs(t, r))
		}
		text.WriteString("outputs\n")
		for _, key := range slices.Sorted(maps.Keys(p.outputs)) {
			fmt.Fprintf(&text, "  %s: %s\n", key, compact(t, p.outputs[key]))
		}
		testutil.Golden(t, "testdata/"+name+".golden", text.String())
	}
}

func options(r registered) string {
	set := map[string]string{
		"protect":             fmt.Sprint(r.rpc.GetProtect()),
		"retainOnDelete":      fmt.Sprint(r.rpc.GetRetainOnDelete()),
		"deleteBeforeReplace": fmt.Sprint(r.rpc.GetDeleteBeforeReplace()),
		"provider":            r.rpc.Provider[strings.LastIndex(r.rpc.Provider, ":")+1:],
		"version":             r.rpc.Version,
		"secretOutputs":       strings.Join(r.rpc.AdditionalSecretOutputs, ","),
		"ignoreChanges":       strings.Join(r.rpc.IgnoreChanges, ","),
		"replaceOnChanges":    strings.Join(r.rpc.ReplaceOnChanges, ","),
		"aliases":             fmt.Sprint(len(r.rpc.Aliases)),
	}
	var words []string
	for _, key := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains([]string{"", "false", "0"}, set[key]) {
			words = append(words, key+"="+set[key])
		}
	}
	return "[" + strings.Join(words, " ") + "]"
}

var kindAndName = regexp.MustCompile(`(\w+)::([^:]+)$`)

func dependencies(r registered) string {
	var lines []string
	for _, urn := range r.after {
		m := kindAndName.FindStringSubmatch(urn)
		lines = append(lines, "    "+m[1]+" "+m[2]+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

var (
	randomValues = regexp.MustCompile(`"(seed|server\.secretkey)":"[^"]+"`)
	stackID      = regexp.MustCompile(`"k8s-lab\.local/stack-id":"([^"]+)"`)
)

func inputs(t *testing.T, r registered) string {
	var fields map[string]any
	all := randomValues.ReplaceAllString(string(r.json(true)), `"$1":"random"`)
	if id := stackID.FindStringSubmatch(all); id != nil {
		// A Composition's template has it too.
		all = strings.ReplaceAll(all, id[1], "random")
	}
	require.NoError(t, json.Unmarshal([]byte(all), &fields))
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value, secret := compact(t, fields[key]), ""
		// What Argo CD's manifests say is theirs, and is not copied here.
		if regexp.MustCompile(`argocd-|argoproj`).MatchString(r.name) && key != "kind" && key != "apiVersion" {
			value = digest(value)
		}
		if strings.Contains(r.at(key), "[secret]") {
			secret = " (secret)"
		}
		fmt.Fprintf(&text, "  %s%s: %s\n", key, secret, value)
	}
	return text.String()
}

// compact is a value's JSON, or a digest of it for a schema, script or template.
func compact(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	if len(data) > 3000 {
		return digest(string(data))
	}
	return string(data)
}

func digest(text string) string {
	return fmt.Sprintf("sha256 %.6x of %d bytes", sha256.Sum256([]byte(text)), len(text))
}
