// Package xpkg reads Crossplane packages, which are images with a package.yaml.
package xpkg

import (
	"archive/tar"
	"errors"
	"io"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

// A package has its objects in File. It may mark the layer with that file by the annotation LayerKey: BaseLayer.
const (
	File      = "/package.yaml"
	LayerKey  = "io.crossplane.xpkg"
	BaseLayer = "base"
)

// ErrNotAPackage is the error for an image that has no File.
var ErrNotAPackage = errors.New("it has no package.yaml")

// Read returns the text of an image's package.yaml. If a layer is marked as the one with that file, it reads no
// other, and so does not fetch the package's program.
func Read(image v1.Image) ([]byte, error) {
	stream, err := open(image)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	files := tar.NewReader(stream)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil, ErrNotAPackage
		}
		if err != nil {
			return nil, err
		}
		if path.Join("/", header.Name) == File {
			return io.ReadAll(files)
		}
	}
}

// open returns a tar archive of the marked layer, or else of all the image's files.
func open(image v1.Image) (io.ReadCloser, error) {
	manifest, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	for _, descriptor := range manifest.Layers {
		if descriptor.Annotations[LayerKey] != BaseLayer {
			continue
		}
		layer, err := image.LayerByDigest(descriptor.Digest)
		if err != nil {
			return nil, err
		}
		return layer.Uncompressed()
	}
	return mutate.Extract(image), nil
}
