package argocd

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
)

func TestThePinnedManifestsMustHaveTheirChecksum(t *testing.T) {
	source := testutil.Module(t, "github.com/argoproj/argo-cd/v3@"+versions.ArgoCD) + "/manifests"
	server := httptest.NewServer(http.FileServer(http.Dir(source)))
	defer server.Close()
	defer func(was string) { pinnedManifests = was }(pinnedManifests)

	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())

	pinnedManifests = server.URL + "/core-install.yaml"
	_, err := manifests(t.Context(), pinnedManifests)
	assert.ErrorContains(t, err, "does not have the checksum that awslab has pinned")
	pinnedManifests = server.URL + "/install.yaml"
	_, err = manifests(t.Context(), pinnedManifests)
	assert.NoError(t, err)
}
