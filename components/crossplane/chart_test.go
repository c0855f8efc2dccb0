package crossplane

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
)

func TestThePinnedSumIsThatOfCrossplanesSourceAndAChangedChartIsRefused(t *testing.T) {
	source := os.DirFS(testutil.Module(t, "github.com/crossplane/crossplane/v2@v"+versions.Crossplane) + "/cluster/charts")
	for changed, refused := range map[string]bool{
		"Chart.yaml": false, "values.yaml": true, "templates/deployment.yaml": true, "templates/more.yaml": true, "crds/a.yaml": true,
	} {
		chart := fstest.MapFS{}
		require.NoError(t, fs.WalkDir(source, "crossplane", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				chart[path] = &fstest.MapFile{}
				chart[path].Data, err = fs.ReadFile(source, path)
			}
			return err
		}))
		chart["crossplane/"+changed] = &fstest.MapFile{Data: []byte("changed: true")}
		repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			packed := gzip.NewWriter(w)
			archive := tar.NewWriter(packed)
			assert.NoError(t, archive.AddFS(chart))
			assert.NoError(t, archive.Close())
			assert.NoError(t, packed.Close())
		}))
		defer repository.Close()
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		t.Setenv("HOME", t.TempDir())
		file := filepath.Join(t.TempDir(), "chart.tgz")
		path, err := checkedChart(t.Context(), repository.URL, file)
		if refused {
			assert.ErrorContains(t, err, "does not have the checksum that awslab has pinned", changed)
			assert.NoFileExists(t, file)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, file, path)
		checked := filesIn(t, file)
		assert.Equal(t, string(chart["crossplane/values.yaml"].Data), checked["crossplane/values.yaml"])
		assert.Equal(t, chartYAML, checked["crossplane/Chart.yaml"], "what the sum leaves out is not installed")

		require.NoError(t, os.WriteFile(file, []byte("another's"), 0o600))
		require.NoError(t, errOf(checkedChart(t.Context(), repository.URL, file)))
		assert.Equal(t, checked, filesIn(t, file), "a file that was there before is not trusted")
		repository.Close()
		assert.NoError(t, errOf(checkedChart(t.Context(), repository.URL, file)), "a good copy needs no download")
		require.NoError(t, os.Remove(file))
		require.NoError(t, errOf(checkedChart(t.Context(), repository.URL, file)), "nor does an emptied /tmp")
		assert.Equal(t, checked, filesIn(t, file))
	}
}

func errOf[T any](_ T, err error) error { return err }

func filesIn(t *testing.T, file string) map[string]string {
	packed, err := os.Open(file)
	require.NoError(t, err)
	defer packed.Close()
	plain, err := gzip.NewReader(packed)
	require.NoError(t, err)
	files := map[string]string{}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		content, err := io.ReadAll(entries)
		require.NoError(t, err)
		files[header.Name] = string(content)
	}
}
