package versions

import (
	"fmt"
	"slices"
)

// Images lists every pinned image and package, with the provider's packages for some services.
// The catalog's engines name the images of their servers themselves.
func Images(services []string) []string {
	images := []string{
		CrossplaneImage + ":v" + Crossplane, PackageSource + FamilyName + ":" + Provider,
		KubernetesProviderPackage, PackageSource + KubernetesProviderName + ":" + NamespacedKubernetesProvider,
		Pinned(LocalStackImage), LocalStackProImage, DockerImage, TraefikImage, ArgoCDImage, RedisImage, KindNode,
	}
	for name, version := range Functions {
		images = append(images, PackageSource+name+":"+version)
	}
	for _, service := range services {
		images = append(images, PackageSource+"provider-aws-"+service+":"+Provider)
	}
	slices.Sort(images)
	return images
}

// Downloads has the URL of every pinned file, and its SHA-256 where that is pinned too.
func Downloads() map[string]string {
	const release = "https://github.com/pulumi/%s/releases/download/v%s/%s-v%[2]s-linux-%[4]s.tar.gz"
	return map[string]string{
		CrossplaneRepo + "/crossplane-" + Crossplane + ".tgz": "",
		ArgoCDManifests: ArgoCDManifestsSum,
		fmt.Sprintf(release, "pulumi", Pulumi, "pulumi", "x64"):                                            "",
		fmt.Sprintf(release, "pulumi-kubernetes", PulumiKubernetes, "pulumi-resource-kubernetes", "amd64"): "",
	}
}
