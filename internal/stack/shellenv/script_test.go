package shellenv

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/run"
)

func TestEachShellReadsEveryValueAsItIs(t *testing.T) {
	const value = `/it's a \ $(dir) "x" \' *`
	for shell, load := range map[string]string{"sh": `eval "$SCRIPT"`, "fish": `echo $SCRIPT | source`} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			text := Exports{
				Set: map[string]string{"KEPT": value, "PATH": "/a b:/usr/bin:/bin"}, Unset: []string{"GONE", "ABSENT"},
			}.Script(shell)
			options := run.Options{Env: []string{"SCRIPT=" + text, "GONE=1", "HOME=" + t.TempDir()}}
			out, err := options.Output(t.Context(), shell, "-c", load+" && env")
			require.NoError(t, err)
			assert.Subset(t, strings.Split(out, "\n"), []string{"KEPT=" + value, "PATH=/a b:/usr/bin:/bin"})
			assert.NotContains(t, out, "\nGONE=")
		})
	}
}
