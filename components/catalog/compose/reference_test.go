package compose_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/testutil"
)

// referenceRow is a field in a table of docs/catalog-reference.md.
type referenceRow struct {
	path     string
	required bool
	extv1.JSONSchemaProps
}

// rowsOf lists the fields of an object at every depth. Their paths start with the prefix.
func rowsOf(prefix string, object extv1.JSONSchemaProps) (rows []referenceRow) {
	switch {
	case object.Items != nil:
		return rowsOf(strings.TrimSuffix(prefix, ".")+"[].", *object.Items.Schema)
	case object.AdditionalProperties != nil && object.AdditionalProperties.Schema != nil:
		return rowsOf(prefix+"NAME.", *object.AdditionalProperties.Schema)
	}
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field := object.Properties[name]
		rows = append(rows, referenceRow{prefix + name, slices.Contains(object.Required, name), field})
		rows = append(rows, rowsOf(prefix+name+".", field)...)
	}
	return rows
}

func optionRows(prefix string, e engine.Engine) []referenceRow {
	return rowsOf(prefix, extv1.JSONSchemaProps{Properties: e.Options})
}

// kindRows leaves out the options of a Workload's entries, which each engine has in its own table.
func kindRows(catalog *compose.Catalog, kind compose.Kind) []referenceRow {
	schema := catalog.Schema(kind).Properties
	rows := slices.Concat(rowsOf("", schema["spec"]), rowsOf("status.", schema["status"]))
	for _, e := range engine.All() {
		for _, option := range optionRows("resources.NAME.", e) {
			rows = slices.DeleteFunc(rows, func(row referenceRow) bool { return row.path == option.path })
		}
	}
	return rows
}

func valuesOf(p extv1.JSONSchemaProps) string {
	number := func(n *float64) string { return strconv.FormatFloat(*n, 'f', -1, 64) }
	switch {
	case p.Enum != nil:
		var values []string
		for _, value := range p.Enum {
			values = append(values, string(value.Raw))
		}
		return strings.Join(values, ", ")
	case p.Minimum != nil && p.Maximum != nil:
		return number(p.Minimum) + " to " + number(p.Maximum)
	case p.Minimum != nil:
		return number(p.Minimum) + " or more"
	case p.Items != nil:
		return "list of " + valuesOf(*p.Items.Schema)
	case p.AdditionalProperties != nil && p.AdditionalProperties.Schema != nil:
		return "map of " + valuesOf(*p.AdditionalProperties.Schema)
	}
	return p.Type
}

func tableOf(rows []referenceRow) string {
	if len(rows) == 0 {
		return ""
	}
	text := "\n| Field | Values | Default | Meaning |\n| --- | --- | --- | --- |\n"
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	for _, row := range rows {
		preset := ""
		if row.Default != nil {
			preset = string(row.Default.Raw)
		} else if row.required {
			preset = "required"
		}
		meaning := cell.Replace(strings.TrimSpace(row.Description))
		text += fmt.Sprintf("| `%s` | %s | %s | %s |\n", row.path, valuesOf(row.JSONSchemaProps), preset, meaning)
	}
	return text
}

func engineSection(t *testing.T, e engine.Engine) string {
	objects := render(t, stacks(t)["aws"], cases()[e.Name]).Objects
	data := part(t, objects, "ConfigMap").Object["data"].(map[string]any)
	// The first two are those of every Workload.
	variables := strings.Join(slices.Sorted(maps.Keys(data))[2:], "`, `")
	text := fmt.Sprintf("\n### %s\n\n%s Its `kind` is `%s`.\n\n", e.Name, e.Summary, e.Kind)
	text += "- Variables: `" + strings.ReplaceAll(variables, "MAIN_DATA", "<NAME>") + "`\n"
	text += "- `read`: " + cmp.Or(strings.Join(e.Read, ", "), "not offered") + "\n"
	text += "- `readwrite` adds: " + cmp.Or(strings.Join(e.Write, ", "), "nothing") + "\n"
	text += "- `write`: " + cmp.Or(strings.Join(e.WriteOnly, ", "), "not offered") + "\n"
	if len(e.Actions) > 0 {
		text += "- `actions` can add: " + strings.Join(e.Actions, ", ") + "\n"
	}
	if len(e.Frozen) > 0 {
		text += "- Cannot change: `" + strings.Join(e.Frozen, "`, `") + "`\n"
	}
	return text + tableOf(optionRows("", e))
}

func referencePath() string { return filepath.Join(testutil.Root(), "docs", "catalog-reference.md") }

func TestReferenceIsCurrent(t *testing.T) {
	text := "# Catalog reference\n\nThis page is generated from the schemas. [The catalog](catalog.md) explains the rules.\n\n" +
		"## Engines\n\nAn entry has its engine's fields, and those under `resources.NAME` of a [Workload](#workload).\n"
	for _, e := range engine.All() {
		text += engineSection(t, e)
	}
	text += "\n## Kinds\n\nA field is in `spec`, unless it starts with `status`.\n"
	catalog := stacks(t)["aws"].Compose()
	for _, kind := range compose.Kinds() {
		text += fmt.Sprintf("\n### %s\n\n`%s`. %s\n", kind.Name, kind.GVR().GroupVersion(), kind.Summary)
		text += tableOf(kindRows(catalog, kind))
	}
	testutil.Golden(t, referencePath(), text)
}

// fieldNames finds the fields in a schema's JSON wherever they are, so it does not share a blind spot with rowsOf.
// Each has the names on the way to it.
func fieldNames(before string, schema any) (names []string) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			names = append(names, fieldNames(before, item)...)
		}
	case map[string]any:
		fields, _ := schema["properties"].(map[string]any)
		for name, field := range fields {
			names = append(names, before+name)
			names = append(names, fieldNames(before+name+".", field)...)
		}
		for keyword, value := range schema {
			if keyword != "properties" {
				names = append(names, fieldNames(before, value)...)
			}
		}
	}
	return names
}

func TestReferenceHasEveryField(t *testing.T) {
	written, err := os.ReadFile(referencePath())
	require.NoError(t, err)
	page := strings.NewReplacer("[]", "", ".NAME", "").Replace(string(written))
	engines, kinds, _ := strings.Cut(page, "\n## Kinds\n")
	for _, kind := range compose.Kinds() {
		_, section, _ := strings.Cut(kinds, "\n### "+kind.Name+"\n")
		section, _, _ = strings.Cut(section, "\n### ")
		data, err := json.Marshal(stacks(t)["aws"].Compose().Schema(kind).Properties)
		require.NoError(t, err)
		var schema map[string]any
		require.NoError(t, json.Unmarshal(data, &schema))
		names := slices.Concat(fieldNames("", schema["spec"]), fieldNames("status.", schema["status"]))
		require.NotEmpty(t, names)
		for _, name := range names {
			option, ofEntry := strings.CutPrefix(name, "resources.")
			listed := strings.Contains(section, "| `"+name+"` |") || (ofEntry && strings.Contains(engines, "| `"+option+"` |"))
			assert.True(t, listed, "%s lacks %s", kind.Name, name)
		}
	}
}

func TestEveryFieldHasADescription(t *testing.T) {
	rows := map[string][]referenceRow{}
	for _, e := range engine.All() {
		rows[e.Name] = optionRows("", e)
	}
	for _, kind := range compose.Kinds() {
		rows[kind.Name] = kindRows(stacks(t)["aws"].Compose(), kind)
	}
	for owner, fields := range rows {
		for _, field := range fields {
			assert.NotEmpty(t, field.Description, "describe %s of %s", field.path, owner)
		}
	}
}
