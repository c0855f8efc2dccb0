package cli

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/testutil"
)

const (
	hostile = "a\x1b[2J\r\u009b\u202e\n  ::warning::b ##[error]c"
	// steers matches what a terminal or GitHub Actions acts on.
	steers = `(?m)[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}]|^\s*::|##\[`
)

func workloadWith(spec string) string {
	return "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: app}, spec: {" + spec + "}}"
}

func TestAKeyOrAFileNameSteersNeitherATerminalNorAJob(t *testing.T) {
	project(t, map[string]string{
		"bad/" + hostile + ".yaml": workloadWith(fmt.Sprintf("%+q: 1", hostile)),
		"Pulumi.bad.yaml":          fmt.Sprintf("config: {%+q: 1}", "awslab:"+hostile),
	})
	for _, path := range []string{"bad", "Pulumi.bad.yaml"} {
		out, log, err := logged(t, "validate "+path)
		require.Error(t, err)
		assert.NotRegexp(t, steers, out+log)
		assert.Contains(t, out, `a\u001b[2J`)
		assert.Equal(t, 1, strings.Count(out, "\n"), "one finding is one line")

		out, _, err = logged(t, "validate --format github "+path)
		require.Error(t, err)
		annotation, isOurs := strings.CutPrefix(out, "::error file=")
		assert.True(t, isOurs, out)
		assert.NotRegexp(t, steers, annotation)
	}
}

func TestRenderPrintsExactValuesThatSteerNothing(t *testing.T) {
	project(t, map[string]string{"a.yaml": fmt.Sprintf(`{apiVersion: sns.aws.m.upbound.io/v1beta1, kind: Topic,
  metadata: {name: a, annotations: {one: %+q, two: "x\n::warning::y\n", three: "\u202e"}},
  spec: {forProvider: {region: us-east-1}}}`, hostile)})
	out, err := awslab(t, "render a.yaml")
	require.NoError(t, err)
	assert.NotRegexp(t, steers, out)
	var got struct {
		Metadata struct{ Annotations map[string]string }
	}
	data, err := yaml.YAMLToJSON([]byte(out))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, map[string]string{"one": hostile, "two": "x\n::warning::y\n", "three": "\u202e"}, got.Metadata.Annotations)
}

func TestNoCommandPrintsPastItsStreams(t *testing.T) {
	direct := regexp.MustCompile(`^(os\.Std(out|err)|fmt\.Print.*)$`)
	root, checked := filepath.Join(testutil.Root(), "internal"), 0
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if path == filepath.Join(root, "offline") {
			// It has programs of its own, which run in pods or under Pulumi.
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				assert.False(t, direct.MatchString(types.ExprString(selector)), "%s: print to Options.Out or Err", path)
			}
		}
		checked++
		return nil
	}))
	assert.Greater(t, checked, 100)
}
