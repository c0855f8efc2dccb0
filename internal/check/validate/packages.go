package validate

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/versions"
)

// FromPackages reads the provider's packages, and keeps their CRDs in a folder.
func FromPackages(mirror, version, cache string) *Schemas {
	locate := func(service string) (image, file string) {
		image = kube.ProviderName(service)
		if service == family {
			image = "provider-family-aws"
		}
		image = versions.Mirrored(mirror, versions.PackageSource+image+":"+version)
		return image, filepath.Join(cache, fmt.Sprintf("%.12x.yaml", sha256.Sum256([]byte(image))))
	}
	return &Schemas{
		Origin: "provider " + version,
		AtHand: func(service string) bool {
			_, file := locate(service)
			_, err := os.Stat(file)
			return err == nil
		},
		load: func(ctx context.Context, service string) ([]definition, error) {
			image, file := locate(service)
			data, err := os.ReadFile(file)
			if err != nil {
				if data, err = pull(ctx, image); err != nil {
					return nil, fmt.Errorf("cannot get the schemas from %s: %w; start the stack, or name a folder of CRDs with --crds", image, err)
				}
				// Without a cache it is only slower.
				_ = lab.WriteFile(file, data)
			}
			return parse(string(data), service)
		},
	}
}

// pull fetches a package's manifest, without the large layer that has its program.
func pull(ctx context.Context, image string) ([]byte, error) {
	ref, err := name.ParseReference(image)
	if err != nil {
		return nil, err
	}
	found, err := remote.Image(ref, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if err != nil {
		return nil, err
	}
	index, err := found.Manifest()
	if err != nil {
		return nil, err
	}
	layers := index.Layers
	if i := slices.IndexFunc(layers, func(l v1.Descriptor) bool { return l.Annotations["io.crossplane.xpkg"] == "base" }); i >= 0 {
		layers = layers[i : i+1]
	}
	for _, descriptor := range slices.Backward(layers) {
		layer, err := found.LayerByDigest(descriptor.Digest)
		if err != nil {
			return nil, err
		}
		if data, err := extract(layer); !errors.Is(err, io.EOF) {
			return data, err
		}
	}
	return nil, errors.New("it has no package.yaml")
}

func extract(layer v1.Layer) ([]byte, error) {
	stream, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, err
		}
		if path.Clean("/"+header.Name) == "/package.yaml" {
			return io.ReadAll(archive)
		}
	}
}
