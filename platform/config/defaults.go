package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"k8s.io/apimachinery/pkg/api/resource"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// The identities that a stack on real AWS can use.
const (
	IdentityIRSA        = "irsa"
	IdentityPodIdentity = "pod-identity"
)

// DefaultPort is a lab's port on this machine.
const DefaultPort = kube.LocalStackPort

const maxPrefix = 16

var notInPrefix = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]+`)

func (c *Config) applyDefaults(r *report, stack string) {
	number := func(key string, value *int, fallback int) {
		if !r.isSet(key) {
			*value = fallback
		}
	}
	replicas := 1
	if c.Production {
		replicas = 2
	}
	prefix := notInPrefix.ReplaceAllString(strings.ToLower(stack), "")
	c.NamePrefix = cmp.Or(c.NamePrefix, prefix[:min(len(prefix), maxPrefix)], "lab")
	c.Region = cmp.Or(c.Region, defaults.Region)
	c.Timeout = cmp.Or(c.Timeout, defaults.Timeout)
	if c.Services == nil {
		c.Services = awsapi.DefaultServices()
	}
	for i, service := range c.Services {
		c.Services[i] = strings.ToLower(service)
	}
	c.defaultFunctions()
	c.defaultProviders()
	c.RegistryMirror = strings.TrimRight(c.RegistryMirror, "/")

	c.Crossplane.Version = strings.TrimPrefix(cmp.Or(c.Crossplane.Version, versions.Crossplane), "v")
	number("crossplane.replicas", &c.Crossplane.Replicas, replicas)
	workers := versions.CrossplaneWorkers
	if c.Lab() && semver.Compare("v"+c.Crossplane.Version, versions.CrossplaneTunable) >= 0 {
		// Each reconcile of a package writes all its kinds again. With few workers,
		// requests wait in the queue, which merges those for the same package.
		workers = 2
	}
	number("crossplane.workers", &c.Crossplane.Workers, workers)
	size := defaults.Crossplane
	if c.Lab() {
		size.CPULimit = defaults.LabCrossplaneCPULimit
	}
	c.Crossplane.Resources.fill(size, c.Production)

	c.Provider.Version = "v" + strings.TrimPrefix(cmp.Or(c.Provider.Version, versions.Provider), "v")
	c.Provider.Poll = cmp.Or(c.Provider.Poll, defaults.Poll(c.Lab()))
	number("provider.maxReconcileRate", &c.Provider.MaxReconcileRate, defaults.MaxReconcileRate)
	c.Provider.Replacements = cmp.Or(c.Provider.Replacements, "refuse")
	c.Provider.Resources.fill(defaults.ProviderFor(c.Lab()), c.Production)

	if c.AWS != nil {
		c.AWS.Identity = strings.ToLower(cmp.Or(c.AWS.Identity, IdentityIRSA))
		c.AWS.OIDCIssuer = awsapi.IssuerName(c.AWS.OIDCIssuer)
		if c.AWS.AllowedRegions == nil {
			c.AWS.AllowedRegions = []string{c.Region}
		}
	} else {
		c.LocalStack = cmp.Or(c.LocalStack, &LocalStack{})
		c.LocalStack.Image = cmp.Or(c.LocalStack.Image, c.defaultImage())
		c.LocalStack.applyDefaults()
	}

	number("catalog.replicas", &c.Catalog.Replicas, replicas)
	c.Catalog.Resources.fill(defaults.Function, c.Production)
	for _, own := range []*[]string{&c.Provider.PackagePullSecrets, &c.Catalog.PackagePullSecrets} {
		if *own == nil {
			*own = c.PackagePullSecrets
		}
	}
	c.namedServices = r.isSet("services")
	c.defaultEngines()

	g := c.GitOps
	if g != nil {
		g.Path, g.Revision = cmp.Or(g.Path, defaults.GitPath), cmp.Or(g.Revision, defaults.GitRevision)
		g.Namespace = cmp.Or(g.Namespace, defaults.ArgoCDNamespace)
		g.Prune, g.Install = cmp.Or(g.Prune, new(c.Lab())), cmp.Or(g.Install, new(true))
		g.Manifests = cmp.Or(g.Manifests, versions.ArgoCDManifests)
		g.Resources.fill(defaults.ArgoCD, c.Production)
		if c.Lab() {
			g.Host = cmp.Or(g.Host, "argocd.k8s-lab.local")
		}
	}
	for name, team := range c.Teams {
		team.Path, team.Revision = cmp.Or(team.Path, defaults.GitPath), cmp.Or(team.Revision, defaults.GitRevision)
		c.Teams[name] = team
	}
}

// defaultImage is LocalStack's. It has its digest, unless a stand-in or a loaded image goes by its tag.
func (c *Config) defaultImage() string {
	image := versions.LocalStackImageFor(c.LocalStack.AuthToken != "")
	standIn := func(name string) bool { return strings.HasPrefix(name, "LocalStack") }
	// A mirror serves an image by its path, whatever its host.
	same := func(loaded string) bool { return versions.Mirrored("any", loaded) == versions.Mirrored("any", image) }
	if slices.ContainsFunc(c.StandIns, standIn) || slices.ContainsFunc(c.LoadedImages, same) {
		return image
	}
	return versions.Pinned(image)
}

func (l *LocalStack) applyDefaults() {
	l.Persistence.Size = cmp.Or(l.Persistence.Size, defaults.VolumeSize)
	l.IAM = cmp.Or(l.IAM, iam.Enforce)
	l.Resources.fill(defaults.LocalStack, false)
	l.Ingress.Host = cmp.Or(l.Ingress.Host, defaults.IngressHost)
	l.Ingress.Timeout = cmp.Or(l.Ingress.Timeout, defaults.IngressTimeout)
	l.Ingress.Resources.fill(defaults.Traefik, false)

	served := awsapi.LocalStackServices(l.AuthToken != "")
	// The community edition saves nothing, whatever volume it has.
	persisted := []string{}
	switch {
	case l.AuthToken != "":
		persisted = served
	case strings.Contains(l.Image, "localstack-persist"):
		persisted = []string{"dynamodb", "iam", "lambda", "s3", "sqs"}
	}
	if l.Capabilities.Services == nil {
		l.Capabilities.Services = served
	}
	if l.Capabilities.Persisted == nil {
		l.Capabilities.Persisted = persisted
	}
	if l.Capabilities.MissingKinds == nil && l.AuthToken == "" {
		// The community edition gives a global table no status, so the provider would wait for ever.
		l.Capabilities.MissingKinds = []string{"dynamodb/GlobalTable"}
	}
	l.Capabilities.LambdaInvocation = cmp.Or(l.Capabilities.LambdaInvocation, new(l.DockerSidecar))
}

func (c *Config) defaultEngines() {
	catalog := &c.Catalog
	catalog.Enabled = cmp.Or(catalog.Enabled, new(len(catalog.Engines) > 0 || slices.Contains(c.Services, "iam")))
	if !*catalog.Enabled {
		catalog.Engines = nil
		return
	}
	if catalog.Engines != nil {
		return
	}
	c.defaultedEngines = true
	for _, e := range c.Engines() {
		if c.whyNot(e) == "" && (c.wantsServiceOf(e) || c.runsServer(e)) {
			catalog.Engines = append(catalog.Engines, e.Name)
		}
	}
}

// wantsServiceOf reports whether the stack asks for an engine's service, by naming it or by naming none.
func (c *Config) wantsServiceOf(e engine.Engine) bool {
	return slices.Contains(c.Services, e.Service) || (!c.namedServices && !e.OptIn)
}

// runsServer reports whether an engine's entries run in the cluster, and so need nothing of the emulator.
func (c *Config) runsServer(e engine.Engine) bool { return c.Lab() && len(e.Images) > 0 }

// needsPackage reports whether an offered engine brings its provider package. An engine that runs a
// server does so only if the emulator can also keep a record of the resource.
func (c *Config) needsPackage(e engine.Engine) bool {
	return !c.runsServer(e) ||
		(slices.Contains(c.LocalStack.Capabilities.Services, e.Service) && (!c.defaultedEngines || c.wantsServiceOf(e)))
}

// whyNot says why the stack's backend cannot serve an engine, or returns "".
func (c *Config) whyNot(e engine.Engine) string {
	switch {
	case c.Lab() && !c.runsServer(e) && !slices.Contains(c.LocalStack.Capabilities.Services, e.Service):
		return "this lab's LocalStack does not serve " + e.Service
	case !c.Lab() && e.Network && (len(c.AWS.SubnetIDs) == 0 || len(c.AWS.SecurityGroupIDs) == 0):
		return "the stack sets no awslab:aws.subnetIds or securityGroupIds"
	}
	return ""
}

// Packages lists the services whose provider package the stack installs.
func (c *Config) Packages() []string {
	services := slices.Clone(c.Services)
	testable := slices.ContainsFunc(awsapi.ProbeKinds(), func(k awsapi.Kind) bool {
		return slices.Contains(services, k.Service)
	}) || slices.Contains(services, "s3")
	if !c.Lab() || *c.Catalog.Enabled || (!testable && len(services) > 0) {
		// Workloads have a role, and the credentials check reads one.
		services = append(services, "iam")
	}
	if !c.Lab() && *c.Catalog.Enabled && c.AWS.Identity == IdentityPodIdentity {
		services = append(services, "eks")
	}
	for _, e := range c.Engines() {
		if slices.Contains(c.Catalog.Engines, e.Name) && c.needsPackage(e) {
			services = append(services, e.Service)
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// fill completes resources. A default gives way to what the user wrote, so
// that a lone request or limit is never at odds with it.
// In production, memory is reserved up to its limit, so that no pod is evicted for what it uses.
func (r *Resources) fill(d defaults.Resources, production bool) {
	cpu := CPU(d.CPU)
	if production && exceeds(defaults.ProductionCPU, cpu) {
		cpu = defaults.ProductionCPU
	}
	// A lone CPU value in production is both request and limit.
	fillAmount(&r.Requests.CPU, &r.Limits.CPU, cpu, CPU(d.CPULimit), production && r.Requests.CPU+r.Limits.CPU != "")
	fillAmount(&r.Requests.Memory, &r.Limits.Memory, Bytes(d.Memory), Bytes(d.MemoryLimit), production)
}

func fillAmount[Q ~string](request, limit *Q, defaultRequest, defaultLimit Q, equal bool) {
	switch {
	case equal:
		both := cmp.Or(*limit, *request, defaultLimit)
		defaultRequest, defaultLimit = both, both
	case exceeds(*request, defaultLimit):
		defaultLimit = *request
	case exceeds(defaultRequest, *limit):
		defaultRequest = *limit
	}
	*request, *limit = cmp.Or(*request, defaultRequest), cmp.Or(*limit, defaultLimit)
}

func exceeds[Q ~string](a, b Q) bool {
	qa, errA := resource.ParseQuantity(string(a))
	qb, errB := resource.ParseQuantity(string(b))
	return errA == nil && errB == nil && qa.Cmp(qb) > 0
}
