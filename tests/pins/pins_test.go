// Package pins checks that all that awslab pins is published.
package pins

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
)

func images(t *testing.T) []string {
	services := map[string]bool{}
	for _, kind := range awsapi.Kinds() {
		services[kind.Service] = true
	}
	all := versions.Images(slices.Collect(maps.Keys(services)))
	for _, e := range testutil.Config(t, "lab").Engines() {
		all = slices.AppendSeq(all, maps.Values(e.Images))
	}
	return all
}

// checkImage fails unless a registry serves the image for both kinds of machine that awslab is released for.
func checkImage(ctx context.Context, image string) error {
	ref, err := name.ParseReference(image)
	if err != nil {
		return err
	}
	index, err := remote.Index(ref, remote.WithContext(ctx))
	if err != nil {
		return err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return err
	}
	for _, arch := range []string{"amd64", "arm64"} {
		fits := func(d v1.Descriptor) bool {
			return d.Platform != nil && d.Platform.Satisfies(v1.Platform{OS: "linux", Architecture: arch})
		}
		if !slices.ContainsFunc(manifest.Manifests, fits) {
			return fmt.Errorf("%s has no image for linux/%s", image, arch)
		}
	}
	return nil
}

func checkDownload(url, sum string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", url, response.Status)
	}
	if sum == "" {
		return nil
	}
	data, err := io.ReadAll(response.Body)
	if err == nil && fmt.Sprintf("%x", sha256.Sum256(data)) != sum {
		return fmt.Errorf("%s has another checksum", url)
	}
	return err
}

func TestEveryPinIsPublished(t *testing.T) {
	if os.Getenv("AWSLAB_CHECK_PINS") == "" {
		t.Skip("this asks the public registries; set AWSLAB_CHECK_PINS=1, as the pins workflow does")
	}
	for _, image := range images(t) {
		assert.NoError(t, checkImage(t.Context(), image), image)
	}
	for url, sum := range versions.Downloads() {
		assert.NoError(t, checkDownload(url, sum))
	}
}

func TestTheListHasEveryImageThatTheProgramInstalls(t *testing.T) {
	pinned := strings.Join(images(t), " ")
	form := regexp.MustCompile(`\b[a-z.]+\.(?:io|aws)/[a-z0-9/-]+:v?\d+\.[\w.-]+`)
	seen := map[string]bool{}
	for _, pattern := range []string{"*.golden", "values/*/*.yaml"} {
		files, _ := filepath.Glob(filepath.Join(testutil.Root(), "platform", "testdata", pattern))
		for _, file := range files {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			for _, image := range form.FindAllString(string(data), -1) {
				seen[image] = true
			}
		}
	}
	assert.Greater(t, len(seen), 15)
	for image := range seen {
		assert.Contains(t, pinned, image)
	}
}

func TestTheChecksFailOnWhatIsMissingOrChanged(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository := strings.TrimPrefix(server.URL, "http://") + "/app"
	var index v1.ImageIndex = empty.Index
	for _, arch := range []string{"amd64", "arm64"} {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        testutil.Image(t, arch, "app", "text"),
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
		tag, err := name.NewTag(repository + ":to-" + arch)
		require.NoError(t, err)
		require.NoError(t, remote.WriteIndex(tag, index))
	}
	assert.NoError(t, checkImage(t.Context(), repository+":to-arm64"))
	assert.ErrorContains(t, checkImage(t.Context(), repository+":to-amd64"), "no image for linux/arm64")
	assert.ErrorContains(t, checkImage(t.Context(), repository+":none"), "MANIFEST_UNKNOWN")
	assert.ErrorContains(t, checkImage(t.Context(), repository+":to-arm64@"+versions.LocalStackDigest), "MANIFEST_UNKNOWN")

	assert.NoError(t, checkDownload(server.URL+"/v2/", fmt.Sprintf("%x", sha256.Sum256(nil))))
	assert.ErrorContains(t, checkDownload(server.URL+"/v2/", versions.ArgoCDManifestsSum), "another checksum")
	assert.ErrorContains(t, checkDownload(server.URL+"/none", ""), "404")
}
