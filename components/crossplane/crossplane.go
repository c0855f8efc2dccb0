// Package crossplane installs Crossplane from its Helm chart.
package crossplane

import (
	"cmp"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	policyv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/policy/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

// Namespace holds Crossplane and its packages' pods.
const Namespace = kube.CrossplaneNamespace

const releaseName = "crossplane"

// Args configure Crossplane. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// Version of the chart and of its image.
	Version string
	// Chart is a local folder or oci:// reference to use instead of the repository.
	Chart     string
	Replicas  int
	Resources k8sv1.ResourceRequirements
	// Pods applies to Crossplane and its RBAC manager.
	Pods *cluster.Pods
	// Values replace top-level Helm values. They may hold Inputs.
	Values map[string]any
	// Workers limits the reconciles at once, for each kind. It needs version 2.4 or later.
	Workers int
}

// Crossplane is the installed release.
type Crossplane struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when packages can be installed.
	Ready     pulumi.ResourceArrayOutput
	Namespace pulumi.StringOutput
	Version   string
}

// New installs Crossplane.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Crossplane, error) {
	args.Version, args.Replicas = cmp.Or(args.Version, versions.Crossplane), max(args.Replicas, 1)
	c := &Crossplane{Version: args.Version}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:Crossplane", name, &c.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	self.Guard(refuseForeign(args.Cluster))
	namespace := self.Namespace(Namespace, self.Protected())
	cleared := self.Step("clear an interrupted Helm release", clearInterrupted(args.Cluster), namespace)

	trusting, err := outbound(args).NewBundle(ctx, self, cleared)
	if err != nil {
		return nil, err
	}
	release, err := newRelease(ctx, self, releaseInputs(ctx, self, name, args), trusting)
	if err != nil {
		return nil, err
	}
	installed := []pulumi.Resource{release}

	if args.Replicas > 1 {
		budget, err := policyv1.NewPodDisruptionBudget(ctx, self.Name(Namespace, releaseName),
			&policyv1.PodDisruptionBudgetArgs{Metadata: self.Meta(Namespace, releaseName), Spec: pods.OneAtATime(corePods)},
			self.Child(cleared))
		if err != nil {
			return nil, err
		}
		installed = append(installed, budget)
	}
	c.Ready = self.Wait("Crossplane "+args.Version, cluster.All(
		pods.Running(health.CrossplaneCore, health.RBACManager),
		cluster.Serving(kube.Providers.GroupResource().String(), kube.RuntimeConfigs.GroupResource().String()),
	), cluster.Created(installed...))

	if args.Cluster.RegistryMirror != "" {
		config, err := apiextensions.NewCustomResource(ctx, self.Name("", "awslab-mirror"),
			self.CustomArgs("pkg.crossplane.io/v1beta1", "ImageConfig", "", "awslab-mirror", map[string]any{
				"matchImages":  []any{map[string]any{"type": "Prefix", "prefix": versions.PackageRegistry}},
				"rewriteImage": map[string]any{"prefix": args.Cluster.RegistryMirror},
			}), self.Child(c.Ready))
		if err != nil {
			return nil, err
		}
		c.Ready = cluster.Created(config)
	}

	c.Namespace = cluster.When(c.Ready, Namespace)
	c.Usable, err = self.Finish(c.Ready, pulumi.Map{"version": pulumi.String(c.Version), "namespace": c.Namespace})
	return c, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (c *Crossplane) URN() pulumi.URNOutput { return c.Usable.URN() }
