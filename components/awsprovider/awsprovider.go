// Package awsprovider installs the AWS provider family and activates its kinds.
package awsprovider

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// ServiceAccount is that of every provider pod. Crossplane's own are named
// after revisions, which would break an IAM trust policy at each upgrade.
const ServiceAccount = kube.ProviderAccount

var providerPods = map[string]string{"k8s-lab.local/provider": "aws"}

// Args configure the providers. Cluster and Services are required.
type Args struct {
	Cluster *cluster.Cluster
	// Services each get a package, such as "s3".
	Services []string
	Version  string
	// Activate names more kinds to serve, by name or glob.
	Activate         []string
	Poll             time.Duration
	MaxReconcileRate int
	Debug            bool
	Resources        corev1.ResourceRequirements
	// Emulator is set in a lab.
	Emulator *Emulator
	// RoleARN gives the pods an identity by IRSA.
	RoleARN string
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
	// Ready resolves when the kinds are served and the pods are ready.
	Ready   pulumi.ResourceArrayOutput
	Version string
}

// New installs the providers. Make it depend on Crossplane's Ready.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*AWSProvider, error) {
	p := &AWSProvider{Version: cmp.Or(args.Version, versions.Provider)}
	b, err := args.Cluster.Component(ctx, "awslab:index:AWSProvider", name, p, opts...)
	if err != nil {
		return nil, err
	}
	b.Fail(RefuseRemoval(ctx.Context(), args.Cluster, args.Services))

	account := &corev1.ServiceAccount{ObjectMeta: pods.Meta(kube.CrossplaneNamespace, ServiceAccount)}
	if args.RoleARN != "" {
		account.Annotations = map[string]string{"eks.amazonaws.com/role-arn": args.RoleARN}
	}
	b.Object(account, b.Protected())
	b.Object(runtime(args).Config(b), b.Protected())
	patterns := activations(args)
	b.Object(cluster.Custom("apiextensions.crossplane.io/v1alpha1", "ManagedResourceActivationPolicy", "awslab", map[string]any{"activate": patterns}))
	if args.Emulator != nil && args.Emulator.Isolate {
		isolate(ctx.Context(), b, args.Cluster)
	}
	b.Then()

	provider := func(object, image string, member bool) {
		b.Object(cluster.Custom("pkg.crossplane.io/v1", "Provider", object, map[string]any{
			"package":          versions.PackageSource + image + ":" + p.Version,
			"runtimeConfigRef": map[string]any{"name": ServiceAccount},
			// A member would otherwise pull a second family that nobody owns.
			"skipDependencyResolution": member,
		}), b.Protected())
	}
	provider(kube.FamilyProvider, "provider-family-aws", false)
	b.Then()
	names := []string{kube.FamilyProvider}
	for _, service := range args.Services {
		names = append(names, kube.ProviderName(service))
		provider(kube.ProviderName(service), kube.ProviderName(service), true)
	}
	b.Wait(fmt.Sprintf("AWS provider %s, %d services", p.Version, len(args.Services)), cluster.All(
		activated(names, patterns), packages.Running(names...), recorded(names), activated(names, patterns), served(patterns),
	))
	p.Ready, err = b.Finish(pulumi.Map{"version": pulumi.String(p.Version)})
	return p, err
}

func runtime(args Args) packages.Runtime {
	r := packages.Runtime{
		Name: ServiceAccount, Labels: providerPods,
		Pod: corev1.PodSpec{ServiceAccountName: ServiceAccount},
		Container: corev1.Container{
			Args: []string{
				"--poll=" + flagDuration(cmp.Or(args.Poll, time.Minute)),
				fmt.Sprintf("--max-reconcile-rate=%d", cmp.Or(args.MaxReconcileRate, 100)),
			},
			Env:            []corev1.EnvVar{{Name: "AWS_EC2_METADATA_DISABLED", Value: "true"}},
			Resources:      pods.OrDefault(args.Resources, pods.Resources("10m", "384Mi", "1", "1Gi")),
			ReadinessProbe: packages.Listening(8080),
		},
	}
	if args.Debug {
		r.Container.Args = append(r.Container.Args, "--debug")
	}
	if e := args.Emulator; e != nil {
		// S3 Control, which serves bucket tags, puts the account before the host.
		r.HostAlias, r.HostAliasIP = awsapi.LabAccountID+"."+e.Host, e.IP
		// This catches any call that the ProviderConfig's list of services misses.
		r.Container.Env = append(r.Container.Env, corev1.EnvVar{Name: "AWS_ENDPOINT_URL", Value: e.URL})
	}
	return r
}

func flagDuration(d time.Duration) string {
	if d%time.Minute == 0 {
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}

func activations(args Args) []string {
	patterns := slices.Clone(args.Activate)
	for _, kind := range awsapi.Kinds() {
		if slices.Contains(args.Services, kind.Service) {
			patterns = append(patterns, kind.GVR(false).GroupResource().String(), kind.GVR(true).GroupResource().String())
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
