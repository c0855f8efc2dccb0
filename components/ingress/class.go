package ingress

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

// Class is an IngressClass, and what a route through it needs.
type Class struct {
	Name string
	// Namespace is that of our own Traefik, or "" for the cluster's controller.
	Namespace string
	// Annotations keep a route to our own Traefik, or set another controller's timeouts and lift its body limit.
	Annotations map[string]string
}

// ClassOutput is an Output of a Class.
type ClassOutput struct{ *pulumi.OutputState }

func init() { pulumi.RegisterOutputType(ClassOutput{}) }

// ElementType implements pulumi.Output.
func (ClassOutput) ElementType() reflect.Type { return reflect.TypeFor[Class]() }

// Name is the name of the IngressClass.
func (o ClassOutput) Name() pulumi.StringOutput {
	return o.ApplyT(func(c Class) string { return c.Name }).(pulumi.StringOutput)
}

// ToOutput is the class as an Output.
func (c Class) ToOutput() ClassOutput { return pulumi.ToOutput(c).(ClassOutput) }

// choose returns the cluster's class of the wanted name, or else one for our Traefik.
func choose(ctx context.Context, client *cluster.Client, args Args) (Class, error) {
	controllers := map[string]string{}
	if client != nil {
		notOurs := metav1.ListOptions{LabelSelector: "!" + kube.PartLabel}
		foreign, err := client.NetworkingV1().IngressClasses().List(ctx, notOurs)
		if err != nil {
			return Class{}, fmt.Errorf("cannot list ingress classes: %w", err)
		}
		for _, class := range foreign.Items {
			controllers[class.Name] = class.Spec.Controller
		}
	}
	if controller, exists := controllers[args.ClassName]; exists {
		if strings.HasPrefix(controller, "traefik.io/") {
			args.Cluster.Warn("IngressClass %q is the cluster's own Traefik, which k3s publishes on every node, and "+
				"LocalStack has no authentication; unset %s for a private one", args.ClassName, arg.ClassName)
		}
		return Class{Name: args.ClassName, Annotations: annotations(controller, args.Timeout)}, nil
	}
	if client != nil && args.ClassName != "" && args.ClassName != "traefik" {
		args.Cluster.Warn("the cluster has no IngressClass %q, so Traefik is installed under that name", args.ClassName)
	}
	name := "traefik"
	if _, taken := controllers[name]; taken {
		name = "awslab-traefik"
	}
	name = cmp.Or(args.ClassName, name)
	// Another Traefik, such as that of k3s, serves every Ingress whose IngressClass is Traefik's. So our routes
	// name their class by annotation. It also serves the annotation "traefik", but not on an entry point that it lacks.
	return Class{Name: name, Namespace: kube.IngressNamespace, Annotations: map[string]string{
		classAnnotation: name, "traefik.ingress.kubernetes.io/router.entrypoints": entryPoint,
	}}, nil
}

const classAnnotation = "kubernetes.io/ingress.class"

// specName is the value of a route's spec.ingressClassName. If there is none, the
// annotation counts, or else the cluster's default class.
func (c Class) specName() *string {
	if c.Name == "" || c.Annotations[classAnnotation] != "" {
		return nil
	}
	return &c.Name
}

func annotations(controller string, timeout time.Duration) map[string]string {
	seconds := strconv.Itoa(int(timeout.Seconds()))
	switch {
	case strings.HasPrefix(controller, "nginx.org/"):
		return map[string]string{
			"nginx.org/client-max-body-size": "0",
			"nginx.org/proxy-read-timeout":   seconds + "s",
			"nginx.org/proxy-send-timeout":   seconds + "s",
		}
	case strings.Contains(controller, "nginx"):
		return map[string]string{
			"nginx.ingress.kubernetes.io/proxy-body-size":    "0",
			"nginx.ingress.kubernetes.io/proxy-read-timeout": seconds,
			"nginx.ingress.kubernetes.io/proxy-send-timeout": seconds,
		}
	}
	return nil
}
