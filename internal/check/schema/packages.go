package schema

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/xpkg"
	"k8s-lab.local/awslab/internal/versions"
)

// FromPackages reads the provider's packages, and keeps their CRDs in a folder.
func FromPackages(mirror, version, cache string) *Provider {
	locate := func(service string) (image, file string) {
		image = kube.ProviderName(service)
		if service == family {
			image = "provider-family-aws"
		}
		image = versions.Mirrored(mirror, versions.PackageSource+image+":"+version)
		return image, filepath.Join(cache, fmt.Sprintf("%.12x.yaml", sha256.Sum256([]byte(image))))
	}
	return &Provider{
		origin: "provider " + version,
		atHand: func(service string) bool {
			_, file := locate(service)
			_, err := os.Stat(file)
			return err == nil
		},
		load: func(ctx context.Context, service string) ([]crd, error) {
			image, file := locate(service)
			if data, err := os.ReadFile(file); err == nil {
				return parse(string(data), service)
			}
			data, err := pull(ctx, image)
			if err != nil {
				return nil, fmt.Errorf("%w from %s: %w", errDownload, image, err)
			}
			// Without a cache it is only slower.
			_ = lab.WriteFile(file, data)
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
	login := remote.WithAuthFromKeychain(authn.DefaultKeychain)
	// A network that drops packets must not hold the check up for minutes.
	soon, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if _, err := remote.Get(ref, remote.WithContext(soon), login, remote.WithRetryBackoff(remote.Backoff{Steps: 1})); err != nil {
		return nil, err
	}
	found, err := remote.Image(ref, remote.WithContext(ctx), login)
	if err != nil {
		return nil, err
	}
	return xpkg.Read(found)
}
