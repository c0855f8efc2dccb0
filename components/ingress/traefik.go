package ingress

import (
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	rbacv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/rbac/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

const (
	namespace   = kube.IngressNamespace
	app         = "traefik"
	accountName = "awslab-traefik"
	// entryPoint is a name that no other Traefik has.
	entryPoint = "awslab"
)

// newTraefik installs Traefik as the controller of a class, and resolves when it runs.
func newTraefik(
	ctx *pulumi.Context, self *cluster.Part, className string, args Args,
) (none pulumi.ResourceArrayOutput, _ error) {
	inNamespace := self.Child(self.Namespace(namespace))

	read := []string{"get", "list", "watch"}
	account, err := pods.NewAccount(ctx, self, namespace, accountName, rbacv1.PolicyRuleArray{
		pods.Rule([]string{""}, []string{"services", "secrets", "nodes"}, read...),
		pods.Rule([]string{"discovery.k8s.io"}, []string{"endpointslices"}, read...),
		pods.Rule([]string{"networking.k8s.io"}, []string{"ingresses", "ingressclasses"}, read...),
		pods.Rule([]string{"networking.k8s.io"}, []string{"ingresses/status"}, "update"),
	}, inNamespace)
	if err != nil {
		return none, err
	}
	class, err := networkingv1.NewIngressClass(ctx, self.Name("", className), &networkingv1.IngressClassArgs{
		Metadata: self.Meta("", className),
		Spec:     networkingv1.IngressClassSpecArgs{Controller: pulumi.String("traefik.io/ingress-controller")},
	}, inNamespace)
	if err != nil {
		return none, err
	}

	serviceType := pulumi.String("ClusterIP")
	port := corev1.ServicePortArgs{Name: pulumi.String("http"), Port: pulumi.Int(80), TargetPort: pulumi.String("http")}
	if args.NodePort != 0 {
		serviceType, port.NodePort = "NodePort", pulumi.Int(args.NodePort)
	}
	service, err := corev1.NewService(ctx, self.Name(namespace, app), &corev1.ServiceArgs{
		Metadata: self.Meta(namespace, app, cluster.SkipAwait()),
		Spec:     corev1.ServiceSpecArgs{Type: serviceType, Selector: pods.Labels(app), Ports: corev1.ServicePortArray{port}},
	}, inNamespace)
	if err != nil {
		return none, err
	}

	deployment, err := appsv1.NewDeployment(ctx, self.Name(namespace, app), &appsv1.DeploymentArgs{
		Metadata: self.Meta(namespace, app, cluster.SkipAwait()),
		Spec:     pods.Single(app, traefikPod(className, args)),
	}, self.Child(account, cluster.Created(class, service)))
	if err != nil {
		return none, err
	}
	return self.Wait("Traefik "+versions.Traefik, pods.Running(health.Traefik), cluster.Created(deployment)), nil
}

func traefikPod(className string, args Args) *corev1.PodSpecArgs {
	const entry = "--entrypoints." + entryPoint
	return pods.Place(&corev1.PodSpecArgs{
		ServiceAccountName: pulumi.String(accountName),
		Containers: corev1.ContainerArray{corev1.ContainerArgs{
			Name:  pulumi.String(app),
			Image: pulumi.String(args.Cluster.Image(versions.TraefikImage)),
			Args: pods.Strings(
				entry+".address=:8000",
				// S3 keys may hold "//" and "..", which path cleaning would alter.
				entry+".http.sanitizepath=false",
				entry+".transport.respondingtimeouts.readtimeout="+args.Timeout.String(),
				entry+".transport.lifecycle.gracetimeout=1s",
				"--serverstransport.forwardingtimeouts.responseheadertimeout="+args.Timeout.String(),
				"--entrypoints.traefik.address=:8080",
				"--ping=true",
				"--providers.providersthrottleduration=200ms",
				"--providers.kubernetesingress=true",
				// While LocalStack restarts, this answers 503, which SDKs retry, rather than 404.
				"--providers.kubernetesingress.allowemptyservices=true",
				"--providers.kubernetesingress.ingressclass="+className,
				"--providers.kubernetesingress.ingressendpoint.hostname=localhost",
				"--global.checknewversion=false",
				"--global.sendanonymoususage=false",
			),
			Ports: corev1.ContainerPortArray{
				corev1.ContainerPortArgs{Name: pulumi.String("http"), ContainerPort: pulumi.Int(8000)},
			},
			ReadinessProbe:           pods.Probe("/ping", 8080, 2, 5),
			Resources:                pods.Resources(args.Resources, defaults.Traefik),
			SecurityContext:          pods.Restricted(65532),
			TerminationMessagePolicy: pods.LogsOnError,
		}},
	}, args.Cluster.PodsOf(args.Pods))
}
