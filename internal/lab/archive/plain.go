package archive

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// stored is an image whose layers have gzip's framing, and are not compressed. `docker save` writes plain layers,
// and the library would compress each of them anew whenever it needs the digest or the content.
type stored struct {
	config   []byte
	manifest v1.Manifest
	layers   map[v1.Hash]v1.Layer
}

// dockerImage opens an image of a Docker archive, as a stored one if its layers are plain.
func dockerImage(open tarball.Opener, entry tarball.Descriptor, tag *name.Tag) (v1.Image, error) {
	image, err := tarball.Image(open, tag)
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	if len(entry.Layers) == 0 || len(config.RootFS.DiffIDs) == 0 {
		return image, nil
	}
	// A wrong guess costs only time.
	first := path.Base(entry.Layers[0])
	if !strings.HasSuffix(first, ".tar") && first != config.RootFS.DiffIDs[0].Hex {
		return image, nil
	}

	s := &stored{layers: map[v1.Hash]v1.Layer{}}
	s.config, err = image.RawConfigFile()
	if err != nil {
		return nil, err
	}
	configName, err := image.ConfigName()
	if err != nil {
		return nil, err
	}
	s.manifest = v1.Manifest{
		SchemaVersion: 2, MediaType: types.DockerManifestSchema2,
		Config: v1.Descriptor{MediaType: types.DockerConfigJSON, Size: int64(len(s.config)), Digest: configName},
	}
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	for _, plain := range layers {
		if err := s.add(plain); err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
	}
	return partial.CompressedToImage(s)
}

func (s *stored) add(plain v1.Layer) error {
	layer, err := tarball.LayerFromOpener(plain.Uncompressed, tarball.WithCompressionLevel(gzip.NoCompression))
	if err != nil {
		return err
	}
	descriptor, err := partial.Descriptor(layer)
	if err != nil {
		return err
	}
	s.manifest.Layers = append(s.manifest.Layers, *descriptor)
	s.layers[descriptor.Digest] = layer
	return nil
}

func (s *stored) RawConfigFile() ([]byte, error) { return s.config, nil }

func (s *stored) RawManifest() ([]byte, error) { return json.Marshal(s.manifest) }

func (s *stored) MediaType() (types.MediaType, error) { return s.manifest.MediaType, nil }

func (s *stored) LayerByDigest(digest v1.Hash) (partial.CompressedLayer, error) {
	layer, found := s.layers[digest]
	if !found {
		return nil, fmt.Errorf("it has no layer %s", digest)
	}
	return layer, nil
}
