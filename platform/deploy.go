package platform

import (
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/awsprovider"
	"k8s-lab.local/awslab/components/catalog"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/crossplane"
	"k8s-lab.local/awslab/components/guard"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/localstack"
	"k8s-lab.local/awslab/components/providerconfig"
	"k8s-lab.local/awslab/components/replacement"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

// stack is one run of the program. Each add method adds a component. It keeps those that later ones need, and
// one that the config turns off stays nil.
type stack struct {
	ctx *pulumi.Context
	cfg *config.Config

	cluster    *cluster.Cluster
	crossplane *crossplane.Crossplane
	ingress    *ingress.Ingress
	localstack *localstack.LocalStack
	provider   *awsprovider.AWSProvider
	guard      *guard.Guard
	// ready has the Ready output of each component so far.
	ready []pulumi.ResourceArrayInput
}

func deploy(ctx *pulumi.Context, cfg *config.Config, opts Options) (s *stack, err error) {
	s = &stack{ctx: ctx, cfg: cfg}
	tooLong := provisioner.TooLong(cfg)
	for _, found := range tooLong {
		if !found.Warning {
			return nil, errors.New(found.Message)
		}
	}
	earlier := temporaryKubeconfigs()
	s.cluster, err = cluster.New(ctx, "cluster", cluster.Args{
		Kubeconfig: providerKubeconfig(cfg.Kubeconfig, opts.ClusterFile != ""),
		Context:    cfg.KubeContext, Confirm: cfg.ConfirmCluster, PlanOnly: cfg.PlanOnly,
		Timeout: cfg.Timeout, RegistryMirror: cfg.RegistryMirror, Production: cfg.Production,
		Pods: podsOf(cfg.Pods), Observer: opts.Observer, StackID: cfg.StackID,
		Network: cluster.Network(cfg.Network), Digests: cfg.Digests(), Translate: withStackKeys,
	})
	if err != nil {
		return nil, err
	}
	if err := removeKubeconfigCopies(ctx, s.cluster, earlier); err != nil {
		return nil, err
	}
	for _, warning := range tooLong {
		s.cluster.Warn("%s", warning.Message)
	}
	for _, variable := range cfg.KeptSecrets() {
		s.cluster.Warn("%s is not set, so the lab keeps the secret that it has; export it as none to remove that", variable)
	}
	return s, s.cluster.Together(func() error {
		for _, step := range []func() error{
			s.refuseLoss, s.addCrossplane, s.addLocalStack, s.addProvider, s.addConfigs, s.addCatalog, s.addPackages,
			s.addReplacementPolicy, s.addGitOps, s.addGuard,
		} {
			if err := step(); err != nil {
				return withStackKeys(err)
			}
		}
		return nil
	})
}

// refuseLoss runs the components' own refusals, also for a component that the config has turned off.
func (s *stack) refuseLoss() error {
	ctx := s.ctx.Context()
	if err := providerconfig.RefuseSwitch(ctx, s.cluster, s.cfg.Lab()); err != nil {
		return err
	}
	if err := catalog.RefuseLoss(ctx, s.cluster, s.cfg.Compose()); err != nil {
		return err
	}
	if err := awsprovider.RefuseRemoval(ctx, s.cluster, s.cfg.Packages()); err != nil {
		return err
	}
	return crossplane.RefuseRemoval(ctx, s.cluster, s.extraPackages())
}

func (s *stack) extraPackages() (all []crossplane.Package) {
	for _, p := range s.cfg.ExtraPackages() {
		all = append(all, crossplane.Package(p))
	}
	return all
}

func (s *stack) addPackages() error {
	args := crossplane.PackagesArgs{Cluster: s.cluster, Packages: s.extraPackages()}
	if len(args.Packages) == 0 {
		return nil
	}
	packages, err := crossplane.NewPackages(s.ctx, "packages", args, pulumi.DependsOnInputs(s.crossplane.Ready))
	if err != nil {
		return err
	}
	s.ready = append(s.ready, packages.Ready)
	return nil
}

func (s *stack) addCrossplane() (err error) {
	c := s.cfg.Crossplane
	s.crossplane, err = crossplane.New(s.ctx, "crossplane", crossplane.Args{
		Cluster: s.cluster, Version: c.Version, Chart: c.Chart, Replicas: c.Replicas, Workers: c.Workers,
		Resources: c.Resources.Kubernetes(), Pods: podsOf(c.Pods),
	})
	return err
}

func (s *stack) addLocalStack() (err error) {
	l := s.cfg.LocalStack
	if l == nil {
		return nil
	}
	s.ingress, err = ingress.New(s.ctx, "ingress", ingress.Args{
		Cluster: s.cluster, ClassName: l.Ingress.ClassName, Timeout: l.Ingress.Timeout, NodePort: l.Ingress.NodePort,
		Resources: l.Ingress.Resources.Kubernetes(), Pods: podsOf(l.Ingress.Pods),
	})
	if err != nil {
		return err
	}
	args := localstack.Args{
		Cluster: s.cluster, Image: l.Image, AuthTokenInput: pulumi.String(l.AuthToken),
		Debug: l.Debug, Env: l.Env, DockerSidecar: l.DockerSidecar, GatewayImage: l.GatewayImage, IAM: l.IAM,
		Size: string(l.Persistence.Size), StorageClass: l.Persistence.StorageClass,
		Resources: l.Resources.Kubernetes(), Pods: podsOf(l.Pods),
		Ingress: s.ingress, IngressHost: l.Ingress.Host,
	}
	if s.ingress.Class.Namespace != "" && l.Ingress.NodePort != 0 && l.Ingress.Port != 0 {
		// Whoever made the cluster has forwarded that port to the node port.
		args.CheckURL = s.cfg.Outputs().Endpoints.External
	}
	s.localstack, err = localstack.New(s.ctx, "localstack", args)
	if err != nil {
		return err
	}
	s.ready = append(s.ready, s.localstack.Ready)

	persisted := func(service string) bool { return slices.Contains(l.Capabilities.Persisted, service) }
	lost := slices.DeleteFunc(s.cfg.Packages(), persisted)
	if len(lost) > 0 {
		s.cluster.Warn("this LocalStack image is not known to keep the data of %s over a restart; "+
			"such resources come back empty", strings.Join(lost, ", "))
	}
	if l.GatewayImage == "" && l.IAM != iam.Off {
		s.cluster.Warn("the calls of pods and functions are not checked against IAM, only those of `awslab run` and labtest; " +
			"set awslab:localstack.gatewayImage to check them too")
	}
	if len(s.cfg.StandIns) > 0 {
		s.cluster.Warn("stand-ins, not the real programs: %s", strings.Join(s.cfg.StandIns, ", "))
	}
	return nil
}

func (s *stack) addProvider() (err error) {
	p := s.cfg.Provider
	args := awsprovider.Args{
		Cluster: s.cluster, Services: s.cfg.Packages(), Version: p.Version, Activate: p.Activate,
		Poll: p.Poll, MaxReconcileRate: p.MaxReconcileRate, Debug: p.Debug,
		Resources: p.Resources.Kubernetes(), Pods: podsOf(p.Pods), PackagePullSecrets: p.PackagePullSecrets,
	}
	offer := s.cfg.Compose()
	if offer != nil {
		args.Activate = slices.Concat(args.Activate, catalog.Activations(*offer))
	}
	if s.cfg.Lab() {
		args.Emulator = &awsprovider.Emulator{
			Host: localstack.Host, URL: localstack.URL, IP: s.localstack.IP, Isolate: s.cfg.LocalStack.NetworkPolicy,
		}
	} else {
		args.RoleARNInput = pulumi.String(s.cfg.AWS.RoleARN)
		args.PodIdentity = s.cfg.AWS.Identity == config.IdentityPodIdentity
	}
	s.provider, err = awsprovider.New(s.ctx, "provider", args, pulumi.DependsOnInputs(s.crossplane.Ready))
	return err
}

func (s *stack) addConfigs() error {
	args := providerconfig.Args{Cluster: s.cluster, Services: s.provider.Services, Region: s.cfg.Region}
	args.MoreNames = s.cfg.ProviderConfigs
	after := []pulumi.ResourceOption{pulumi.DependsOnInputs(s.provider.Ready)}
	aws := s.cfg.AWS
	if aws != nil {
		args.AWS = &providerconfig.AWS{
			AccountID: string(aws.AccountID), PodIdentity: aws.Identity == config.IdentityPodIdentity,
			RoleARNInput: pulumi.String(aws.RoleARN),
		}
		for _, step := range aws.AssumeRoleChain {
			args.AWS.ChainInput = append(args.AWS.ChainInput, providerconfig.AssumeRoleInput{
				RoleARN: pulumi.String(step.RoleARN), ExternalID: pulumi.String(step.ExternalID),
			})
		}
	} else {
		args.Emulator = &providerconfig.Emulator{URL: localstack.URL, Image: s.localstack.Image}
		args.Pods = podsOf(s.cfg.LocalStack.Pods)
		after = append(after, pulumi.DependsOnInputs(s.localstack.Ready))
	}
	configs, err := providerconfig.New(s.ctx, "providerconfig", args, after...)
	if err != nil {
		return err
	}
	s.ready = append(s.ready, configs.Ready)
	return nil
}

func (s *stack) addCatalog() error {
	offer, c := s.cfg.Compose(), s.cfg.Catalog
	if offer == nil {
		return nil
	}
	args := catalog.Args{
		Cluster: s.cluster, Catalog: *offer, Provider: s.provider.Ready, Replicas: c.Replicas,
		Resources: c.Resources.Kubernetes(), Pods: podsOf(c.Pods), PackagePullSecrets: c.PackagePullSecrets,
	}
	aws := s.cfg.AWS
	if aws != nil {
		args.OIDCIssuer, args.ClusterName = pulumi.String(aws.OIDCIssuer), pulumi.String(aws.ClusterName)
		args.PermissionsBoundaryARN = pulumi.String(aws.PermissionsBoundaryARN)
		args.SubnetIDs, args.SecurityGroupIDs = optionalList(aws.SubnetIDs), optionalList(aws.SecurityGroupIDs)
		if aws.RDSCertificates == "" && slices.Contains(c.Engines, "postgres") {
			s.cluster.Warn("awslab:aws.rdsCertificates is not set, so connections to databases are not verified; "+
				"set it to the text of Amazon's %s-bundle.pem", s.cfg.Region)
		}
	}
	installed, err := catalog.New(s.ctx, "catalog", args, pulumi.DependsOnInputs(s.crossplane.Ready))
	if err != nil {
		return err
	}
	s.ready = append(s.ready, installed.Ready)
	return nil
}

// optionalList is an Input that is not set if the list is not.
func optionalList(values []string) pulumi.StringArrayInput {
	if values == nil {
		return nil
	}
	return pulumi.ToStringArray(values)
}

func (s *stack) addReplacementPolicy() error {
	policy, err := replacement.New(s.ctx, "replacements", replacement.Args{
		Cluster: s.cluster, Mode: replacement.Mode(s.cfg.Provider.Replacements),
	})
	if err != nil {
		return err
	}
	s.ready = append(s.ready, policy.Ready)
	return nil
}

func (s *stack) addGuard() (err error) {
	s.guard, err = guard.New(s.ctx, "guard", guard.Args{Cluster: s.cluster, Protects: s.ready})
	return err
}
