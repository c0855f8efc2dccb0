// Package compose is the catalog without Pulumi: its kinds, their schemas, the
// template that composes them and the rules on who may ask for what.
package compose

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/kube"
)

// Catalog is the catalog of one stack.
type Catalog struct {
	// AccountID, NamePrefix and Region go into every AWS name.
	AccountID, NamePrefix, Region string
	// StackID tags what the catalog makes, so that the stack can tell its resources from those of another cluster.
	StackID string
	// Endpoint is LocalStack's URL for pods, or "" on real AWS.
	Endpoint string
	// PodIdentity ties roles to service accounts by EKS Pod Identity rather than IRSA.
	PodIdentity bool
	DefaultTags map[string]string
	// StorageClass is for the databases and caches that a lab runs in the cluster. RegistryMirror is for those and Jobs.
	StorageClass, RegistryMirror string
	// Authorities has, by service, the PEM certificates that verify its servers on AWS. Only rds needs any.
	Authorities map[string]string

	// Services have a provider package. Unset: those of the offered engines.
	Services []string
	// AllowedRegions is empty where any region will do.
	AllowedRegions []string
	// Engines are all that exist. Unavailable has the reason for each that this stack does not offer.
	Engines     []engine.Engine
	Unavailable map[string]string
	Teams       map[string]Team
	// PermissionSets has, by name, the policy documents that a Workload can ask for beside its entries.
	PermissionSets map[string]string
	// AnyNamespace lets every namespace use every engine, for a check of objects that are for no particular stack.
	AnyNamespace bool

	infrastructure Infrastructure
}

// Infrastructure is what exists in AWS before the catalog, and what its resources are tied to.
// The catalog component takes these values as Inputs of its own.
type Infrastructure struct {
	// ClusterName is for Pod Identity, and OIDCIssuer for IRSA.
	ClusterName            string   `json:"clusterName"`
	OIDCIssuer             string   `json:"oidcIssuer"`
	PermissionsBoundaryARN string   `json:"permissionsBoundaryArn"`
	SubnetIDs              []string `json:"subnetIds"`
	SecurityGroupIDs       []string `json:"securityGroupIds"`
}

// On returns the catalog whose resources use that infrastructure.
func (c Catalog) On(infrastructure Infrastructure) Catalog {
	c.infrastructure = infrastructure
	return c
}

// Naming says what the stack puts into every AWS name.
func (c Catalog) Naming() string {
	return fmt.Sprintf("account %s, namePrefix %s, region %s", c.AccountID, c.NamePrefix, c.Region)
}

// Team owns namespaces, and may use some engines in them.
type Team struct {
	Namespaces, AllowedEngines []string
	// Adoptable is what its entries may take over.
	Adoptable []Adoptable
	// PermissionSets are those of the catalog's that its Workloads may ask for.
	PermissionSets []string
}

// Offered lists the engines that the stack has.
func (c Catalog) Offered() []engine.Engine {
	return slices.DeleteFunc(slices.Clone(c.Engines), func(e engine.Engine) bool { return c.Unavailable[e.Name] != "" })
}

// Installed reports whether the stack has the provider package of a service.
func (c Catalog) Installed(service string) bool {
	if c.Services != nil {
		return slices.Contains(c.Services, service)
	}
	return slices.ContainsFunc(c.Offered(), func(e engine.Engine) bool { return e.Service == service })
}

// RunsServer reports whether an engine's entries run in the cluster, as a lab's databases and caches do.
func (c Catalog) RunsServer(e engine.Engine) bool { return c.Endpoint != "" && len(e.Images) > 0 }

// Kind is one of the catalog's Kubernetes kinds.
type Kind struct {
	Name    string `json:"name"`
	Group   string `json:"-"`
	Summary string `json:"-"`
	// Engine is the one that a single-purpose kind is a view of, with the options in Fixed.
	Engine string          `json:"engine"`
	Fixed  map[string]bool `json:"fixed"`
	// Policy makes an IAM policy that a workload's role can be given.
	Policy bool `json:"policy"`
}

// Version is that of every kind.
const Version = "v1alpha1"

// Kinds lists the catalog's kinds.
func Kinds() []Kind {
	return []Kind{{
		Name: "Workload", Group: kube.PlatformGroup,
		Summary: "An application's resources, its IAM role and its environment variables.",
	}, {
		Name: "AppWorkloadBucket", Group: kube.StorageGroup, Engine: "s3", Policy: true,
		Summary: "A bucket and the policy to use it.",
	}, {
		Name: "PostgresInstance", Group: kube.ExampleGroup, Engine: "postgres",
		Fixed:   map[string]bool{"iamAuthentication": false},
		Summary: "A database with a password.",
	}, {
		Name: "AppWorkloadDatabase", Group: kube.StorageGroup, Engine: "postgres", Policy: true,
		Fixed:   map[string]bool{"highAvailability": true},
		Summary: "A Multi-AZ database and the policy to connect with IAM.",
	}, {
		Name: "AppWorkloadCache", Group: kube.StorageGroup, Engine: "redis",
		Summary: "A Redis cache.",
	}}
}

// FindKind looks a kind up.
func FindKind(gk schema.GroupKind) (Kind, bool) {
	i := slices.IndexFunc(Kinds(), func(k Kind) bool { return k.Group == gk.Group && k.Name == gk.Kind })
	if i < 0 {
		return Kind{}, false
	}
	return Kinds()[i], true
}

// GVR is the kind's resource.
func (k Kind) GVR() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: k.Group, Version: Version, Resource: strings.ToLower(k.Name) + "s"}
}

func (c Catalog) owners() map[string]string {
	owners := map[string]string{}
	for name, team := range c.Teams {
		for _, namespace := range team.Namespaces {
			owners[namespace] = name
		}
	}
	return owners
}
