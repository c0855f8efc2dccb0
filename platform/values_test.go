package platform_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/testutil"
)

const (
	valuesDir = "testdata/values"
	// maxInline is the size of the longest JSON that is shown on a line.
	maxInline = 1000
)

// golden shows values so that a reviewer can read them. A large value gets a YAML file, which all equal values
// share. Text that is copied from a file of the project is shown as that file's name. Argo CD's manifests are
// not ours to copy, so only what we change in them is shown.
type golden struct {
	t *testing.T
	// sources replaces the text of a file by its name.
	sources *strings.Replacer
	// argoCD has the objects of Argo CD's manifests, by "<Kind> <name>".
	argoCD map[string]map[string]any
	// files has the name of each value file, by its text.
	files map[string]string
}

var lineStart = regexp.MustCompile(`(?m)^.`)

func newGolden(t *testing.T) *golden {
	g := &golden{t: t, argoCD: map[string]map[string]any{}, files: map[string]string{}}
	var pairs []string
	for _, pattern := range []string{"*/*.lua", "*/*.py", "catalog/compose/*.tmpl", "catalog/compose/template/*.tmpl"} {
		files, err := filepath.Glob("../components/" + pattern)
		require.NoError(t, err)
		for _, file := range files {
			text, name := g.read(file), "<<"+strings.TrimPrefix(file, "../")+">>\n"
			// A script may also be inside YAML, as an indented block.
			pairs = append(pairs, text, name, lineStart.ReplaceAllString(text, "    $0"), "    "+name)
		}
	}
	for _, e := range engine.All() {
		pairs = append(pairs, e.Template, "<<the template in components/catalog/engine/"+e.Name+".yaml>>\n")
	}
	g.sources = strings.NewReplacer(pairs...)

	for document := range strings.SplitSeq(g.read(argoCD(t)+"/manifests/install.yaml"), "\n---\n") {
		var object map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(document), &object))
		g.argoCD[fmt.Sprint(object["kind"], " ", object["metadata"].(map[string]any)["name"])] = object
	}
	return g
}

func (g *golden) read(file string) string {
	data, err := os.ReadFile(file)
	require.NoError(g.t, err)
	return string(data)
}

// show returns a value's JSON, or names the file that has it. The digest covers the exact bytes, also of the
// files that the value copies.
func (g *golden) show(name string, value any) string {
	exact, err := json.Marshal(value)
	require.NoError(g.t, err)
	if len(exact) <= maxInline {
		return string(exact)
	}
	text, err := yaml.Marshal(g.readable(name, value))
	require.NoError(g.t, err)
	if g.files[string(text)] == "" {
		g.files[string(text)] = name + ".yaml"
	}
	return fmt.Sprintf("values/%s, sha256 %.6x", g.files[string(text)], sha256.Sum256(exact))
}

// templateData matches the JSON that a Composition's template starts with.
var templateData = regexp.MustCompile(`\$(\w+) := fromJson (".*")`)

// readable indents JSON text, replaces copied files by their names, and gives each field of a template's data a line.
func (g *golden) readable(name string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields[key] = g.readable(name, value[key])
		}
		return fields
	case []any:
		items := []any{}
		for _, item := range value {
			items = append(items, g.readable(name, item))
		}
		return items
	case string:
		var indented bytes.Buffer
		if json.Indent(&indented, []byte(value), "", "  ") == nil {
			return indented.String()
		}
		return templateData.ReplaceAllStringFunc(g.sources.Replace(value), func(assignment string) string {
			match := templateData.FindStringSubmatch(assignment)
			data, err := strconv.Unquote(match[2])
			require.NoError(g.t, err)
			var fields map[string]any
			require.NoError(g.t, json.Unmarshal([]byte(data), &fields))
			text := "$" + match[1] + " := fromJson"
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				text += "\n  " + key + ": " + g.show(name+"."+key, fields[key])
			}
			return text
		})
	}
	return value
}

// compareValueFiles fails unless the folder has the files that show has named, and no others.
func (g *golden) compareValueFiles() {
	if os.Getenv("UPDATE") != "" {
		require.NoError(g.t, os.RemoveAll(valuesDir))
	}
	var named []string
	for text, name := range g.files {
		named = append(named, filepath.Join(valuesDir, name))
		testutil.Golden(g.t, filepath.Join(valuesDir, name), text)
	}
	found, err := filepath.Glob(valuesDir + "/*/*")
	require.NoError(g.t, err)
	assert.ElementsMatch(g.t, named, found)
}

// changes has the values, by their paths, in which ours differs from theirs. A value that is removed is nil.
func changes(theirs, ours any) map[string]any {
	before, after := map[string]any{}, map[string]any{}
	flatten("", theirs, before)
	flatten("", ours, after)
	changed := map[string]any{}
	for path := range before {
		changed[path] = nil
	}
	for path, value := range after {
		changed[path] = value
		if before[path] == value {
			delete(changed, path)
			continue
		}
		was, _ := before[path].(string)
		text, _ := value.(string)
		if was != "" && strings.HasPrefix(text, was) {
			changed[path] = "<<Argo CD's>>" + text[len(was):]
		}
	}
	return changed
}

func flatten(path string, value any, leaves map[string]any) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			flatten(path+"."+key, field, leaves)
		}
	case []any:
		for i, item := range value {
			flatten(fmt.Sprintf("%s[%d]", path, i), item, leaves)
		}
	case nil:
	default:
		leaves[path] = value
	}
}
