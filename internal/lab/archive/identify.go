package archive

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/mod/semver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/yaml"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/xpkg"
	"k8s-lab.local/awslab/internal/versions"
)

// identify names an image.
func identify(f found, providerVersion string) (lab.Image, error) {
	digest, err := f.content.Digest()
	if err != nil {
		return lab.Image{}, err
	}
	image := lab.Image{Digest: digest.String()}
	text, err := xpkg.Read(f.content)
	if errors.Is(err, xpkg.ErrNotAPackage) {
		image.Name, err = fullName(f.tag)
		return image, err
	}
	if err != nil {
		return image, err
	}
	meta, err := packageMeta(text)
	switch {
	case err != nil:
		return image, err
	case meta.Kind != "Provider" && meta.Kind != "Function":
		return image, fmt.Errorf("it is a %s package, and only a Provider or Function can be loaded", meta.Kind)
	case len(validation.IsDNS1123Label(meta.Name)) > 0:
		return image, fmt.Errorf("its package.yaml has the name %q, which Kubernetes refuses", meta.Name)
	}
	// A package is named by its own metadata, under the registry that awslab installs from, since an .xpkg file
	// has no name and the members of a provider family must share one.
	image.Kind, image.Package = meta.Kind, meta.Name
	image.Name = versions.PackageSource + meta.Name + ":" + packageVersion(meta.Name, f.tag, providerVersion)
	return image, nil
}

func parseTag(text string, options ...name.Option) (name.Tag, error) {
	tag, err := name.NewTag(text, options...)
	if err != nil {
		return tag, fmt.Errorf("%q is not an image's name and tag", text)
	}
	return tag, nil
}

var errNoTag = errors.New("its image has no name with a tag")

// fullName is an image's name as the kubelet writes it, such as docker.io/library/redis:7.
func fullName(text string) (string, error) {
	if text == "" {
		return "", errNoTag
	}
	tag, err := parseTag(text, name.WithDefaultTag(""))
	if err != nil {
		return "", err
	}
	if tag.TagStr() == "" {
		return "", errNoTag
	}
	return Host(tag) + "/" + tag.RepositoryStr() + ":" + tag.TagStr(), nil
}

// Host is an image's registry as containerd calls it.
func Host(tag name.Tag) string {
	if tag.RegistryStr() == name.DefaultRegistry {
		return "docker.io"
	}
	return tag.RegistryStr()
}

// packageVersion is the version in the name that a package's archive gives it, or else the one that the stack installs.
func packageVersion(packageName, archiveName, providerVersion string) string {
	tag, err := name.NewTag(archiveName)
	switch {
	case semver.IsValid(archiveName):
		// An OCI archive may name an image by its tag alone.
		return archiveName
	case err == nil && semver.IsValid(tag.TagStr()):
		return tag.TagStr()
	case versions.InAWSFamily(packageName):
		return providerVersion
	case packageName == versions.FunctionName:
		return versions.Function
	}
	return "v0.0.0"
}

// packageMeta returns the object of a package.yaml that describes the package.
func packageMeta(text []byte) (metav1.PartialObjectMetadata, error) {
	documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var meta metav1.PartialObjectMetadata
		if err := documents.Decode(&meta); err != nil {
			return meta, fmt.Errorf("its package.yaml has no Provider or Function: %w", err)
		}
		if meta.GroupVersionKind().Group == "meta.pkg.crossplane.io" {
			return meta, nil
		}
	}
}
