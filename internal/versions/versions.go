// Package versions holds every version that awslab installs or builds.
package versions

import (
	"path"
	"strings"
)

// What the program installs.
const (
	Crossplane      = "2.4.3"
	CrossplaneRepo  = "https://charts.crossplane.io/stable"
	CrossplaneImage = "xpkg.crossplane.io/crossplane/crossplane"
	// CrossplaneChartSum covers the chart's templates and values. See components/crossplane/chart.go.
	CrossplaneChartSum = "b735716970f630b52fd10d1b3a28e13171e9eef6239b97e5eb43759c64fe17e6"
	// CrossplaneWorkers is its own default for the reconciles at once.
	CrossplaneWorkers = 100
	// CrossplaneTunable is the first version that takes awslab's flags.
	CrossplaneTunable = "v2.4.0"

	Provider = "v2.6.0"
	// PackageRegistry serves every package. Members of a provider family may
	// read each other's kinds only if they share a registry and organisation.
	PackageRegistry = "xpkg.crossplane.io"
	PackageSource   = PackageRegistry + "/crossplane-contrib/"

	// FamilyName is the package that has the provider's config kinds.
	FamilyName = "provider-family-aws"

	Function        = "v0.13.2"
	FunctionName    = "function-go-templating"
	FunctionPackage = PackageSource + FunctionName + ":" + Function

	// The other functions that awslab:functions knows by name.
	PatchAndTransformName  = "function-patch-and-transform"
	PatchAndTransform      = "v0.11.3"
	EnvironmentConfigsName = "function-environment-configs"
	EnvironmentConfigs     = "v0.9.3"
	AutoReadyName          = "function-auto-ready"
	AutoReady              = "v0.7.0"
	ExtraResourcesName     = "function-extra-resources"
	ExtraResources         = "v0.4.1"

	// The provider that awslab:providers knows by name. It has no namespaced kinds; those came with version 1.
	KubernetesProviderName    = "provider-kubernetes"
	KubernetesProvider        = "v0.17.1"
	KubernetesProviderPackage = PackageSource + KubernetesProviderName + ":" + KubernetesProvider
	// NamespacedKubernetesProvider is a version that has them.
	NamespacedKubernetesProvider = "v1.4.1"

	// LocalStack is the last release that starts without an account.
	LocalStack = "4.14.0"
	// LocalStackImage adds the persistence that the community edition lacks.
	LocalStackImage    = "docker.io/gresau/localstack-persist:" + LocalStack
	LocalStackProImage = "docker.io/localstack/localstack-pro:" + LocalStack
	// LocalStackDigest is that of LocalStackImage, whose tag its one maintainer could move.
	LocalStackDigest = "sha256:02045e045f1f3868c3cadef78de2a7c048840f48ffd506babf4a36f42a4845ba"
	DockerImage      = "docker.io/library/docker:28.5.1-dind"

	// Traefik must not be 3.6.4 to 3.6.6, which refuse %2F in a path.
	Traefik      = "3.7.1"
	TraefikImage = "docker.io/library/traefik:v" + Traefik

	ArgoCD          = "v3.2.11"
	ArgoCDImage     = "quay.io/argoproj/argocd:" + ArgoCD
	ArgoCDManifests = "https://raw.githubusercontent.com/argoproj/argo-cd/" + ArgoCD + "/manifests/install.yaml"
	// ArgoCDManifestsSum is the SHA-256 of that file.
	ArgoCDManifestsSum = "6cdd269e07f27b50f9e481cc7e685443b26b79372001ff7868ff1543610417bd"
	RedisImage         = "public.ecr.aws/docker/library/redis:8.2.2-alpine"
)

// What runs the program.
const (
	Pulumi           = "3.277.0"
	PulumiKubernetes = "4.32.0"
	// BuiltPulumiKubernetes is the provider that the embedded cluster builds, since no release can be built from a
	// Go proxy. It reports PulumiKubernetes as its version, because Pulumi looks for that of the program's SDK.
	BuiltPulumiKubernetes = "commit f47bc2d6 of January 2026"
	// PulumiOldest is the first version with the features that the program uses.
	PulumiOldest = "3.217.0"
	// KindNode is Kubernetes 1.34, the last that starts on cgroup v1.
	KindNode = "docker.io/kindest/node:v1.34.3@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48"
)

// What the embedded cluster is made of. The Go programs are pinned by the
// module files in internal/offline/tools/modules.
const (
	GoToolchain       = "go1.27.3"
	Kubernetes        = "1.34.3"
	CoreDNS           = "1.8.4"
	TerraformProvider = "6.34.0" // the version that the real provider embeds
	Moto              = "5.1.22"
	Python            = "3.12"
	AWSCLI            = "2.36.47"
	Redis             = "8.8.0"
	// Etcd is built from source, as conda-forge's is too old. Only from 3.5.13 on does the API server answer a list
	// from its cache, which takes a sixth of the time. A later minor version would not open a lab's data of 3.4.
	Etcd = "3.5.37"
	// FunctionModule is the source of the catalog's function that is built where there is no Docker.
	// The module of Function could not be had, and this version is not known to have an image.
	FunctionModule = "v0.13.3"
)

// Functions has the pinned version of each function that awslab knows.
var Functions = map[string]string{
	FunctionName: Function, PatchAndTransformName: PatchAndTransform,
	EnvironmentConfigsName: EnvironmentConfigs, AutoReadyName: AutoReady, ExtraResourcesName: ExtraResources,
}

// BuiltFunction returns the version of the source that one of Functions is built from.
func BuiltFunction(name string) string {
	if name == FunctionName {
		return FunctionModule
	}
	return Functions[name]
}

// KnownFunction returns the one of Functions that a name ends in, or "". Crossplane puts
// the organisation first when it names a function, as in crossplane-contrib-function-auto-ready.
func KnownFunction(name string) string {
	for known := range Functions {
		if strings.HasSuffix(name, known) {
			return known
		}
	}
	return ""
}

// PackageName is the last segment of a package's repository.
func PackageName(source string) string {
	name, _, _ := strings.Cut(path.Base(source), "@")
	name, _, _ = strings.Cut(name, ":")
	return name
}

// InAWSFamily reports whether a package's name is that of a member of the AWS provider family.
func InAWSFamily(name string) bool {
	return name == FamilyName || strings.HasPrefix(name, "provider-aws-")
}

// Mirrored returns image as served by mirror, which takes the place of the
// image's registry host. An empty mirror changes nothing.
func Mirrored(mirror, image string) string {
	if mirror == "" {
		return image
	}
	host, rest, found := strings.Cut(image, "/")
	if !found {
		return mirror + "/library/" + image
	}
	if !strings.ContainsAny(host, ".:") && host != "localhost" {
		rest = image
	}
	return mirror + "/" + rest
}

// LocalStackImageFor returns the Pro image for a user with an auth token, and otherwise the free one.
func LocalStackImageFor(hasToken bool) string {
	if hasToken {
		return LocalStackProImage
	}
	return LocalStackImage
}

// Pinned returns an image with its digest, if awslab knows that.
func Pinned(image string) string {
	if image == LocalStackImage {
		return image + "@" + LocalStackDigest
	}
	return image
}
