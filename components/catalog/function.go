package catalog

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	policyv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/policy/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// newFunction installs the composition function. configured resolves when its
// runtime config exists.
func newFunction(
	ctx *pulumi.Context, self *cluster.Part, args Args,
) (function pulumi.Resource, configured pulumi.ResourceArrayInput, err error) {
	labels := pods.Labels(kube.Function)
	runtime := packages.Runtime{
		Name:        kube.Function,
		Replicas:    args.Replicas,
		Labels:      labels,
		Pods:        args.Cluster.PodsOf(args.Pods),
		PullSecrets: args.PackagePullSecrets,
		Container: corev1.ContainerArgs{
			Resources:      pods.Resources(args.Resources, defaults.Function),
			ReadinessProbe: pods.Listening(9443),
		},
	}
	if args.Replicas > 1 {
		runtime.Pod.TopologySpreadConstraints = pods.Spread(labels)
		name := self.Name(namespace, kube.Function)
		budget, err := policyv1.NewPodDisruptionBudget(ctx, name, &policyv1.PodDisruptionBudgetArgs{
			Metadata: self.Meta(namespace, kube.Function),
			Spec:     pods.OneAtATime(labels),
		}, self.Child())
		if err != nil {
			return nil, nil, err
		}
		configured = cluster.Created(budget)
	}
	config, err := apiextensions.NewCustomResource(ctx, self.Name("", runtime.Name), runtime.Config(self), self.Child())
	if err != nil {
		return nil, nil, err
	}
	configured = cluster.Join(configured, cluster.Created(config))

	apiVersion := kube.Functions.GroupVersion().String()
	function, err = apiextensions.NewCustomResource(ctx, self.Name("", kube.Function),
		self.CustomArgs(apiVersion, "Function", "", kube.Function, runtime.Spec(args.Cluster.Package(versions.FunctionPackage))),
		self.Child(configured), self.Protected(), self.TakesOver(apiVersion, "Function", kube.Function))
	return function, configured, err
}
