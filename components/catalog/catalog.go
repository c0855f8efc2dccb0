// Package catalog installs the self-service kinds, which give teams hardened
// resources with least-privilege access.
package catalog

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// seedSecret holds what every database password is derived from.
const seedSecret = "awslab-catalog-seed"

// Args configure the catalog. Cluster and Catalog are required.
type Args struct {
	Cluster *cluster.Cluster
	Catalog compose.Catalog
	// Replicas and Resources are those of the composition function.
	Replicas  int
	Resources corev1.ResourceRequirements
	// Provider is the AWS provider's Ready. The function does not wait for it.
	Provider pulumi.ResourceArrayInput
}

// Catalog is the installed catalog.
type Catalog struct {
	pulumi.ResourceState
	// Ready resolves when catalog objects can be applied.
	Ready pulumi.ResourceArrayOutput
}

// Activations names the managed resource kinds that the provider must serve.
func Activations(c compose.Catalog) []string {
	var names []string
	for _, e := range c.Offered() {
		for _, plural := range e.Resources {
			names = append(names, fmt.Sprintf("%s.%s.aws.m.upbound.io", plural, e.Service))
		}
	}
	return names
}

// New installs the catalog. Make it depend on Crossplane's Ready.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Catalog, error) {
	c := &Catalog{}
	b, err := args.Cluster.Component(ctx, "awslab:index:Catalog", name, c, opts...)
	if err != nil {
		return nil, err
	}
	b.Fail(RefuseLoss(ctx.Context(), args.Cluster, &args.Catalog))
	function(b, args)
	b.Object(b.RandomSecret(kube.CrossplaneNamespace, seedSecret, "seed"), b.Protected())
	access(b, args.Catalog)
	b.After(args.Provider)

	b.Then()
	for _, kind := range compose.Kinds() {
		b.Object(composition(b, args.Catalog, kind), b.Protected())
	}
	b.Then()
	var served []string
	for _, kind := range compose.Kinds() {
		// Deleting a definition deletes every object of its kind.
		b.Object(definition(b, args.Catalog, kind), b.Protected())
		served = append(served, kind.GVR().GroupResource().String())
	}
	b.Wait(fmt.Sprintf("catalog, %d engines", len(args.Catalog.Offered())), cluster.All(packages.Running(kube.Function), established, cluster.Serving(served...)))
	c.Ready, err = b.Finish(nil)
	return c, err
}

func function(b *cluster.Builder, args Args) {
	labels := pods.Labels(kube.Function)
	runtime := packages.Runtime{
		Name: kube.Function, Replicas: args.Replicas, Labels: labels,
		Container: corev1.Container{Resources: pods.OrDefault(args.Resources, pods.Resources("10m", "64Mi", "1", "512Mi")), ReadinessProbe: packages.Listening(9443)},
	}
	if args.Replicas > 1 {
		runtime.Pod.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{pods.Spread(labels)}
		b.Object(pods.Budget(kube.CrossplaneNamespace, kube.Function, labels))
	}
	b.Object(runtime.Config(b))
	b.Then()
	b.Object(cluster.Custom("pkg.crossplane.io/v1", "Function", kube.Function, map[string]any{
		"package": versions.FunctionPackage, "runtimeConfigRef": map[string]any{"name": kube.Function},
	}), b.Protected())
}

func composition(b *cluster.Builder, c compose.Catalog, kind compose.Kind) *unstructured.Unstructured {
	template, err := c.Template(kind)
	b.Fail(err)
	return cluster.Custom("apiextensions.crossplane.io/v1", "Composition", kind.GVR().GroupResource().String(), map[string]any{
		"compositeTypeRef": map[string]any{"apiVersion": kind.GVR().GroupVersion().String(), "kind": kind.Name},
		"mode":             "Pipeline",
		"pipeline": []any{map[string]any{
			"step": "compose", "functionRef": map[string]any{"name": kube.Function},
			"credentials": []any{map[string]any{"name": "seed", "source": "Secret", "secretRef": map[string]any{"namespace": kube.CrossplaneNamespace, "name": seedSecret}}},
			"input": map[string]any{
				"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate",
				"source": "Inline", "inline": map[string]any{"template": template},
			},
		}},
	})
}

func definition(b *cluster.Builder, c compose.Catalog, kind compose.Kind) *unstructured.Unstructured {
	name := kind.GVR().GroupResource().String()
	xrd := cluster.Custom("apiextensions.crossplane.io/v2", "CompositeResourceDefinition", name, map[string]any{
		"group": kind.Group, "scope": "Namespaced",
		"names":                  map[string]any{"kind": kind.Name, "plural": kind.GVR().Resource, "categories": []any{"catalog"}},
		"enforcedCompositionRef": map[string]any{"name": name},
		"versions": []any{map[string]any{
			"name": compose.Version, "served": true, "referenceable": true,
			"schema": map[string]any{"openAPIV3Schema": b.Plain(c.Schema(kind))},
		}},
	})
	xrd.SetAnnotations(map[string]string{namingAnnotation: naming(&c)})
	return xrd
}
