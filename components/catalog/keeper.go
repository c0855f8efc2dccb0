package catalog

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

var keeperKind = compose.Kind{Name: kube.KeeperKind, Group: kube.Keepers.Group}

// newKeeperKind adds the Composition and the definition of the keeper, and returns the definition.
func newKeeperKind(
	ctx *pulumi.Context, self *cluster.Part, c compose.Catalog, child pulumi.ResourceOption,
) (pulumi.Resource, error) {
	text, err := compose.KeeperTemplate()
	if err != nil {
		return nil, err
	}
	name := self.Name("", nameOf(keeperKind))
	composed, err := apiextensions.NewCustomResource(ctx, name, composition(self, keeperKind, pulumi.String(text)), child)
	if err != nil {
		return nil, err
	}
	xrd, err := definition(self, c, keeperKind, compose.KeeperSchema())
	if err != nil {
		return nil, err
	}
	return apiextensions.NewCustomResource(ctx, name, xrd, self.Child(cluster.Created(composed)))
}

// newKeeper adds the composite that switches off the expiry of retained tables. Its kind must be served.
func newKeeper(ctx *pulumi.Context, self *cluster.Part, child pulumi.ResourceOption) (pulumi.Resource, error) {
	const name = "awslab"
	return apiextensions.NewCustomResource(ctx, self.Name(namespace, name),
		self.CustomArgs(kube.Keepers.GroupVersion().String(), kube.KeeperKind, namespace, name, map[string]any{}), child)
}
