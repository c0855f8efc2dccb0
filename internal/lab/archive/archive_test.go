package archive_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
)

func docker(t *testing.T, tag string, image v1.Image) []byte {
	var ref name.Reference
	if tag != "" {
		parsed, err := name.NewTag(tag)
		require.NoError(t, err)
		ref = parsed
	}
	var data bytes.Buffer
	require.NoError(t, tarball.Write(ref, image, &data))
	return data.Bytes()
}

// oci is an archive whose one name leads to an image for this machine and one for another.
func oci(t *testing.T, tag string, image v1.Image) []byte {
	platforms := mutate.AppendManifests(empty.Index,
		mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: runtime.GOARCH}}},
		mutate.IndexAddendum{Add: testutil.Image(t, "s390x", "a", "b"), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: "s390x"}}})
	dir := t.TempDir()
	_, err := layout.Write(dir, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{
		Add: platforms, Descriptor: v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": tag}},
	}))
	require.NoError(t, err)
	var data bytes.Buffer
	files := tar.NewWriter(&data)
	require.NoError(t, files.AddFS(os.DirFS(dir)))
	require.NoError(t, files.Close())
	return data.Bytes()
}

func gzipped(t *testing.T, plain []byte) []byte {
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	_, err := packed.Write(plain)
	require.NoError(t, err)
	require.NoError(t, packed.Close())
	return data.Bytes()
}

func read(t *testing.T, data []byte) ([]archive.Image, error) {
	file := filepath.Join(t.TempDir(), "my archive.tar")
	require.NoError(t, os.WriteFile(file, data, 0o600))
	return archive.Read(file, t.TempDir(), "v2.6.0")
}

func xpkg(t *testing.T, kind, name string) v1.Image {
	return testutil.Image(t, runtime.GOARCH, "package.yaml",
		"# A comment.\n---\napiVersion: meta.pkg.crossplane.io/v1\nkind: "+kind+"\nmetadata: {name: "+name+"}\n")
}

func TestEachFormatGivesItsImageUnderTheRightName(t *testing.T) {
	app, source := testutil.Image(t, runtime.GOARCH, "app", "program"), versions.PackageSource
	for _, c := range []struct {
		data []byte
		want string
	}{
		{docker(t, "app:1", app), "docker.io/library/app:1"},
		{testutil.DockerSave(t, "app:2", app), "docker.io/library/app:2"},
		{gzipped(t, docker(t, "gresau/localstack-persist:4.14.0", app)), versions.LocalStackImage},
		{oci(t, "registry.example.com/team/app:2", app), "registry.example.com/team/app:2"},
		{docker(t, "", xpkg(t, "Provider", "provider-aws-s3")), source + "provider-aws-s3:v2.6.0"},
		{docker(t, "", xpkg(t, "Function", versions.FunctionName)), versions.FunctionPackage},
		{docker(t, "", xpkg(t, "Function", "function-mine")), source + "function-mine:v0.0.0"},
		{docker(t, "ghcr.io/x/anything:v2.7.0", xpkg(t, "Provider", "provider-family-aws")), source + "provider-family-aws:v2.7.0"},
		{oci(t, "v1.2.3", xpkg(t, "Provider", "provider-helm")), source + "provider-helm:v1.2.3"},
	} {
		images, err := read(t, c.data)
		require.NoError(t, err, c.want)
		require.Len(t, images, 1, c.want)
		assert.Equal(t, c.want, images[0].Name)
		assert.Equal(t, strings.HasPrefix(c.want, source), images[0].Package != "", c.want)
	}
}

func TestABrokenArchiveIsRefusedWithItsCause(t *testing.T) {
	app := testutil.Image(t, runtime.GOARCH, "app", strings.Repeat("program", 99))
	flipped := func(data []byte) []byte {
		data[bytes.Index(data, []byte{0x1f, 0x8b, 8})+20] ^= 1
		return data
	}
	whole, plain := docker(t, "app:1", app), testutil.DockerSave(t, "app:1", app)
	for _, c := range []struct {
		data []byte
		says string
	}{
		{nil, "neither the manifest.json"},
		{[]byte(strings.Repeat("<html>", 200)), "not a whole tar archive"},
		{whole[:len(whole)/3], "my archive.tar"},
		{gzipped(t, whole)[:200], "unexpected EOF"},
		{flipped(docker(t, "app:1", app)), "damaged"},
		{bytes.Replace(plain, []byte("program"), []byte("changed"), 1), "damaged"},
		{plain[:bytes.Index(plain, []byte("program"))], "my archive.tar"},
		{docker(t, "", app), "no name with a tag"},
		{oci(t, "latest", app), "no name with a tag"},
		{docker(t, "app:1", testutil.Image(t, "s390x", "app", "")), "built for s390x"},
		{docker(t, "", xpkg(t, "Configuration", "mine")), "a Configuration package"},
		{docker(t, "", xpkg(t, "Function", "../Mine")), "which Kubernetes refuses"},
	} {
		_, err := read(t, c.data)
		assert.ErrorContains(t, err, c.says)
		assert.ErrorContains(t, err, "--load: cannot use ")
	}
}

func TestALabKeepsTheLatestOfEachNameAndNothingElse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "images")
	first, err := read(t, docker(t, "app:1", testutil.Image(t, runtime.GOARCH, "app", "one")))
	require.NoError(t, err)
	second, err := read(t, testutil.DockerSave(t, "app:1", testutil.Image(t, runtime.GOARCH, "app", "two")))
	require.NoError(t, err)
	require.NoError(t, archive.Keep(dir, first))
	require.NoError(t, archive.Keep(dir, second))
	require.NoError(t, os.Remove(second[0].File))

	loaded := archive.Merge(archive.Merge(nil, first), second)
	require.Len(t, loaded, 1)
	require.NoError(t, archive.Prune(dir, loaded))
	kept, err := archive.Open(dir, loaded[0])
	require.NoError(t, err)
	assert.NoError(t, validate.Image(kept))
	assert.Len(t, archive.Blobs(dir), 3, "one manifest, one config and one layer")
	require.NoError(t, archive.Prune(dir, nil))
	assert.Empty(t, archive.Blobs(dir))
	assert.DirExists(t, dir)
}
