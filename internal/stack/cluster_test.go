package stack

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab/driver"
)

func TestARuntimeThatRefusesIsReportedAndOnlyAMissingOneLeadsToTheEmbeddedCluster(t *testing.T) {
	const denied, stopped = "permission denied while trying to connect", "Is the docker daemon running?"
	linux := runtime.GOOS == "linux"
	for _, c := range []struct {
		program, says string
		embedded      bool
	}{
		{"docker", denied, false},
		{"podman", denied, false},
		{"docker", stopped, linux && os.Geteuid() == 0},
		{"none", "there is no Docker", linux},
	} {
		project(t, nil)
		bin := t.TempDir()
		script := "#!/bin/sh\necho '" + c.says + "' >&2\nexit 1\n"
		require.NoError(t, os.WriteFile(filepath.Join(bin, c.program), []byte(script), 0o700))
		t.Setenv("PATH", bin)
		t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
		s, err := find(options(&fakeCluster{}))
		require.NoError(t, err)
		err = chooseCluster(t.Context(), s, driver.Auto)
		assert.Equal(t, c.embedded, s.cluster == driver.Embedded, c)
		if !c.embedded {
			assert.ErrorContains(t, err, c.says)
		}
		require.NoError(t, chooseCluster(t.Context(), s, driver.Kind))
		assert.ErrorContains(t, startCluster(t.Context(), s, nil), c.says)
		assert.NoDirExists(t, "home/lab")
	}
}
