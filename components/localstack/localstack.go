// Package localstack runs LocalStack with a volume, behind an Ingress.
package localstack

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

// Where pods find LocalStack. Queue URLs hold this host, so it never changes.
const (
	Namespace = kube.LocalStackNamespace
	Host      = "localstack.localstack.svc.cluster.local"
	URL       = "http://" + Host + ":4566"
)

const (
	app         = "localstack"
	port        = 4566
	claimName   = "localstack-data"
	tokenSecret = "localstack-auth"
)

// Args configure LocalStack. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// Image defaults to the pinned free one, or with AuthToken to the Pro one.
	Image string
	// AuthToken is stored as a Pulumi secret.
	AuthToken string
	Debug     bool
	// DockerSidecar runs the privileged engine that Lambda needs.
	DockerSidecar bool
	// Size of the volume, such as "10Gi".
	Size string
	// StorageClass defaults to the cluster's.
	StorageClass string
	Resources    corev1.ResourceRequirements
	// Ingress, if set, publishes LocalStack as IngressHost.
	Ingress     *ingress.Ingress
	IngressHost string
	// CheckURL, if set, must reach LocalStack from this machine.
	CheckURL string
}

// LocalStack is the running emulator.
type LocalStack struct {
	pulumi.ResourceState
	// Ready resolves when it answers.
	Ready pulumi.ResourceArrayOutput
	// IP is its Service's address, known long before Ready.
	IP pulumi.StringOutput
	// Image is what runs, as named at the mirror.
	Image string
}

// New installs LocalStack.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*LocalStack, error) {
	l := &LocalStack{}
	b, err := args.Cluster.Component(ctx, "awslab:index:LocalStack", name, l, opts...)
	if err != nil {
		return nil, err
	}
	if args.AuthToken != "" {
		args.Image = cmp.Or(args.Image, versions.LocalStackProImage)
	}
	l.Image = args.Cluster.Image(cmp.Or(args.Image, versions.LocalStackImage))
	claim, err := volumeClaim(ctx.Context(), args)
	if err != nil {
		return nil, err
	}
	b.Namespace(Namespace)
	b.Then()

	b.Object(claim)
	if args.AuthToken != "" {
		b.Object(&corev1.Secret{ObjectMeta: pods.Meta(Namespace, tokenSecret), Data: map[string][]byte{"token": []byte(args.AuthToken)}})
	}
	service := b.Object(&corev1.Service{ObjectMeta: pods.Meta(Namespace, app), Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, Selector: pods.Labels(app),
		Ports: []corev1.ServicePort{{Name: "http", Port: port, TargetPort: intstr.FromString("http")}},
	}})
	l.IP = service.Spec.ApplyT(func(spec map[string]any) string {
		ip, _ := spec["clusterIP"].(string)
		return ip
	}).(pulumi.StringOutput)
	b.Then()

	b.Object(deployment(l.Image, args))
	if args.Ingress != nil {
		hosts := []string{cmp.Or(args.IngressHost, "localstack.k8s-lab.local")}
		// LocalStack has no authentication, so a shared controller gets no catch-all name.
		if args.Ingress.Class.Namespace != "" {
			hosts = slices.Compact(append(hosts, "localhost"))
		}
		b.Object(args.Ingress.Class.Route(Namespace, app, hosts...))
	}
	b.Wait("LocalStack", cluster.Running(health.LocalStack))
	if args.Ingress != nil {
		b.After(args.Ingress.Ready)
		b.Wait("", reachable(args))
	}
	l.Ready, err = b.Finish(pulumi.Map{"url": pulumi.String(URL), "image": pulumi.String(l.Image)})
	return l, err
}

func volumeClaim(ctx context.Context, args Args) (*corev1.PersistentVolumeClaim, error) {
	size, err := resource.ParseQuantity(cmp.Or(args.Size, "10Gi"))
	if err != nil {
		return nil, fmt.Errorf("cannot use %q as LocalStack's volume size: %w", args.Size, err)
	}
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: pods.Meta(Namespace, claimName), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: size}},
	}}
	if args.StorageClass != "" {
		claim.Spec.StorageClassName = &args.StorageClass
	}
	if args.Cluster.Client() == nil {
		return claim, nil
	}
	// Pulumi would carry out these changes by replacing the claim, and the data with it.
	live, err := args.Cluster.Client().CoreV1().PersistentVolumeClaims(Namespace).Get(ctx, claimName, metav1.GetOptions{})
	if err != nil || live.Status.Phase != corev1.ClaimBound {
		return claim, kube.IgnoreNotFound(err)
	}
	if class := live.Spec.StorageClassName; class != nil && args.StorageClass != "" && *class != args.StorageClass {
		return nil, fmt.Errorf("awslab:localstack.persistence.storageClass: changing %q to %q would lose LocalStack's data; change it back, or run `awslab down` first", *class, args.StorageClass)
	}
	if was := live.Spec.Resources.Requests.Storage(); was.Cmp(size) > 0 {
		return nil, fmt.Errorf("awslab:localstack.persistence.size: a volume cannot shrink from %s to %s; change it back, or run `awslab down` first", was, &size)
	}
	return claim, nil
}

// reachable never waits for an address, which some controllers do not publish.
func reachable(args Args) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		if args.CheckURL != "" {
			if result := health.Call(ctx, args.CheckURL); result.Error != "" {
				return fmt.Errorf("%s does not reach LocalStack: %s", args.CheckURL, result.Error)
			}
			return nil
		}
		if class := args.Ingress.Class; class.Namespace != "" {
			args.Cluster.Warn("Traefik has no address outside the cluster; reach LocalStack with `kubectl --context %s port-forward -n %s service/traefik 4566:80`", client.Context, class.Namespace)
			return nil
		}
		route, err := client.NetworkingV1().Ingresses(Namespace).Get(ctx, app, metav1.GetOptions{})
		if err == nil && len(route.Status.LoadBalancer.Ingress) == 0 {
			args.Cluster.Warn("no controller of IngressClass %q has published an address; if none runs, reach LocalStack with `kubectl --context %s port-forward -n %s service/localstack 4566`", args.Ingress.Class.Name, client.Context, Namespace)
		}
		return err
	}
}
