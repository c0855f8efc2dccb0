package node

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/versions"
)

// onDemand is a registry that makes a package when it is first asked for, so that a lab pays only for those it uses.
type onDemand struct {
	http.Handler
	mu    sync.Mutex
	store *images.Store
	// taken has the tags of the loaded images, and of the packages that have been made.
	taken []string
}

var packagePath = regexp.MustCompile(`^/v2/crossplane-contrib/([\w-]+)/(?:manifests/([^/]+)|tags/list)$`)

func (o *onDemand) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m := packagePath.FindStringSubmatch(r.URL.Path)
	if m != nil && !strings.HasPrefix(r.UserAgent(), images.Writer) {
		if err := o.provide(r.Context(), m[1], m[2]); err != nil {
			// The request may be for a loaded version, which is there all the same.
			log.Printf("cannot make package %s: %s", m[1], err)
		}
	}
	o.Handler.ServeHTTP(w, r)
}

// provide makes the version of a package that a request names, or all versions for a list of them.
func (o *onDemand) provide(ctx context.Context, name, reference string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	tags := images.Versions(name)
	switch {
	case slices.Contains(tags, reference):
		tags = []string{reference}
	case reference != "":
		// A digest follows a request for its tag, or is that of the pinned version.
		tags = tags[:1]
	}
	for _, tag := range tags {
		image := versions.Mirrored(Registry, versions.PackageSource+name+":"+tag)
		if o.store == nil || slices.Contains(o.taken, image) {
			continue
		}
		if err := o.store.PushPackage(ctx, name, tag); err != nil {
			return err
		}
		o.taken = append(o.taken, image)
	}
	return nil
}

// blobs is where the registry keeps layers.
const blobs = nodeDir + "/scratch/blobs"

// serveImages starts the node's registry, with our images and those that the user has loaded.
func serveImages(ctx context.Context, spec Spec) error {
	if err := os.MkdirAll(blobs+"/sha256", 0o700); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", Registry)
	if err != nil {
		return err
	}
	handler := &onDemand{Handler: registry.New(
		registry.Logger(log.New(io.Discard, "", 0)), registry.WithBlobHandler(registry.NewDiskBlobHandler(blobs)))}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	// Nothing may pull a package before the loaded ones are there.
	handler.mu.Lock()
	defer handler.mu.Unlock()
	go server.Serve(listener) //nolint:errcheck // it ends with the node
	handler.store, err = images.Push(ctx, Registry, spec.Tools, spec.ArgoCD)
	if err != nil {
		return err
	}
	for _, image := range spec.Loaded {
		handler.taken = append(handler.taken, versions.Mirrored(Registry, image.Name))
	}
	// These come last, and so take the tag from an image of ours.
	if err := publish(ctx, spec.Loaded); err != nil {
		return err
	}
	return serveApps(ctx)
}

// publish puts loaded images into the node's registry, which stands in for the registry of each.
func publish(ctx context.Context, loaded []lab.Image) error {
	// The registry finds the loaded layers by these links, so none is copied or held in memory.
	for _, file := range archive.Blobs(loadedDir) {
		err := os.Symlink(file, filepath.Join(blobs, "sha256", filepath.Base(file)))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	for _, image := range loaded {
		if err := redirect(image); err != nil {
			return err
		}
		content, err := archive.Open(loadedDir, image)
		if err != nil {
			return err
		}
		tag, err := name.ParseReference(versions.Mirrored(Registry, image.Name))
		if err != nil {
			return err
		}
		if err := remote.Write(tag, content, remote.WithContext(ctx), remote.WithUserAgent(images.Writer)); err != nil {
			return err
		}
	}
	return nil
}

// redirect sends containerd to the node's registry, and nowhere else, for that of an image.
func redirect(image lab.Image) error {
	tag, err := name.NewTag(image.Name)
	if err != nil {
		return err
	}
	hosts, err := os.ReadFile(etc + "/registries/" + Registry + "/hosts.toml")
	if err != nil {
		return err
	}
	return lab.WriteFile(etc+"/registries/"+archive.Host(tag)+"/hosts.toml", hosts)
}

// withdraw takes a loaded image's tag out of the node's registry.
func withdraw(ctx context.Context, image lab.Image) error {
	tag, err := name.ParseReference(versions.Mirrored(Registry, image.Name))
	if err != nil {
		return err
	}
	err = remote.Delete(tag, remote.WithContext(ctx), remote.WithUserAgent(images.Writer))
	refusal, ok := errors.AsType[*transport.Error](err)
	if ok && refusal.StatusCode == http.StatusNotFound {
		return nil
	}
	return err
}
