package crossplane

import (
	"context"
	"strings"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/inuse"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// Package is a provider or function besides the AWS provider and the catalog's function.
type Package struct {
	// Kind is Provider or Function, and Name that of its object.
	Kind, Name string
	// Source is the package, with its registry and its tag or digest. What it depends on is not installed.
	Source string
}

// PackagesArgs configure NewPackages.
type PackagesArgs struct {
	Cluster  *cluster.Cluster
	Packages []Package
}

// Packages are the installed packages.
type Packages struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when Crossplane calls every package healthy.
	Ready pulumi.ResourceArrayOutput
}

// NewPackages installs more providers and functions. Make it depend on Crossplane.
func NewPackages(
	ctx *pulumi.Context, name string, args PackagesArgs, opts ...pulumi.ResourceOption,
) (*Packages, error) {
	all := &Packages{}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:Packages", name, &all.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	self.Guard(refuseRemoval(args.Packages))
	var installed []pulumi.Resource
	var names []string
	for _, pkg := range args.Packages {
		size := defaults.Function
		if pkg.Kind == "Provider" {
			size = defaults.ProviderFor(false)
		}
		runtime := packages.Runtime{
			Name: "awslab-" + pkg.Name, Labels: pods.Labels(pkg.Name), Pods: args.Cluster.PodsOf(nil),
			Container: corev1.ContainerArgs{Resources: pods.Resources(k8sv1.ResourceRequirements{}, size)},
		}
		if pkg.Kind == "Provider" {
			runtime.Account = pkg.Name
			if err := activate(ctx, self, pkg); err != nil {
				return nil, err
			}
		}
		config, err := apiextensions.NewCustomResource(ctx, self.Name("", runtime.Name), runtime.Config(self), self.Child())
		if err != nil {
			return nil, err
		}
		spec := runtime.Spec(pkg.Source)
		spec["skipDependencyResolution"] = true
		marked := cluster.Extra{Labels: pulumi.StringMap{inuse.ExtraLabel: pulumi.String("true")}}
		apiVersion := kube.Providers.GroupVersion().String()
		object, err := apiextensions.NewCustomResource(ctx, self.Name("", pkg.Name),
			self.CustomArgs(apiVersion, pkg.Kind, "", pkg.Name, spec, marked),
			self.Child(cluster.Created(config)), self.Protected(), self.TakesOver(apiVersion, pkg.Kind, pkg.Name))
		if err != nil {
			return nil, err
		}
		installed, names = append(installed, object), append(names, pkg.Name)
	}
	all.Ready = self.Wait(strings.Join(names, ", "), packages.Healthy(names...), cluster.Created(installed...))
	all.Usable, err = self.Finish(all.Ready, nil)
	return all, err
}

// activate serves the kinds of a provider whose groups are named after it, as kubernetes.crossplane.io is.
func activate(ctx *pulumi.Context, self *cluster.Part, provider Package) error {
	word := strings.TrimPrefix(versions.PackageName(provider.Source), "provider-")
	spec := map[string]any{"activate": []string{"*." + word + ".crossplane.io", "*." + word + ".m.crossplane.io"}}
	name := "awslab-" + provider.Name
	_, err := apiextensions.NewCustomResource(ctx, self.Name("", name),
		self.CustomArgs("apiextensions.crossplane.io/v1alpha1", "ManagedResourceActivationPolicy", "", name, spec), self.Child())
	return err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (p *Packages) URN() pulumi.URNOutput { return p.Usable.URN() }

// RefuseRemoval fails if keeping only some packages would drop a provider whose kinds
// have objects, which would vanish with it. NewPackages checks this too.
func RefuseRemoval(ctx context.Context, c *cluster.Cluster, keep []Package) error {
	return c.Guard(ctx, refuseRemoval(keep))
}

func refuseRemoval(keep []Package) cluster.Check {
	var names []string
	for _, p := range keep {
		names = append(names, p.Name)
	}
	return inuse.NoObjectsOfProvidersBut(names)
}
