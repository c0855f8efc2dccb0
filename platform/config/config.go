// Package config is the typed stack configuration: decoded strictly, given
// defaults and validated before anything changes.
package config

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"k8s-lab.local/awslab/components/catalog/engine"
)

// Namespace prefixes every key of this program in a stack file.
const Namespace = "awslab"

// Config is a stack's configuration. The `key` tag names a field in the stack
// file, and the `doc` tag is its entry in docs/configuration.md.
type Config struct {
	KubeContext     string          `key:"kubeContext" doc:"The kubeconfig context to use. The current context is never used."`
	Kubeconfig      string          `key:"kubeconfig" doc:"Path of the kubeconfig. Unset: KUBECONFIG, else ~/.kube/config."`
	ConfirmCluster  string          `key:"confirmCluster" doc:"The UID of kube-system in the cluster that an installed stack may move to."`
	StackID         string          `key:"stackId" doc:"Marks the stack's objects. Unset: a random ID that the state keeps. Set it only to take over an installation whose state is lost."`
	PlanOnly        bool            `key:"planOnly" doc:"Preview without contacting any cluster. An update refuses it."`
	Production      bool            `key:"production" doc:"Protects resources in Pulumi, makes memory requests equal limits, doubles replicas, and makes down refuse."`
	Region          string          `key:"region" doc:"The default AWS region."`
	NamePrefix      string          `key:"namePrefix" doc:"Starts every AWS name that the catalog makes. Unset: the stack's name. It cannot change while catalog objects exist."`
	Timeout         time.Duration   `key:"timeout" doc:"The limit for each wait."`
	Services        []string        `key:"services" doc:"The provider packages to install, besides those that the catalog's engines need. Any service of the provider will do."`
	Functions       []Function      `key:"functions"`
	Providers       []OtherProvider `key:"providers"`
	ProviderConfigs []string        `key:"providerConfigs" doc:"More names for the stack's provider config, for manifests that name one of their own."`
	RegistryMirror  string          `key:"registryMirror" doc:"Takes the place of the registry host of every image and package."`
	Network         Network         `key:"network"`
	StandIns        []string        `key:"standIns" doc:"Programs that the mirror serves as stand-ins. They are named in the outputs."`
	LoadedPackages  []Package       `key:"loadedPackages"`
	LoadedImages    []string        `key:"loadedImages" doc:"The images that awslab up --load has put into the cluster, which knows them only by their tags."`
	Pods
	PackagePullSecrets []string `key:"packagePullSecrets" doc:"Secrets in crossplane-system, to pull packages with."`

	Crossplane Crossplane      `key:"crossplane"`
	Provider   Provider        `key:"provider"`
	LocalStack *LocalStack     `key:"localstack"`
	AWS        *AWS            `key:"aws"`
	Catalog    Catalog         `key:"catalog"`
	Teams      map[string]Team `key:"teams"`
	GitOps     *GitOps         `key:"gitops"`

	Provisioner    Provisioner       `key:"provisioner"`
	PermissionSets map[string]Policy `key:"permissionSets" doc:"Statements that a Workload can ask for by this name, if its team may."`

	// teamEngines are those in Catalog.EnginesDir, and engineFiles their files.
	teamEngines []engine.Engine
	engineFiles map[string][]byte
	// defaultedEngines is true if the stack does not set Catalog.Engines, and namedServices if it sets Services.
	defaultedEngines, namedServices bool
	// keptSecrets are the variables that are not set, and whose secrets the lab has from an earlier update.
	keptSecrets []string
}

// Network is the way out of a company's network.
type Network struct {
	Proxy    string   `key:"proxy" doc:"The URL of an HTTP proxy, as pods reach it. It serves Crossplane, Argo CD, the kind node, the Docker sidecar and, on real AWS, the provider."`
	NoProxy  []string `key:"noProxy" doc:"Hosts, domains and CIDR ranges to reach directly, besides the cluster's own names and private addresses."`
	CABundle string   `key:"caBundle" doc:"The text of the PEM certificates that the same programs trust, besides the public ones."`
}

