package health

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

// readAll joins the files that match a pattern, less the tests and one other.
func readAll(t *testing.T, pattern, except string) string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	require.NoError(t, err)
	var text strings.Builder
	for _, file := range files {
		if file == except || strings.HasSuffix(file, "_test.go") {
			continue
		}
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		text.Write(data)
	}
	return text.String()
}

func TestEveryCodeHasOneRowAndIsFoundSomewhere(t *testing.T) {
	diagnoses := readAll(t, "*.go", "codes.go")
	var constants, rows []Code
	for _, m := range regexp.MustCompile(`(\w+) +Code = "(.+)"`).FindAllStringSubmatch(readAll(t, "codes.go", ""), -1) {
		constants = append(constants, Code(m[2]))
		assert.True(t, strings.Contains(diagnoses, ", "+m[1]+","), "nothing fails with %s", m[1])
	}
	for _, rule := range rules {
		rows = append(rows, rule.Code)
		assert.NotContains(t, []string{string(rule.Section), rule.Cause, rule.Fix}, "", rule.Code)
	}
	assert.ElementsMatch(t, constants, rows)
}

func TestTheManualsTablesOfCodesAreCurrent(t *testing.T) {
	const head = "\n\n| Code | Cause | Fix |\n| --- | --- | --- |\n"
	tables := map[Section]string{}
	for _, rule := range rules {
		tables[rule.Section] += fmt.Sprintf("| `%s` | %s | %s |\n", rule.Code, rule.Cause, rule.Fix)
	}
	path := filepath.Join(testutil.Root(), "docs", "troubleshooting.md")
	page := readAll(t, path, "")
	for section, table := range tables {
		start := "## " + string(section) + head
		before, rest, found := strings.Cut(page, start)
		require.True(t, found, section)
		_, after, _ := strings.Cut(rest, "\n\n")
		page = before + start + table + "\n" + after
	}
	testutil.Golden(t, path, page)
}

func TestTheCatalogsTemplateSaysWhatTheDiagnosisLooksFor(t *testing.T) {
	template := readAll(t, filepath.Join(testutil.Root(), "components", "catalog", "compose", "template", "*.tmpl"), "")
	for _, phrase := range []string{
		heldMessage, foreignMessage, grantMessage, publicMessage, replacesMessage, ownerMessage, goneMessage,
		notFoundMessage, movedTwiceMessage, absentAnswer,
	} {
		assert.True(t, strings.Contains(template, phrase), phrase)
	}
}
