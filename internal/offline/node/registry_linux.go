package node

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/versions"
)

// onDemand is a registry that makes a package when it is first asked for, so that a lab pays only for those it uses.
type onDemand struct {
	http.Handler
	mu    sync.Mutex
	store *images.Store
	// taken has the tags of the loaded images, and made the packages that have been asked for.
	taken []string
	made  map[string]bool
}

var packagePath = regexp.MustCompile(`^/v2/crossplane-contrib/([\w-]+)/`)

func (o *onDemand) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m := packagePath.FindStringSubmatch(r.URL.Path)
	if m != nil && !strings.HasPrefix(r.UserAgent(), images.Writer) {
		if err := o.provide(r.Context(), m[1]); err != nil {
			// The request may be for a loaded version, which is there all the same.
			log.Printf("cannot make package %s: %s", m[1], err)
		}
	}
	o.Handler.ServeHTTP(w, r)
}

func (o *onDemand) provide(ctx context.Context, name string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.made[name] || o.store == nil {
		return nil
	}
	err := o.store.PushPackage(ctx, name, o.taken)
	o.made[name] = err == nil
	return err
}

// serveImages starts the node's registry, with our images and those that the user has loaded.
func serveImages(ctx context.Context, spec Spec) error {
	// The registry finds the loaded layers by these links, so none is copied or held in memory.
	const blobs = nodeDir + "/scratch/blobs"
	if err := os.MkdirAll(blobs+"/sha256", 0o700); err != nil {
		return err
	}
	for _, file := range archive.Blobs(loadedDir) {
		if err := os.Symlink(file, filepath.Join(blobs, "sha256", filepath.Base(file))); err != nil {
			return err
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", Registry)
	if err != nil {
		return err
	}
	handler := &onDemand{made: map[string]bool{}, Handler: registry.New(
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
	// These come last, and so take the tag from an image of ours.
	for _, image := range spec.Loaded {
		content, err := archive.Open(loadedDir, image)
		if err != nil {
			return err
		}
		handler.taken = append(handler.taken, versions.Mirrored(Registry, image.Name))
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
