//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/offline/tools"
)

// installPlugin plays a user who has installed Pulumi's Kubernetes provider, which a test may not download.
// It is for stacks that awslab takes for real ones, although their clusters are embedded.
func (l *lab) installPlugin(t testing.TB) {
	plugin, dir := tools.PulumiKubernetes, t.TempDir()
	script := "#!/bin/sh\nexec '" + plugin.Path(plugin.Name) + "' \"$@\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, plugin.Name), []byte(script), 0o700))
	l.env = append(l.env, "PATH="+dir+":"+os.Getenv("PATH"))
}

func TestALabsShellDoesNotLendItsProviderToAnotherCluster(t *testing.T) {
	l := commonLab(t)
	l.set(t, config{"kubeconfig": filepath.Join(l.dir, "another-kubeconfig"), "kubeContext": "another"})
	file := filepath.Join(t.TempDir(), "elsewhere.yaml")
	require.NoError(t, os.Rename(l.file(), file))
	l.set(t, nil)
	preview := []string{"pulumi", "preview", "--non-interactive", "--config-file", file}
	_, err := l.shell(preview...)
	assert.ErrorContains(t, err, "unset AWSLAB_CLUSTER_FILE")
	_, err = l.shell(append([]string{"env", "-u", "AWSLAB_CLUSTER_FILE"}, preview...)...)
	assert.ErrorContains(t, err, "which is only for a lab on the embedded cluster")
}
