package input_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check/input"
)

type files = map[string]string

func read(t testing.TB, all files) *input.Input {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range all {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	in, err := input.Read([]string{"."}, input.Options{})
	require.NoError(t, err)
	return in
}

func configMap(name string) string {
	return "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

// aliases is YAML whose last line stands for 2^levels values.
func aliases(levels int) string {
	text := "a0: &a0 [x, x]\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return text
}

func indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }

func manyObjects(count int) (text string) {
	var all strings.Builder
	for i := range count {
		all.WriteString(configMap(fmt.Sprint("m", i)))
	}
	return all.String()
}

func TestInputPastALimitIsRefusedWhereverItIs(t *testing.T) {
	bomb, scalar := configMap("a")+aliases(40), "---\na: &a "+strings.Repeat("x", 1<<20)+"\nb: ["+strings.Repeat("*a, ", 30)+"]\n"
	const tooMany = "aliases expand to more than 10000"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"an inline patch":    {files{"kustomization.yaml": "patches:\n- patch: |\n" + indent(bomb)}, "kustomization.yaml:\\d+: its " + tooMany},
		"a nested patch":     {files{"kustomization.yaml": "transformers:\n- |\n" + indent("apiVersion: builtin\nkind: PatchTransformer\npatch: |\n"+indent(bomb))}, tooMany},
		"a patch file":       {files{"kustomization.yaml": "patches: [{path: p.txt}]", "p.txt": bomb}, "p.txt:.*" + tooMany},
		"a resource as JSON": {files{"kustomization.yaml": "resources: [a.json]", "a.json": bomb}, "a.json:.*" + tooMany},
		"a resource as data": {files{"kustomization.yaml": "resources: [a]\nconfigMapGenerator: [{name: m, files: [a]}]", "a": bomb}, tooMany},
		"many documents":     {files{"a.yaml": strings.Repeat("---\n"+aliases(9), 20000)}, "the whole input has more than 2000000 values"},
		"a large scalar":     {files{"a.yaml": strings.Repeat(scalar, 3)}, "the whole input is larger than 64 MiB"},
		"a flat list":        {files{"a.yaml": configMap("a") + "---\n[" + strings.Repeat("1,", 15<<20) + "]"}, "a.yaml:5: one document has more than 500000"},
		"a block list":       {files{"a.yaml": strings.Repeat("- 1\n", 7<<20)}, "one document has more than 500000"},
		"a kustomization":    {files{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": manyObjects(input.MaxKustomized + 1)}, "kustomization.yaml:1: it reads more than 2000"},
	} {
		if text, ok := c.files["a.yaml"]; ok {
			c.files["a.yaml"] = text + "\n# A walk leaves out what shows no sign of being ours, such as forProvider.\n"
		}
		in := read(t, c.files)
		assert.Empty(t, in.Documents, name)
		assert.Regexp(t, c.want, fmt.Sprint(in.Faults), name)
	}
}

func TestFilesThatAreNoManifestsAreNotReadAsSuch(t *testing.T) {
	const template = "a: {{ .b }}, c\n{% if d %}\n"
	in := read(t, files{
		"app/kustomization.yaml": "configMapGenerator: [{name: m, files: [a.yaml, key=b.yaml], envs: [c.env]}]",
		"app/a.yaml":             template, "app/b.yaml": template, "app/c.env": "A=b: c: d\n",
		"chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0", "chart/values.yaml": "a: b", "chart/templates/deep/a.yaml": configMap("{{ .Values.a }}"),
		"chart/crds/a.yaml": configMap("a"), "templates/a.yaml": configMap("b"),
	})
	assert.Empty(t, in.Faults)
	assert.Len(t, in.Documents, 4)
}

func BenchmarkKustomization(b *testing.B) {
	for _, count := range []int{500, input.MaxKustomized} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			all := files{"kustomization.yaml": "resources:\n"}
			for i := range count {
				all[fmt.Sprint(i, ".yaml")] = configMap(fmt.Sprint("m", i))
				all["kustomization.yaml"] += fmt.Sprintf("- %d.yaml\n", i)
			}
			for b.Loop() {
				require.Len(b, read(b, all).Documents, count)
			}
		})
	}
}
