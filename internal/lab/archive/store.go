package archive

import (
	"cmp"
	"path/filepath"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/match"

	"k8s-lab.local/awslab/internal/lab"
)

const nameAnnotation = "org.opencontainers.image.ref.name"

// Merge adds images to a lab's list. Each takes the place of an earlier one of
// its name, or of another version of its package.
func Merge(loaded []lab.Image, images []Image) []lab.Image {
	loaded = slices.Clone(loaded)
	for _, image := range images {
		same := func(i lab.Image) bool { return cmp.Or(i.Package, i.Name) == cmp.Or(image.Package, image.Name) }
		loaded = append(slices.DeleteFunc(loaded, same), image.Image)
	}
	slices.SortFunc(loaded, func(a, b lab.Image) int { return cmp.Compare(a.Name, b.Name) })
	return loaded
}

// Keep copies images into the layout in dir, so that the lab no longer needs their files.
func Keep(dir string, images []Image) error {
	if len(images) == 0 {
		return nil
	}
	store, err := layout.FromPath(dir)
	if err != nil {
		store, err = layout.Write(dir, empty.Index)
	}
	if err != nil {
		return err
	}
	for _, image := range images {
		digest, err := v1.NewHash(image.Digest)
		if err != nil {
			return err
		}
		if err := store.ReplaceImage(image.Content, match.Digests(digest)); err != nil {
			return err
		}
	}
	return nil
}

// Open returns an image that Keep has stored.
func Open(dir string, image lab.Image) (v1.Image, error) {
	digest, err := v1.NewHash(image.Digest)
	if err != nil {
		return nil, err
	}
	return layout.Path(dir).Image(digest)
}

// Prune removes from the layout in dir all that is not in loaded. The folder stays, since a node may have it mounted.
func Prune(dir string, loaded []lab.Image) error {
	if len(Blobs(dir)) == 0 {
		return nil
	}
	store := layout.Path(dir)
	err := store.RemoveDescriptors(func(d v1.Descriptor) bool {
		return !slices.ContainsFunc(loaded, func(i lab.Image) bool { return i.Digest == d.Digest.String() })
	})
	if err != nil {
		return err
	}
	unused, err := store.GarbageCollect()
	if err != nil {
		return err
	}
	for _, blob := range unused {
		if err := store.RemoveBlob(blob); err != nil {
			return err
		}
	}
	return nil
}

// Blobs lists the files of the layers, configs and manifests in dir, each named by its SHA-256.
func Blobs(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "blobs", "sha256", "*"))
	return files
}
