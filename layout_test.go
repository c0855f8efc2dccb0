package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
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

func TestInternalPackagesImportOnlyTheirOwnGroupOrALowerOne(t *testing.T) {
	groups := []string{"testutil", "cli", "check", "offline", "lab", "kube", "awsapi"}
	leaves := []string{"defaults", "run", "suggest", "ui", "versions", "yamlsafe"}
	rank := func(pkg string) int {
		group := strings.Split(pkg, "/")[1]
		require.Contains(t, slices.Concat(groups, leaves), group, "docs/architecture.md lists the groups")
		if slices.Contains(leaves, group) {
			return len(groups)
		}
		return slices.Index(groups, group)
	}
	for _, line := range list(t, `{{join .Imports " "}}`) {
		pkg := line[0]
		for _, imported := range line[1:] {
			internal := strings.HasPrefix(imported, "internal/")
			switch {
			case imported == "internal/testutil":
				assert.Regexp(t, "^tests/", pkg, "only tests import testutil")
			case strings.HasPrefix(imported, "internal/offline"):
				assert.Regexp(t, "^(cmd/awslab|internal/offline)", pkg, "only the choice of a cluster imports offline")
			case internal && strings.HasPrefix(pkg, "internal/"):
				assert.LessOrEqual(t, rank(pkg), rank(imported), "%s imports %s", pkg, imported)
			case strings.HasPrefix(pkg, "internal/") && rank(pkg) > rank("internal/check"):
				assert.NotRegexp(t, "^(platform|components)", imported, pkg)
			case strings.HasPrefix(pkg, "components"):
				assert.NotRegexp(t, "^(platform|internal/(cli|check|lab))", imported, pkg)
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
