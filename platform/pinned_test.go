package platform_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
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
	g, all := newGolden(t), stacks(t)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		p := all[name]
		resources := slices.SortedFunc(slices.Values(p.resources), func(a, b registered) int {
			return strings.Compare(a.urn, b.urn)
		})
		var text strings.Builder
		firstWith := map[string]string{}
		for i, r := range resources {
			assert.False(t, i > 0 && resources[i-1].urn == r.urn, "two resources of %s share a URN", name)
			fmt.Fprintf(&text, "%s\n  options: %s\n", r.urn, options(r))
			after := dependencies(r)
			if firstWith[after] != "" {
				fmt.Fprintf(&text, "  after: the same as %s\n", firstWith[after])
			} else if after != "" {
				firstWith[after] = r.kind + " " + r.name
				fmt.Fprintf(&text, "  after:\n%s", after)
			}
			text.WriteString(g.inputs(name, r))
		}
		text.WriteString("outputs\n")
		for _, key := range slices.Sorted(maps.Keys(p.outputs)) {
			fmt.Fprintf(&text, "  %s: %s\n", key, g.show(name+"/outputs."+key, p.outputs[key]))
		}
		testutil.Golden(t, "testdata/"+name+".golden", text.String())
	}
	g.compareValueFiles()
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

// inputs has a line for each of a resource's inputs.
func (g *golden) inputs(stack string, r registered) string {
	all := randomValues.ReplaceAllString(string(r.json(true)), `"$1":"random"`)
	id := stackID.FindStringSubmatch(all)
	if id != nil {
		// A Composition's template has it too.
		all = strings.ReplaceAll(all, id[1], "random")
	}
	var fields map[string]any
	require.NoError(g.t, json.Unmarshal([]byte(all), &fields))
	theirs := g.argoCD[r.kind+" "+path.Base(r.name)]
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		file := stack + "/" + r.kind + "." + path.Base(r.name) + "." + key
		label := key
		if strings.Contains(r.at(key), "[secret]") {
			label += " (secret)"
		}
		if theirs == nil || key == "kind" || key == "apiVersion" {
			fmt.Fprintf(&text, "  %s: %s\n", label, g.show(file, fields[key]))
			continue
		}
		ours := changes(theirs[key], fields[key])
		if len(ours) > 0 {
			fmt.Fprintf(&text, "  %s: Argo CD's, but for %s\n", label, g.show(file, ours))
		} else {
			fmt.Fprintf(&text, "  %s: Argo CD's\n", label)
		}
	}
	return text.String()
}
