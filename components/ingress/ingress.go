// Package ingress provides an IngressClass: one that the cluster has, or a
// Traefik of our own.
package ingress

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
)

// Args configure the controller. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// ClassName is used as it is if the cluster has it. Otherwise Traefik is
	// installed under that name.
	ClassName string
	// Timeout bounds reading a request, and waiting for its answer.
	Timeout time.Duration
	// NodePort publishes our Traefik on every node.
	NodePort  int
	Resources corev1.ResourceRequirements
}

// Ingress is a class that routes can use.
type Ingress struct {
	pulumi.ResourceState
	// Ready resolves when the controller runs.
	Ready pulumi.ResourceArrayOutput
	Class Class
}

// Class is an IngressClass, and what a route through it needs.
type Class struct {
	Name string
	// Namespace is that of our own Traefik, or "" for the cluster's controller.
	Namespace string
	// Annotations set the timeouts and lift the body limit.
	Annotations map[string]string
}

// New finds or installs a controller.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Ingress, error) {
	args.Timeout = cmp.Or(args.Timeout, 300*time.Second)
	i := &Ingress{}
	b, err := args.Cluster.Component(ctx, "awslab:index:Ingress", name, i, opts...)
	if err != nil {
		return nil, err
	}
	foreign, err := foreignClasses(ctx.Context(), args.Cluster)
	b.Fail(err)
	i.Class = choose(args, foreign)
	if i.Class.Namespace != "" {
		if args.ClassName != "" && args.ClassName != "traefik" && args.Cluster.Client() != nil {
			args.Cluster.Warn("the cluster has no IngressClass %q, so Traefik is installed under that name", args.ClassName)
		}
		traefik(b, i.Class.Name, args)
	}
	i.Ready, err = b.Finish(pulumi.Map{"className": pulumi.String(i.Class.Name)})
	return i, err
}

// foreignClasses maps each class that is not ours to its controller.
func foreignClasses(ctx context.Context, c *cluster.Cluster) (map[string]string, error) {
	controllers := map[string]string{}
	if c.Client() == nil {
		return controllers, nil
	}
	classes, err := c.Client().NetworkingV1().IngressClasses().List(ctx, metav1.ListOptions{LabelSelector: "!" + kube.PartLabel})
	if err != nil {
		return nil, fmt.Errorf("cannot list ingress classes: %w", err)
	}
	for _, class := range classes.Items {
		controllers[class.Name] = class.Spec.Controller
	}
	return controllers, nil
}

func choose(args Args, foreign map[string]string) Class {
	controller, exists := foreign[args.ClassName]
	if !exists {
		name := "traefik"
		if _, taken := foreign[name]; taken {
			name = "awslab-traefik"
		}
		return Class{Name: cmp.Or(args.ClassName, name), Namespace: kube.IngressNamespace}
	}
	class, seconds := Class{Name: args.ClassName}, strconv.Itoa(int(args.Timeout.Seconds()))
	switch {
	case strings.HasPrefix(controller, "nginx.org/"):
		class.Annotations = map[string]string{
			"nginx.org/client-max-body-size": "0",
			"nginx.org/proxy-read-timeout":   seconds + "s",
			"nginx.org/proxy-send-timeout":   seconds + "s",
		}
	case strings.Contains(controller, "nginx"):
		class.Annotations = map[string]string{
			"nginx.ingress.kubernetes.io/proxy-body-size":    "0",
			"nginx.ingress.kubernetes.io/proxy-read-timeout": seconds,
			"nginx.ingress.kubernetes.io/proxy-send-timeout": seconds,
		}
	}
	return class
}

// Route sends hosts to the port named "http" of a Service. It is named after
// that Service.
func (c Class) Route(namespace, service string, hosts ...string) *networkingv1.Ingress {
	route := &networkingv1.Ingress{ObjectMeta: pods.Meta(namespace, service)}
	route.Annotations = c.Annotations
	if c.Name != "" {
		route.Spec.IngressClassName = &c.Name
	}
	backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: service, Port: networkingv1.ServiceBackendPort{Name: "http"}}}
	for _, host := range hosts {
		route.Spec.Rules = append(route.Spec.Rules, networkingv1.IngressRule{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{
			HTTP: &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: backend}}},
		}})
	}
	return route
}
