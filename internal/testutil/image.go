package testutil

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"io"
	"testing"
	"testing/fstest"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"
)

// Image is a container image with one file.
func Image(t testing.TB, architecture, file, content string) v1.Image {
	t.Helper()
	var data bytes.Buffer
	files := tar.NewWriter(&data)
	require.NoError(t, files.AddFS(fstest.MapFS{file: {Data: []byte(content), Mode: 0o755}}))
	require.NoError(t, files.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(data.Bytes())), nil
	})
	require.NoError(t, err)
	config := &v1.ConfigFile{OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"}}
	image, err := mutate.ConfigFile(empty.Image, config)
	require.NoError(t, err)
	image, err = mutate.AppendLayers(image, layer)
	require.NoError(t, err)
	return image
}

// DockerSave is an image's archive as `docker save` writes it, with layers that are not compressed.
func DockerSave(t testing.TB, tag string, image v1.Image) []byte {
	t.Helper()
	config, err := image.RawConfigFile()
	require.NoError(t, err)
	content := fstest.MapFS{"config.json": {Data: config}}
	entry := tarball.Descriptor{Config: "config.json", RepoTags: []string{tag}}
	layers, err := image.Layers()
	require.NoError(t, err)
	for _, layer := range layers {
		digest, err := layer.DiffID()
		require.NoError(t, err)
		stream, err := layer.Uncompressed()
		require.NoError(t, err)
		plain, err := io.ReadAll(stream)
		require.NoError(t, err)
		require.NoError(t, stream.Close())
		file := "blobs/sha256/" + digest.Hex
		content[file] = &fstest.MapFile{Data: plain}
		entry.Layers = append(entry.Layers, file)
	}
	manifest, err := json.Marshal(tarball.Manifest{entry})
	require.NoError(t, err)
	content["manifest.json"] = &fstest.MapFile{Data: manifest}

	var data bytes.Buffer
	files := tar.NewWriter(&data)
	require.NoError(t, files.AddFS(content))
	require.NoError(t, files.Close())
	return data.Bytes()
}
