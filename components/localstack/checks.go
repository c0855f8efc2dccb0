package localstack

import (
	"context"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// refuseDataLoss fails on a change that Pulumi would carry out by replacing the
// claim, and the data with it.
func refuseDataLoss(size resource.Quantity, storageClass string) cluster.Check {
	const advice = "change it back, or run `awslab down` first"
	return func(ctx context.Context, client *cluster.Client) error {
		live, err := client.CoreV1().PersistentVolumeClaims(Namespace).Get(ctx, claimName, metav1.GetOptions{})
		if err != nil || live.Status.Phase != corev1.ClaimBound {
			return kube.IgnoreNotFound(err)
		}
		oldClass := live.Spec.StorageClassName
		if oldClass != nil && storageClass != "" && *oldClass != storageClass {
			return arg.Errorf("%s: changing %q to %q would lose LocalStack's data; %s",
				arg.StorageClass, *oldClass, storageClass, advice)
		}
		oldSize := live.Spec.Resources.Requests.Storage()
		if oldSize.Cmp(size) > 0 {
			return arg.Errorf("%s: a volume cannot shrink from %s to %s; %s", arg.Size, oldSize, &size, advice)
		}
		return nil
	}
}

// loopbackHosts are the names by which LocalStack's users and tools reach it on their own machine.
var loopbackHosts = []string{
	"localhost", "host.docker.internal", "localhost.localstack.cloud",
	// A wildcard stands for one label.
	"*.localhost.localstack.cloud", "*.s3.localhost.localstack.cloud",
	// This is for 127.0.0.1, since an Ingress refuses an address as its host.
	"*.0.0.1",
}

// hosts are those that the Ingress answers to. LocalStack has no authentication,
// so "localhost" is routed only on our own Traefik, never on a shared controller.
func hosts(class ingress.ClassOutput, host string) pulumi.StringArrayOutput {
	return class.ApplyT(func(class ingress.Class) []string {
		if class.Namespace == "" {
			return []string{host}
		}
		others := slices.DeleteFunc(slices.Clone(loopbackHosts), func(other string) bool { return other == host })
		return append([]string{host}, others...)
	}).(pulumi.StringArrayOutput)
}

// reachable calls CheckURL, if there is one. It never waits for the Ingress to
// get an address, because some controllers publish none.
func reachable(class ingress.Class, args Args) cluster.Check {
	return func(ctx context.Context, client *cluster.Client) error {
		if args.CheckURL != "" {
			result := health.Call(ctx, args.CheckURL)
			if result.Error != "" {
				return fmt.Errorf("%s does not reach LocalStack: %s", args.CheckURL, result.Error)
			}
			return nil
		}
		forward := "kubectl --context " + client.Context + " port-forward -n"
		if class.Namespace != "" {
			args.Cluster.Warn("Traefik has no address outside the cluster; reach LocalStack with `%s %s service/traefik %d:80`",
				forward, class.Namespace, port)
			return nil
		}
		route, err := client.NetworkingV1().Ingresses(Namespace).Get(ctx, app, metav1.GetOptions{})
		if err == nil && len(route.Status.LoadBalancer.Ingress) == 0 {
			args.Cluster.Warn("no controller of IngressClass %q has published an address; if none runs, "+
				"reach LocalStack with `%s %s service/%s %d`", class.Name, forward, Namespace, app, port)
		}
		return err
	}
}
