// Package archive reads the images and Crossplane packages that `awslab up --load`
// is given, and keeps them in the lab's folder as an OCI layout.
package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"k8s-lab.local/awslab/internal/lab"
)

// Image is one image of an archive, checked and named.
type Image struct {
	lab.Image
	Content v1.Image
}

// found is an image with the name that its archive gives it, if any.
type found struct {
	tag     string
	content v1.Image
}

// Read unpacks an archive into a new folder under scratch, where its images stay until Keep.
// A package of the AWS provider that has no tag gets providerVersion.
func Read(file, scratch, providerVersion string) ([]Image, error) {
	images, err := read(file, scratch, providerVersion)
	if err != nil {
		return nil, fmt.Errorf("--load: cannot use %s: %w; pass a whole file from `docker save NAME:TAG`, "+
			"`skopeo copy` or `crossplane xpkg build`", file, err)
	}
	return images, nil
}

func read(file, scratch, providerVersion string) ([]Image, error) {
	dir, err := os.MkdirTemp(scratch, "archive-")
	if err != nil {
		return nil, err
	}
	plain, err := decompressed(file, filepath.Join(dir, "archive.tar"))
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return os.Open(plain) }
	var all []found
	manifest, notDocker := tarball.LoadManifest(open)
	if notDocker == nil {
		all, err = dockerImages(open, manifest)
	} else {
		all, err = ociImages(plain, dir)
	}
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("it has no image for linux/%s", runtime.GOARCH)
	}
	var images []Image
	for _, f := range all {
		if err := check(f.content); err != nil {
			return nil, err
		}
		image, err := identify(f, providerVersion)
		if err != nil {
			return nil, err
		}
		image.File = file
		images = append(images, Image{image, f.content})
	}
	return images, nil
}

// decompressed returns the path of a plain tar archive: file itself, or target if file is gzipped.
func decompressed(file, target string) (string, error) {
	source, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer source.Close()
	buffered := bufio.NewReader(source)
	magic, _ := buffered.Peek(2)
	if !bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		return filepath.Abs(file)
	}
	plain, err := gzip.NewReader(buffered)
	if err != nil {
		return "", err
	}
	return target, writeFile(target, plain)
}

func writeFile(file string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	target, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, content)
	return errors.Join(err, target.Close())
}

func dockerImages(open tarball.Opener, manifest tarball.Manifest) (all []found, _ error) {
	for _, entry := range manifest {
		if len(entry.RepoTags) == 0 {
			content, err := dockerImage(open, entry, nil)
			if err != nil {
				return nil, err
			}
			all = append(all, found{"", content})
		}
		for _, text := range entry.RepoTags {
			tag, err := parseTag(text)
			if err != nil {
				return nil, err
			}
			content, err := dockerImage(open, entry, &tag)
			if err != nil {
				return nil, err
			}
			all = append(all, found{text, content})
		}
	}
	return all, nil
}

func ociImages(archive, dir string) ([]found, error) {
	source, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	files := tar.NewReader(source)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("it is not a whole tar archive: %w", err)
		}
		name := path.Clean(header.Name)
		if header.Typeflag == tar.TypeReg && (name == "index.json" || strings.HasPrefix(name, "blobs/")) {
			if err := writeFile(filepath.Join(dir, name), files); err != nil {
				return nil, err
			}
		}
	}
	index, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, errors.New("it has neither the manifest.json of a Docker archive nor the index.json of an OCI archive")
	}
	return indexed(index, "")
}

// indexed lists an index's images for this machine. Those of a nested index inherit its name.
func indexed(index v1.ImageIndex, inherited string) (all []found, _ error) {
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	for _, d := range manifest.Manifests {
		tag := cmp.Or(d.Annotations["io.containerd.image.name"], d.Annotations[nameAnnotation], inherited)
		switch {
		case d.MediaType.IsIndex():
			child, err := index.ImageIndex(d.Digest)
			if err != nil {
				return nil, err
			}
			more, err := indexed(child, tag)
			if err != nil {
				return nil, err
			}
			all = append(all, more...)
		case d.Platform == nil || (d.Platform.OS == "linux" && d.Platform.Architecture == runtime.GOARCH):
			content, err := index.Image(d.Digest)
			if err != nil {
				return nil, err
			}
			all = append(all, found{tag, content})
		}
	}
	return all, nil
}

// check reads every layer, and compares it with its digest.
func check(image v1.Image) error {
	if err := validate.Image(image); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	config, err := image.ConfigFile()
	if err == nil && config.Architecture != "" && config.Architecture != runtime.GOARCH {
		return fmt.Errorf("it is built for %s, and this machine is %s", config.Architecture, runtime.GOARCH)
	}
	return err
}