// OtherProvider is a provider besides that for AWS.
type OtherProvider struct {
	Name    string `key:"name" doc:"The name of the Provider, and of its service account. Unset: that of its package. An item may be just a name or a package."`
	Package string `key:"package" doc:"Its package, with a tag or digest. Unset: the pinned version, for provider-kubernetes."`
}

// Function is a composition function for the users' own Compositions.
type Function struct {
	Name    string `key:"name" doc:"The name that Compositions call it by. Unset: that of its package. An item may be just a name or a package."`
	Package string `key:"package" doc:"Its package, with a tag or digest. Unset: the pinned version of the function that the name ends in."`
}

// Package is a Crossplane package that `awslab up --load` has put into the mirror.
type Package struct {
	Kind   string `key:"kind" doc:"Provider or Function. awslab up --load sets these keys."`
	Name   string `key:"name" doc:"The package's name. One that the stack does not have is installed under it."`
	Source string `key:"source" doc:"The package, with its tag and digest."`
}

// Crossplane configures the Helm release.
type Crossplane struct {
	Version   string    `key:"version" doc:"The chart version, 2.0.0 or later."`
	Replicas  int       `key:"replicas" doc:"Pods of Crossplane. Production defaults to 2."`
	Workers   int       `key:"workers" doc:"Reconciles at once, for each kind. Real AWS defaults to 100. It needs version 2.4 or later."`
	Chart     string    `key:"chart" doc:"A local chart folder or oci:// reference to use instead of the chart repository."`
	Resources Resources `key:"resources"`
	Pods
}

// Provider configures the AWS provider family.
type Provider struct {
	Version          string        `key:"version" doc:"The tag of every provider package."`
	Poll             time.Duration `key:"poll" doc:"How often each resource is checked for drift. Real AWS defaults to 10m."`
	MaxReconcileRate int           `key:"maxReconcileRate" doc:"Reconciles per second, for each provider."`
	Activate         []string      `key:"activate" doc:"More kinds to serve, as names or globs such as keys.kms.aws.m.upbound.io. Activation cannot be undone."`
	Debug            bool          `key:"debug" doc:"Debug logs."`
	Resources        Resources     `key:"resources"`
	Pods
	PackagePullSecrets []string `key:"packagePullSecrets" doc:"Unset: those of the stack."`
	Replacements       string   `key:"replacements" doc:"refuse or warn: what the cluster does with an edit that needs a new resource."`
}

// LocalStack configures a lab's emulator.
type LocalStack struct {
	Image         string            `key:"image" doc:"The image, with a tag or digest. With authToken it defaults to the Pro image."`
	AuthToken     Secret            `key:"authToken" doc:"A LocalStack auth token, which selects the Pro image. Unset: LOCALSTACK_AUTH_TOKEN."`
	Debug         bool              `key:"debug" doc:"Debug logs."`
	Env           map[string]string `key:"env" doc:"More variables for the emulator's container. Each replaces awslab's own of that name. They are not kept secret."`
	DockerSidecar bool              `key:"dockerSidecar" doc:"Runs the privileged container runtime that Lambda needs. On by default only on the kind cluster that awslab makes."`
	IAM           string            `key:"iam" doc:"enforce, report or off: whether a call that AWS would deny is denied, only recorded, or not judged."`
	GatewayImage  string            `key:"gatewayImage" doc:"The image of awslab's gateway, which checks and traces the calls of pods and functions. The embedded cluster has its own."`
	NetworkPolicy bool              `key:"networkPolicy" doc:"Limits provider pods to DNS, the API server and LocalStack."`
	Persistence   Persistence       `key:"persistence"`
	Capabilities  Capabilities      `key:"capabilities"`
	Ingress       Ingress           `key:"ingress"`
	Resources     Resources         `key:"resources"`
	Pods
}

