// Package localstack runs LocalStack with a volume, behind an Ingress.
package localstack

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

// Where pods find LocalStack. Queue URLs contain this host, so it never changes.
const (
	Namespace = kube.LocalStackNamespace
	Host      = kube.LocalStackHost
	URL       = kube.LocalStackURL
)

const (
	app         = kube.LocalStackService
	port        = kube.LocalStackPort
	claimName   = "localstack-data"
	tokenSecret = "localstack-auth"
)

// Args configure LocalStack. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// Image defaults to the pinned free one, or with an auth token to the Pro one.
	// From a registry mirror it is pulled by its tag, unless you name a digest here.
	Image string
	// AuthTokenInput is stored as a Pulumi secret.
	AuthTokenInput pulumi.StringInput
	Debug          bool
	// Env has more variables for the emulator. Each replaces the component's own of that name.
	Env map[string]string
	// DockerSidecar runs the privileged container runtime that Lambda needs.
	DockerSidecar bool
	// GatewayImage, if set, runs awslab's gateway in front of LocalStack, which checks and traces every call.
	GatewayImage string
	// IAM is what the gateway does with a call that AWS would deny: enforce, which is the default, report or off.
	IAM string
	// Size of the volume, such as "10Gi".
	Size string
	// StorageClass defaults to the cluster's.
	StorageClass string
	Resources    k8sv1.ResourceRequirements
	Pods         *cluster.Pods
	// Ingress, if set, publishes LocalStack as IngressHost.
	Ingress     *ingress.Ingress
	IngressHost string
	// CheckURL, if set, must reach LocalStack from this machine.
	CheckURL string
}

// LocalStack is the running emulator.
type LocalStack struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when it answers.
	Ready pulumi.ResourceArrayOutput
	// IP is its Service's address, known long before Ready.
	IP pulumi.StringOutput
	// URL reaches it from pods.
	URL       pulumi.StringOutput
	Namespace pulumi.StringOutput
	// IngressHost is empty without an Ingress.
	IngressHost string
	// Image is what runs, as named at the mirror.
	Image string
}

// New installs LocalStack.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*LocalStack, error) {
	size, err := resource.ParseQuantity(cmp.Or(args.Size, defaults.VolumeSize))
	if err != nil || size.Sign() <= 0 {
		return nil, fmt.Errorf("cannot use %q as LocalStack's volume size; set Args.Size to one such as 10Gi", args.Size)
	}
	args.IAM = cmp.Or(args.IAM, iam.Enforce)
	if !slices.Contains(iam.Modes(), args.IAM) {
		return nil, fmt.Errorf("cannot use %q as the gateway's mode; set Args.IAM to enforce, report or off", args.IAM)
	}
	l := &LocalStack{}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:LocalStack", name, &l.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	image := versions.LocalStackImageFor(inputs.IsSet(args.AuthTokenInput))
	if args.Cluster.RegistryMirror == "" {
		// Only the caller knows whether a mirror has kept the digest.
		image = versions.Pinned(image)
	}
	l.Image = args.Cluster.Image(cmp.Or(args.Image, image))
	self.Guard(refuseDataLoss(size, args.StorageClass))
	namespace := self.Namespace(Namespace)

	claim, err := corev1.NewPersistentVolumeClaim(ctx, self.Name(Namespace, claimName), &corev1.PersistentVolumeClaimArgs{
		Metadata: self.Meta(Namespace, claimName, cluster.SkipAwait()),
		Spec: corev1.PersistentVolumeClaimSpecArgs{
			AccessModes:      pods.Strings("ReadWriteOnce"),
			StorageClassName: pods.Optional(args.StorageClass),
			Resources: corev1.VolumeResourceRequirementsArgs{
				Requests: pulumi.StringMap{"storage": pulumi.String(size.String())},
			},
		},
	}, self.Child(namespace))
	if err != nil {
		return nil, err
	}
	service, err := corev1.NewService(ctx, self.Name(Namespace, app), &corev1.ServiceArgs{
		Metadata: self.Meta(Namespace, app, cluster.SkipAwait()),
		Spec: corev1.ServiceSpecArgs{
			Type:     pulumi.String("ClusterIP"),
			Selector: pods.Labels(app),
			Ports: corev1.ServicePortArray{
				corev1.ServicePortArgs{Name: pulumi.String("http"), Port: pulumi.Int(port), TargetPort: pulumi.String("http")},
			},
		},
	}, self.Child(namespace))
	if err != nil {
		return nil, err
	}
	setup := cluster.Created(claim, service)

	if inputs.IsSet(args.AuthTokenInput) {
		secret, err := corev1.NewSecret(ctx, self.Name(Namespace, tokenSecret), &corev1.SecretArgs{
			Metadata: self.Meta(Namespace, tokenSecret),
			Data:     pulumi.StringMap{"token": inputs.Base64(args.AuthTokenInput)},
		}, self.Child(namespace))
		if err != nil {
			return nil, err
		}
		setup = cluster.Join(setup, cluster.Created(secret))
	}

	trusting, err := outbound(args).NewBundle(ctx, self, setup)
	if err != nil {
		return nil, err
	}
	deployment, err := appsv1.NewDeployment(ctx, self.Name(Namespace, app), &appsv1.DeploymentArgs{
		Metadata: self.Meta(Namespace, app, cluster.SkipAwait()),
		Spec:     deploymentSpec(l.Image, args),
	}, self.Child(trusting))
	if err != nil {
		return nil, err
	}
	started := self.Step("start LocalStack", scaleUp, cluster.Created(deployment))
	l.Ready = self.Wait("LocalStack", pods.Running(health.LocalStack), started)

	if args.Ingress != nil {
		l.IngressHost = cmp.Or(args.IngressHost, defaults.IngressHost)
		class := args.Ingress.ClassOutput()
		route, err := networkingv1.NewIngress(ctx, self.Name(Namespace, app),
			class.RouteArgs(self, Namespace, app, hosts(class, l.IngressHost)), self.Child(setup))
		if err != nil {
			return nil, err
		}
		routed := cluster.Join(l.Ready, cluster.Created(route), args.Ingress.Ready)
		l.Ready = class.ApplyT(func(class ingress.Class) pulumi.ResourceArrayOutput {
			return self.Wait("", reachable(class, args), routed)
		}).(pulumi.ResourceArrayOutput)
	}

	l.IP = service.Spec.ClusterIP().Elem()
	l.URL, l.Namespace = cluster.When(l.Ready, URL), cluster.When(l.Ready, Namespace)
	l.Usable, err = self.Finish(l.Ready, pulumi.Map{"url": l.URL, "image": pulumi.String(l.Image)})
	return l, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (l *LocalStack) URN() pulumi.URNOutput { return l.Usable.URN() }
