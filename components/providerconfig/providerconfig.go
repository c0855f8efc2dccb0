// Package providerconfig tells the AWS provider where to send its calls, and
// as whom, and proves that it can.
package providerconfig

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
)

const namespace = kube.CrossplaneNamespace

// Args configure the configs. Set Cluster, and either Emulator with Services or AWS.
type Args struct {
	Cluster *cluster.Cluster
	// Services are the installed packages.
	Services []string
	Region   string
	// MoreNames are further names for the same config.
	MoreNames []string
	Emulator  *Emulator
	AWS       *AWS
	// Pods applies to a lab's prober, which keeps the configs' Ready condition.
	Pods *cluster.Pods
}

// Emulator is a lab's backend.
type Emulator struct {
	// URL reaches it from pods.
	URL string
	// Image is its image, on which the prober runs.
	Image string
}

// AWS is a real account. The provider needs the service iam, with which New tests its role.
type AWS struct {
	AccountID string
	// PodIdentity selects EKS Pod Identity rather than IRSA.
	PodIdentity bool
	// RoleARNInput is the role of the provider's pods, and ChainInput has those assumed after it.
	RoleARNInput pulumi.StringInput
	ChainInput   []AssumeRoleInput
}

// AssumeRoleInput is one step of a role chain. ExternalID is optional.
type AssumeRoleInput struct{ RoleARN, ExternalID pulumi.StringInput }

// ProviderConfig is the set of configs, each in both API scopes.
type ProviderConfig struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when a call by the provider has succeeded.
	Ready pulumi.ResourceArrayOutput
	Names []string
	// AccountID is the account that resources go to.
	AccountID pulumi.StringOutput
	Region    string
}

// New writes the configs. Make it depend on the provider, and in a lab on LocalStack.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*ProviderConfig, error) {
	if err := args.validate(); err != nil {
		return nil, err
	}
	args.Region = cmp.Or(args.Region, defaults.Region)
	lab := args.Emulator != nil
	c := &ProviderConfig{Names: kube.ConfigNames(lab, args.MoreNames...), Region: args.Region}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:ProviderConfig", name, &c.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	self.Guard(refuseSwitch(lab))

	setup, err := admission.NewPolicy(ctx, self, keepUsages(), self.Child())
	if err != nil {
		return nil, err
	}
	if lab {
		secret, err := corev1.NewSecret(ctx, self.Name(namespace, credentialsSecret), &corev1.SecretArgs{
			Metadata: self.Meta(namespace, credentialsSecret),
			Data:     pulumi.StringMap{credentialsKey: inputs.Base64(pulumi.String(dummyCredentials))},
		}, self.Child())
		if err != nil {
			return nil, err
		}
		account, err := pods.NewAccount(ctx, self, namespace, proberName, proberRules(c.Names), self.Child())
		if err != nil {
			return nil, err
		}
		guard, err := admission.NewPolicy(ctx, self, refuseRealAWS(args.Services), self.Child())
		if err != nil {
			return nil, err
		}
		setup = cluster.Join(setup, account, guard, cluster.Created(secret))
	}

	var created []pulumi.Resource
	for _, name := range c.Names {
		for _, kind := range awsapi.ClusterWideConfigs() {
			config, err := apiextensions.NewCustomResource(ctx, self.Name("", name),
				self.CustomArgs(kind.GroupVersion().String(), kind.Kind, "", name, spec(args)),
				self.Child(setup), self.Protected())
			if err != nil {
				return nil, err
			}
			created = append(created, config)
		}
	}

	// Crossplane never tests a config, so a step makes one call through the provider.
	if lab {
		prober, err := appsv1.NewDeployment(ctx, self.Name(namespace, proberName), &appsv1.DeploymentArgs{
			Metadata: self.Meta(namespace, proberName, cluster.SkipAwait()),
			Spec:     pods.Single(proberName, proberPod(c.Names, args)),
		}, self.Child(setup))
		if err != nil {
			return nil, err
		}
		called := self.Step("test call through the provider", emulatorProbe(args).run,
			cluster.Created(append(created, prober)...))
		c.Ready = self.Wait("provider reaches LocalStack", probed(c.Names), called)
		c.AccountID = cluster.When(c.Ready, awsapi.LabAccountID)
	} else {
		probe, roleKnown := roleProbe(args.AWS)
		c.Ready = self.Step("provider reaches account "+args.AWS.AccountID, probe.run, cluster.Created(created...), roleKnown)
		c.AccountID = cluster.When(c.Ready, args.AWS.AccountID)
	}
	c.Usable, err = self.Finish(c.Ready, pulumi.Map{"names": pulumi.ToStringArray(c.Names), "accountId": c.AccountID})
	return c, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (c *ProviderConfig) URN() pulumi.URNOutput { return c.Usable.URN() }

func (a Args) validate() error {
	switch {
	case (a.Emulator == nil) == (a.AWS == nil):
		return errors.New("a ProviderConfig needs exactly one of Args.Emulator and Args.AWS")
	case a.Emulator != nil && (a.Emulator.URL == "" || a.Emulator.Image == ""):
		return errors.New("providerconfig: Args.Emulator needs URL and Image; " +
			"take them from localstack.URL and the LocalStack's Image")
	case a.Emulator != nil && len(a.Services) == 0:
		return errors.New("providerconfig: Args.Services is empty; " +
			"name the provider's services, since a call of any other goes to real AWS")
	case a.Emulator != nil:
		return nil
	case a.AWS.AccountID == "":
		return errors.New("providerconfig: Args.AWS.AccountID is missing; set the account that resources go to")
	case !inputs.IsSet(a.AWS.RoleARNInput) && len(a.AWS.ChainInput) == 0:
		return errors.New("providerconfig: Args.AWS needs RoleARNInput, the role of the provider's pods")
	}
	for i, step := range a.AWS.ChainInput {
		if !inputs.IsSet(step.RoleARN) {
			return fmt.Errorf("providerconfig: step %d of Args.AWS.ChainInput has no RoleARN; set it, or remove the step", i+1)
		}
	}
	return nil
}