// Persistence configures the emulator's volume.
type Persistence struct {
	Size         Bytes  `key:"size" doc:"The size of the claim."`
	StorageClass string `key:"storageClass" doc:"Unset: the cluster's default class."`
}

// Capabilities override what is assumed of the image.
type Capabilities struct {
	Services         []string `key:"services" doc:"The services that the image serves."`
	Persisted        []string `key:"persisted" doc:"The services whose data is known to survive a restart."`
	LambdaInvocation *bool    `key:"lambdaInvocation" doc:"Whether functions can run. Unset: the same as dockerSidecar."`
	MissingKinds     []string `key:"missingKinds" doc:"Kinds that fail although their service is served, such as dynamodb/GlobalTable."`
}

// Ingress configures the way in from outside the cluster.
type Ingress struct {
	Host      string        `key:"host" doc:"The host name of the Ingress."`
	ClassName string        `key:"className" doc:"An IngressClass that the cluster has. Unset: awslab installs Traefik."`
	Timeout   time.Duration `key:"timeout" doc:"The limit for reading a request, and for waiting on its answer."`
	Port      int           `key:"port" doc:"The loopback port on this machine. awslab opens it on kind and embedded; elsewhere, forward it yourself."`
	NodePort  int           `key:"nodePort" doc:"Publishes our Traefik on this node port. Unset: it has only a cluster address."`
	URL       string        `key:"url" doc:"The URL that tools outside the cluster use, if it is neither localhost nor http://<host>."`
	Resources Resources     `key:"resources"`
	Pods
}

// AWS makes a stack use real AWS.
type AWS struct {
	AccountID              AccountID         `key:"accountId" doc:"The account that resources go to. Quote it."`
	Identity               string            `key:"identity" doc:"irsa or pod-identity."`
	RoleARN                string            `key:"roleArn" doc:"The role of the provider's service account."`
	AssumeRoleChain        []AssumeRole      `key:"assumeRoleChain"`
	ClusterName            string            `key:"clusterName" doc:"The EKS cluster. Needed for pod-identity."`
	OIDCIssuer             string            `key:"oidcIssuer" doc:"The cluster's OIDC issuer. Needed for irsa."`
	PermissionsBoundaryARN string            `key:"permissionsBoundaryArn" doc:"The boundary of every role that the provider makes."`
	SubnetIDs              []string          `key:"subnetIds" doc:"Subnets for databases and caches, in two zones or more."`
	SecurityGroupIDs       []string          `key:"securityGroupIds" doc:"Security groups for databases and caches."`
	RDSCertificates        string            `key:"rdsCertificates" doc:"The text of Amazon's RDS certificate bundle for the region. Unset: connections to databases are encrypted, but not verified."`
	AllowedRegions         []string          `key:"allowedRegions" doc:"The regions that catalog objects may use. Unset: only region."`
	DefaultTags            map[string]string `key:"defaultTags" doc:"Tags on everything that the catalog makes."`
}

// AssumeRole is one step of a role chain.
type AssumeRole struct {
	RoleARN    string `key:"roleArn" doc:"A role to assume next. The last one must be in accountId."`
	ExternalID Secret `key:"externalId" doc:"The external id that its trust policy asks for. Set it with --secret."`
}

// Catalog configures the self-service kinds.
type Catalog struct {
	Enabled    *bool     `key:"enabled" doc:"Unset: on, unless services leaves out iam."`
	Engines    []string  `key:"engines" doc:"Unset: every engine that the backend serves, narrowed to services if that is set. secret and parameter need their service named, and a lab always has postgres and redis."`
	EnginesDir string    `key:"enginesDir" doc:"A folder with more engine files, relative to the project."`
	Replicas   int       `key:"replicas" doc:"Pods of the composition function. Production defaults to 2."`
	Resources  Resources `key:"resources"`
	Pods
	PackagePullSecrets []string `key:"packagePullSecrets" doc:"Unset: those of the stack."`
}

