// Package awsprovider installs the AWS provider family and activates its kinds.
package awsprovider

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// serviceAccount is that of every provider pod. Crossplane's own are named
// after revisions, which would break an IAM trust policy at each upgrade.
const serviceAccount = kube.ProviderAccount

const namespace = kube.CrossplaneNamespace

// Args configure the providers. Cluster and Services are required.
type Args struct {
	Cluster *cluster.Cluster
	// Services each get a package, such as "s3".
	Services []string
	Version  string
	// Activate names more kinds to serve, by name or glob.
	Activate []string
	// Poll is how often a resource is checked for drift. Unset: a minute with an Emulator, and otherwise ten.
	Poll             time.Duration
	MaxReconcileRate int
	Debug            bool
	Resources        k8sv1.ResourceRequirements
	Pods             *cluster.Pods
	// PackagePullSecrets name Secrets in crossplane-system for the packages' registry.
	PackagePullSecrets []string
	// Emulator is set in a lab.
	Emulator *Emulator
	// RoleARNInput gives the pods an identity by IRSA, and a new one restarts them.
	RoleARNInput pulumi.StringInput
	// PodIdentity selects EKS Pod Identity instead. No pod starts until the service account has an association.
	PodIdentity bool
}

// Emulator is where a lab's providers send their calls.
type Emulator struct {
	// Host and URL are those of its Service, and IP is that Service's address.
	Host, URL string
	IP        pulumi.StringInput
	// Isolate limits the pods to DNS, the API server and the emulator.
	Isolate bool
}

// AWSProvider is the installed family.
type AWSProvider struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when the kinds are served and the pods are ready.
	Ready    pulumi.ResourceArrayOutput
	Version  string
	Services []string
	// Poll is how often a resource is checked for drift.
	Poll time.Duration
}

// New installs the providers. Make it depend on Crossplane.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*AWSProvider, error) {
	if err := args.validate(); err != nil {
		return nil, err
	}
	args.Version = cmp.Or(args.Version, versions.Provider)
	args.Poll = cmp.Or(args.Poll, defaults.Poll(args.Emulator != nil))
	a := &AWSProvider{Version: args.Version, Services: args.Services, Poll: args.Poll}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:AWSProvider", name, &a.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	self.Guard(refuseRemoval(args.Services))

	var identity cluster.Extra
	if inputs.IsSet(args.RoleARNInput) && !args.PodIdentity {
		identity.Annotations = pulumi.StringMap{"eks.amazonaws.com/role-arn": args.RoleARNInput}
	}
	account, err := corev1.NewServiceAccount(ctx, self.Name(namespace, serviceAccount), &corev1.ServiceAccountArgs{
		Metadata: self.Meta(namespace, serviceAccount, identity),
	}, self.Child(), self.Protected())
	if err != nil {
		return nil, err
	}
	// The runtime config makes the pods, so it comes after what gives them their identity.
	identified := cluster.Created(account)
	if args.PodIdentity {
		identified = self.Step("Pod Identity association", associated, identified)
	}
	trusting, err := outbound(args).NewBundle(ctx, self, self.Start)
	if err != nil {
		return nil, err
	}
	runtime := runtime(args)
	config, err := apiextensions.NewCustomResource(ctx, self.Name("", runtime.Name), runtime.Config(self),
		self.Child(trusting, identified), self.Protected())
	if err != nil {
		return nil, err
	}
	patterns := activations(args)
	activation, err := apiextensions.NewCustomResource(ctx, self.Name("", "awslab"),
		self.CustomArgs("apiextensions.crossplane.io/v1alpha1", "ManagedResourceActivationPolicy", "", "awslab",
			map[string]any{"activate": patterns}),
		self.Child())
	if err != nil {
		return nil, err
	}
	setup := []pulumi.Resource{account, config, activation}

	if args.Emulator != nil && args.Emulator.Isolate {
		policy, err := networkingv1.NewNetworkPolicy(ctx, self.Name(namespace, serviceAccount),
			&networkingv1.NetworkPolicyArgs{Metadata: self.Meta(namespace, serviceAccount), Spec: isolation(self)},
			self.Child())
		if err != nil {
			return nil, err
		}
		setup = append(setup, policy)
	}

	newPackage := func(name, image string, after ...pulumi.Resource) (pulumi.Resource, error) {
		spec := runtime.Spec(args.Cluster.Package(versions.PackageSource + image + ":" + args.Version))
		// Without this, each service package installs its own copy of provider-family-aws.
		spec["skipDependencyResolution"] = name != kube.FamilyProvider
		return apiextensions.NewCustomResource(ctx, self.Name("", name),
			self.CustomArgs(kube.Providers.GroupVersion().String(), "Provider", "", name, spec),
			self.Child(cluster.Created(after...)), self.Protected())
	}
	family, err := newPackage(kube.FamilyProvider, versions.FamilyName, setup...)
	if err != nil {
		return nil, err
	}
	names, members := []string{kube.FamilyProvider}, []pulumi.Resource{}
	for _, service := range args.Services {
		member, err := newPackage(kube.ProviderName(service), kube.ProviderName(service), family)
		if err != nil {
			return nil, err
		}
		names, members = append(names, kube.ProviderName(service)), append(members, member)
	}

	running := self.Wait(fmt.Sprintf("AWS provider %s, %d services", args.Version, len(args.Services)),
		cluster.All(activated(names, patterns), packages.Running(names...)), cluster.Created(members...))
	listed := self.Step("retry provider revisions", retryRevisions(names), running)
	a.Ready = self.Wait("", cluster.All(activated(names, patterns), served(names, patterns)), listed)
	a.Usable, err = self.Finish(a.Ready, pulumi.Map{
		"version": pulumi.String(a.Version), "services": pulumi.ToStringArray(a.Services),
	})
	return a, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (a *AWSProvider) URN() pulumi.URNOutput { return a.Usable.URN() }

func (a Args) validate() error {
	switch e := a.Emulator; {
	case len(a.Services) == 0:
		return errors.New(`awsprovider: Args.Services is empty; name one at least, such as "s3"`)
	case e != nil && (e.Host == "" || e.URL == "" || e.IP == nil):
		return errors.New("awsprovider: Args.Emulator needs Host, URL and IP; " +
			"take them from localstack.Host, localstack.URL and the LocalStack's IP")
	}
	return nil
}
