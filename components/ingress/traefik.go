package ingress

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/versions"
)

func traefik(b *cluster.Builder, class string, args Args) {
	const namespace, name, account = kube.IngressNamespace, "traefik", "awslab-traefik"
	b.Namespace(namespace)
	b.Then()

	read := []string{"get", "list", "watch"}
	for _, object := range pods.Account(namespace, account,
		rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"services", "secrets", "nodes"}, Verbs: read},
		rbacv1.PolicyRule{APIGroups: []string{"discovery.k8s.io"}, Resources: []string{"endpointslices"}, Verbs: read},
		rbacv1.PolicyRule{APIGroups: []string{networkingv1.GroupName}, Resources: []string{"ingresses", "ingressclasses"}, Verbs: read},
		rbacv1.PolicyRule{APIGroups: []string{networkingv1.GroupName}, Resources: []string{"ingresses/status"}, Verbs: []string{"update"}},
	) {
		b.Object(object)
	}
	b.Object(&networkingv1.IngressClass{ObjectMeta: pods.Meta("", class), Spec: networkingv1.IngressClassSpec{Controller: "traefik.io/ingress-controller"}})

	service := &corev1.Service{ObjectMeta: pods.Meta(namespace, name), Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, Selector: pods.Labels(name),
		Ports: []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromString("http"), NodePort: int32(args.NodePort)}},
	}}
	if args.NodePort != 0 {
		service.Spec.Type = corev1.ServiceTypeNodePort
	}
	b.Object(service)
	b.Then()

	b.Object(pods.Deployment(namespace, name, corev1.PodSpec{
		ServiceAccountName: account,
		Containers: []corev1.Container{{
			Name: name, Image: args.Cluster.Image(versions.TraefikImage),
			Args: []string{
				"--entrypoints.web.address=:8000",
				// S3 keys may hold "//" and "..", which path cleaning would alter.
				"--entrypoints.web.http.sanitizepath=false",
				"--entrypoints.web.transport.respondingtimeouts.readtimeout=" + args.Timeout.String(),
				"--entrypoints.web.transport.lifecycle.gracetimeout=1s",
				"--serverstransport.forwardingtimeouts.responseheadertimeout=" + args.Timeout.String(),
				"--entrypoints.traefik.address=:8080",
				"--ping=true",
				"--providers.providersthrottleduration=200ms",
				"--providers.kubernetesingress=true",
				"--providers.kubernetesingress.ingressclass=" + class,
				"--providers.kubernetesingress.ingressendpoint.hostname=localhost",
				"--global.checknewversion=false",
				"--global.sendanonymoususage=false",
			},
			Ports:           []corev1.ContainerPort{{Name: "http", ContainerPort: 8000}},
			ReadinessProbe:  pods.Probe("/ping", 8080, 2, 5),
			Resources:       pods.OrDefault(args.Resources, pods.Resources("10m", "64Mi", "1", "512Mi")),
			SecurityContext: pods.Restricted(65532),
		}},
	}))
	b.Wait("Traefik "+versions.Traefik, cluster.Running(health.Traefik))
}
