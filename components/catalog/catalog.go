// Package catalog installs the self-service kinds, which give teams hardened
// resources with least-privilege access.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// Every database password is derived from this key of this Secret.
const (
	namespace  = kube.CrossplaneNamespace
	seedSecret = "awslab-catalog-seed"
	seedKey    = "seed"
)

// Args configure the catalog. Cluster and Catalog are required.
type Args struct {
	Cluster *cluster.Cluster
	Catalog compose.Catalog
	// These are for real AWS. ClusterName goes with Catalog.PodIdentity, and OIDCIssuer with IRSA.
	OIDCIssuer             pulumi.StringInput
	ClusterName            pulumi.StringInput
	PermissionsBoundaryARN pulumi.StringInput
	SubnetIDs              pulumi.StringArrayInput
	SecurityGroupIDs       pulumi.StringArrayInput

	// Replicas, Resources and Pods are those of the composition function.
	Replicas  int
	Resources k8sv1.ResourceRequirements
	Pods      *cluster.Pods
	// PackagePullSecrets name Secrets in crossplane-system for the function's registry.
	PackagePullSecrets []string
	// Provider is the AWS provider's Ready. The function does not wait for it.
	Provider pulumi.ResourceArrayInput
}

// Catalog is the installed catalog.
type Catalog struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when catalog objects can be applied.
	Ready pulumi.ResourceArrayOutput
	// Engines are those that teams can ask for.
	Engines         []string
	FunctionVersion string
}

// New installs the catalog. Make it depend on Crossplane.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Catalog, error) {
	offer := args.Catalog
	if offer.AccountID == "" || offer.NamePrefix == "" || offer.Region == "" || len(offer.Engines) == 0 {
		return nil, errors.New("catalog: Args.Catalog needs AccountID, NamePrefix, Region and Engines, such as engine.All()")
	}
	c := &Catalog{FunctionVersion: versions.Function}
	for _, e := range args.Catalog.Offered() {
		c.Engines = append(c.Engines, e.Name)
	}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:Catalog", name, &c.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	args.Catalog.RegistryMirror = cmp.Or(args.Catalog.RegistryMirror, args.Cluster.RegistryMirror)
	args.Catalog.StackID = args.Cluster.Owner()[kube.StackIDAnnotation]
	self.Guard(refuseLoss(&args.Catalog))

	function, configured, err := newFunction(ctx, self, args)
	if err != nil {
		return nil, err
	}
	seed, err := self.KeptSecret(namespace, seedSecret, seedKey, refuseNewSeed(args.Cluster),
		self.Child(configured), self.Protected())
	if err != nil {
		return nil, err
	}
	access, err := newAccess(ctx, self, args.Catalog, self.Child(configured))
	if err != nil {
		return nil, err
	}

	canCompose := self.Child(cluster.Created(function), seed, access, args.Provider)
	var compositions, definitions []pulumi.Resource
	var served []string
	for _, kind := range compose.Kinds() {
		composition, err := apiextensions.NewCustomResource(ctx, self.Name("", nameOf(kind)),
			composition(self, kind, template(args, kind)), canCompose, self.Protected())
		if err != nil {
			return nil, err
		}
		compositions = append(compositions, composition)
	}
	for _, kind := range compose.Kinds() {
		xrd, err := definition(self, args.Catalog, kind, args.Catalog.Schema(kind), "catalog")
		if err != nil {
			return nil, err
		}
		// Deleting a definition deletes every object of its kind.
		definition, err := apiextensions.NewCustomResource(ctx, self.Name("", nameOf(kind)), xrd,
			self.Child(cluster.Created(compositions...)), self.Protected())
		if err != nil {
			return nil, err
		}
		definitions, served = append(definitions, definition), append(served, nameOf(kind))
	}
	keepsTables := slices.Contains(c.Engines, "dynamodb")
	if keepsTables {
		definition, err := newKeeperKind(ctx, self, args.Catalog, canCompose)
		if err != nil {
			return nil, err
		}
		definitions, served = append(definitions, definition), append(served, nameOf(keeperKind))
	}

	running := self.Wait(fmt.Sprintf("catalog, %d engines", len(c.Engines)),
		cluster.All(packages.Running(kube.Function), established, cluster.Serving(served...)),
		cluster.Created(definitions...))
	c.Ready, err = newNamePolicies(ctx, self, args.Catalog, self.Child(running))
	if err != nil {
		return nil, err
	}
	if keepsTables {
		keeper, err := newKeeper(ctx, self, self.Child(running))
		if err != nil {
			return nil, err
		}
		c.Ready = cluster.Join(c.Ready, cluster.Created(keeper))
	}
	c.Usable, err = self.Finish(c.Ready, pulumi.Map{"engines": pulumi.ToStringArray(c.Engines)})
	return c, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (c *Catalog) URN() pulumi.URNOutput { return c.Usable.URN() }

// Activations names the managed resource kinds that the provider must serve.
func Activations(c compose.Catalog) []string {
	var names []string
	for _, e := range c.Offered() {
		for service, plurals := range e.Composed() {
			if !c.Installed(service) {
				continue
			}
			for _, plural := range plurals {
				names = append(names, plural+"."+service+"."+awsapi.NamespacedGroup)
			}
		}
	}
	slices.Sort(names)
	return names
}