// Team owns namespaces and may use some engines in them.
type Team struct {
	Namespaces     []string `key:"namespaces" doc:"The team's namespaces. Each belongs to one team."`
	AllowedEngines []string `key:"allowedEngines" doc:"The engines that it may use. Unset: none."`
	Adoptable      []string `key:"adoptable" doc:"What its entries may take over: NAME, ENGINE:NAME or workload:NAMESPACE/WORKLOAD/ENTRY, each perhaps ending in *."`
	PermissionSets []string `key:"permissionSets" doc:"The permission sets that its Workloads may ask for."`
	RepoURL        string   `key:"repoURL" doc:"A repository of its own, synced within its namespaces and the catalog's kinds."`
	Path           string   `key:"path" doc:"The folder in that repository. Unset: its root."`
	Revision       string   `key:"revision" doc:"The branch, tag or commit. Unset: HEAD."`
	Token          Secret   `key:"token" doc:"A token for that repository, over HTTPS. Unset: in a lab, AWSLAB_GIT_TOKEN_NAME."`
	SSHKey         Secret   `key:"sshKey" doc:"A private key for that repository, over SSH. Unset: in a lab, AWSLAB_GIT_SSH_KEY_NAME."`
}

// GitOps turns Argo CD on.
type GitOps struct {
	RepoURL   string    `key:"repoURL" doc:"The repository to sync."`
	Path      string    `key:"path" doc:"The folder in it. Unset: its root."`
	Revision  string    `key:"revision" doc:"The branch, tag or commit. Unset: HEAD."`
	Token     Secret    `key:"token" doc:"A token for a private repository, over HTTPS. Unset: in a lab, AWSLAB_GIT_TOKEN."`
	SSHKey    Secret    `key:"sshKey" doc:"A private key for a private repository, over SSH. Unset: in a lab, AWSLAB_GIT_SSH_KEY."`
	Prune     *bool     `key:"prune" doc:"Deletes what Git no longer has. Unset: on in a lab, off on real AWS."`
	Install   *bool     `key:"install" doc:"false uses the Argo CD that the cluster has, and adds only our settings and Applications."`
	Namespace string    `key:"namespace" doc:"The namespace of Argo CD. Unset: argocd."`
	Host      string    `key:"host" doc:"The host name of the web UI. Unset: argocd.k8s-lab.local in a lab, none on real AWS."`
	ClassName string    `key:"className" doc:"The IngressClass of the web UI. Unset: the lab's, else the cluster's default."`
	Manifests string    `key:"manifests" doc:"A local file or URL with Argo CD's manifests, instead of the pinned ones."`
	NodePath  string    `key:"nodePath" doc:"A Git repository on the node to serve instead of repoURL. awslab up --gitops-dir sets it."`
	Resources Resources `key:"resources"`
	Pods
}

// Resources are a container's requests and limits.
type Resources struct {
	Requests Amounts `key:"requests"`
	Limits   Amounts `key:"limits"`
}

// Amounts are quantities of CPU and memory.
type Amounts struct {
	CPU    CPU   `key:"cpu"`
	Memory Bytes `key:"memory"`
}

// Scalars with forms of their own.
type (
	// Secret is text that never appears in a message.
	Secret string
	// AccountID is twelve digits.
	AccountID string
	// CPU is a Kubernetes quantity of cores.
	CPU string
	// Bytes is a Kubernetes quantity of bytes.
	Bytes string
)

// Lab reports whether the stack uses LocalStack rather than real AWS.
func (c *Config) Lab() bool { return c.AWS == nil }

// Kubernetes converts validated resources.
func (r Resources) Kubernetes() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: r.Requests.list(), Limits: r.Limits.list()}
}

func (a Amounts) list() corev1.ResourceList {
	list := corev1.ResourceList{}
	for name, text := range map[corev1.ResourceName]string{"cpu": string(a.CPU), "memory": string(a.Memory)} {
		quantity, err := resource.ParseQuantity(text)
		if err == nil {
			list[name] = quantity
		}
	}
	return list
}
