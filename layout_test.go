package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/run"
)

const module = "k8s-lab.local/awslab/"

// list returns a line of words for each package: its path, then what the template adds.
func list(t *testing.T, template string) (lines [][]string) {
	out, err := run.Output(t.Context(), "go", "list", "-f", "{{.ImportPath}} "+template, "./...")
	require.NoError(t, err)
	for line := range strings.Lines(strings.ReplaceAll(out, module, "")) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

// layers reads the table of packages in docs/architecture.md. It has the row of each folder that the table names.
func layers(t *testing.T) map[string]int {
	page, err := os.ReadFile("docs/architecture.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(page), "| Folder | Job |\n| --- | --- |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for row, line := range strings.Split(table, "\n") {
		for folder := range strings.SplitSeq(strings.Split(line, "|")[1], ",") {
			folder = strings.Trim(folder, " `")
			require.DirExists(t, folder)
			rows[folder] = row
		}
	}
	return rows
}

func TestAPackageImportsOnlyItsOwnRowOfTheArchitectureOrALowerOne(t *testing.T) {
	rows := layers(t)
	rowOf := func(pkg string) int {
		for folder := pkg; folder != "."; folder = path.Dir(folder) {
			if row, ok := rows[folder]; ok {
				return row
			}
		}
		require.Failf(t, "no row", "docs/architecture.md lacks %s", pkg)
		return 0
	}
	checked := 0
	for _, line := range list(t, `{{join .Imports " "}}`) {
		pkg := line[0]
		if pkg == path.Clean(module) || strings.HasPrefix(pkg, "examples/") {
			continue
		}
		for _, imported := range line[1:] {
			if !regexp.MustCompile("^(internal|platform|components)(/|$)").MatchString(imported) {
				continue
			}
			checked++
			assert.LessOrEqual(t, rowOf(pkg), rowOf(imported), "%s imports %s", pkg, imported)
		}
	}
	assert.Greater(t, checked, 100)
}

func TestTheStepsOfACheckImportOnlyEarlierOnes(t *testing.T) {
	steps := []string{"input", "schema", "render", "rules", "plan", "expect", "starter"}
	stepOf := func(pkg string) int {
		return slices.IndexFunc(steps, func(step string) bool { return strings.HasPrefix(pkg+"/", "internal/check/"+step+"/") })
	}
	for _, line := range list(t, `{{join .Imports " "}}`) {
		for _, imported := range line[1:] {
			if step := stepOf(line[0]); step >= 0 {
				assert.LessOrEqual(t, stepOf(imported), step, "%s imports %s", line[0], imported)
			}
		}
	}
}

func TestUsersTestsDoNotCompilePulumi(t *testing.T) {
	light, checked := []string{"platform/labtest", "platform/outputs", "platform/config"}, 0
	for _, line := range list(t, `{{join .Deps " "}}`) {
		if slices.Contains(light, line[0]) {
			assert.NotContains(t, strings.Join(line, " "), "github.com/pulumi/", line[0])
			checked++
		}
	}
	assert.Len(t, light, checked)
}

func TestNoExportedSignatureNamesAnInternalType(t *testing.T) {
	for _, line := range list(t, `{{join .GoFiles " "}}`) {
		if strings.Contains(line[0], "internal") {
			continue
		}
		for _, name := range line[1:] {
			name = filepath.Join(strings.TrimPrefix(line[0], path.Clean(module)), name)
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			var internal []string
			for _, spec := range file.Imports {
				if imported := strings.Trim(spec.Path.Value, `"`); strings.Contains(imported, "/internal/") {
					internal = append(internal, path.Base(imported))
				}
			}
			ast.FileExports(file)
			var visit func(ast.Node) bool
			visit = func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.BlockStmt:
					return false
				case *ast.ValueSpec:
					// A constant's value may come from an internal package.
					if n.Type != nil {
						ast.Inspect(n.Type, visit)
					}
					return false
				case *ast.TypeSpec:
					// An alias is how an internal type gets a public name.
					return !n.Assign.IsValid()
				case *ast.SelectorExpr:
					if pkg, ok := n.X.(*ast.Ident); ok {
						assert.NotContains(t, internal, pkg.Name, "%s exports %s", name, n.Sel)
					}
				}
				return true
			}
			ast.Inspect(file, visit)
		}
	}
}

func TestEveryActionOfAWorkflowIsPinnedToACommit(t *testing.T) {
	out, err := run.Output(t.Context(), "grep", "--recursive", "--no-filename", "uses:", ".github")
	require.NoError(t, err)
	for line := range strings.Lines(out) {
		assert.Regexp(t, `uses: (\./|\S+@[0-9a-f]{40} # v)`, line)
	}
}
