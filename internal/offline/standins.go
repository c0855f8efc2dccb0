package offline

import (
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/versions"
)

// goesBy reports whether a pod that names image gets a loaded one.
func goesBy(i lab.Image, image string) bool {
	// A loaded image goes by its tag, which name.ParseReference would drop in favour of a digest.
	tagged, _, _ := strings.Cut(image, "@")
	// The node's registry serves an image by its path, whatever its host.
	return versions.Mirrored("node", i.Name) == versions.Mirrored("node", tagged)
}

// loaded reports whether `up --load` has given the lab an image of this name.
func loaded(l *lab.Lab, image string) bool {
	return slices.ContainsFunc(l.Loaded, func(i lab.Image) bool { return goesBy(i, image) })
}

// sortLoaded tells the platform's images from applications'. A change of the former restarts the node, so that no
// pod goes on running a stand-in that the lab no longer names.
func sortLoaded(l *lab.Lab, needs driver.Needs) (platform, applications []lab.Image) {
	ours := append(images.Names(), needs.LocalStackImage)
	for _, i := range l.Loaded {
		if i.Package != "" || slices.ContainsFunc(ours, func(name string) bool { return goesBy(i, name) }) {
			platform = append(platform, i)
		} else {
			applications = append(applications, i)
		}
	}
	return platform, applications
}

// buildable returns the name of a function's package if the embedded cluster can build it, or else "".
func buildable(source string) string {
	name := versions.PackageName(source)
	_, version := tools.Package(name)
	if version != "" && source == versions.PackageSource+name+":"+version {
		return name
	}
	return ""
}

// builtPackages lists the stack's functions and other providers that the embedded cluster builds.
func builtPackages(l *lab.Lab, needs driver.Needs) (names []string) {
	for _, source := range needs.Packages {
		name := buildable(source)
		if name != "" && !loaded(l, source) {
			names = append(names, name)
		}
	}
	return names
}

// unbuiltPackages has a message for each of the stack's functions and other providers that is neither built nor loaded.
func unbuiltPackages(l *lab.Lab, needs driver.Needs) (problems []string) {
	for _, source := range needs.Packages {
		if buildable(source) == "" && !loaded(l, source) {
			problems = append(problems, "awslab:functions or awslab:providers: the embedded cluster cannot pull "+source+
				"; pass its package with --load, or write just the name of one that it builds: "+
				strings.Join(slices.Sorted(maps.Keys(versions.Functions)), ", ")+", "+versions.KubernetesProviderName)
		}
	}
	return problems
}

// describeStandIns names the components that --load has not replaced, and says what the emulator can do.
func describeStandIns(v *driver.Values, l *lab.Lab, needs driver.Needs) {
	packages := append([]string{"family"}, needs.Services...)
	left := slices.DeleteFunc(slices.Clone(packages), func(service string) bool {
		name := kube.ProviderName(service)
		if service == "family" {
			name = versions.FamilyName
		}
		return loaded(l, versions.PackageSource+name+":"+needs.ProviderVersion)
	})
	switch len(left) {
	case 0:
	case len(packages):
		v.StandIns = append(v.StandIns, "AWS provider (on terraform-provider-aws)")
	default:
		v.StandIns = append(v.StandIns, "AWS provider for "+strings.Join(left, ", ")+" (on terraform-provider-aws)")
	}
	if versions.FunctionModule != versions.Function && !loaded(l, versions.FunctionPackage) {
		v.StandIns = append(v.StandIns,
			versions.FunctionName+" "+versions.Function+" (built from "+versions.FunctionModule+")")
	}
	if slices.Contains(builtPackages(l, needs), versions.AutoReadyName) {
		v.StandIns = append(v.StandIns, versions.AutoReadyName)
	}
	isLab := needs.LocalStackImage != ""
	if isLab {
		v.StandIns = append(v.StandIns, "Pulumi's Kubernetes provider (at "+versions.BuiltPulumiKubernetes+")")
	}
	if loaded(l, needs.LocalStackImage) {
		// The config's defaults for that image apply.
		return
	}
	v.StandIns = append(v.StandIns, "LocalStack (on moto)")
	can := &v.LocalStack.Capabilities
	for _, kind := range awsapi.Kinds() {
		if kind.Service != "elasticache" && !slices.Contains(can.Services, kind.Service) {
			can.Services = append(can.Services, kind.Service)
		}
	}
	can.Persisted, can.LambdaInvocation = can.Services, true
	can.MissingKinds = []string{"dynamodb/GlobalTable", "eks/PodIdentityAssociation"}
}
