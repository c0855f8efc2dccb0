package offline

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/ui"
)

func TestOnlyAnEmbeddedLabGetsTheBuiltProvider(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", "")
	built := tools.PulumiKubernetes.Path(lab.PluginName)
	require.NoError(t, lab.WriteFile(tools.PulumiKubernetes.Path(".done"), nil))
	require.NoError(t, os.WriteFile(built, nil, 0o700))
	l := &lab.Lab{Dir: t.TempDir()}
	home := l.Path("pulumi")
	equip := func(cluster string) {
		l.Cluster = cluster
		require.NoError(t, Toolchain(t.Context(), ui.New(io.Discard), l, true, false))
	}

	equip(driver.Embedded)
	assert.ErrorContains(t, lab.RefuseBuiltPlugin("prod", home), "PULUMI_HOME leads to commit f47bc2d6")
	t.Setenv("PATH", filepath.Dir(lab.PluginPath(home)))
	assert.ErrorContains(t, lab.RefuseBuiltPlugin("prod", ""), "PATH leads to commit f47bc2d6")

	// An earlier awslab gave the link to such a lab too.
	equip(driver.Existing)
	assert.NoDirExists(t, filepath.Dir(lab.PluginPath(home)), "Pulumi takes an empty folder for the plugin")

	// Pulumi has then fetched the release.
	require.NoError(t, lab.WriteFile(lab.PluginPath(home), nil))
	equip(driver.Existing)
	assert.FileExists(t, lab.PluginPath(home))
	assert.NoError(t, lab.RefuseBuiltPlugin("prod", home))
}
