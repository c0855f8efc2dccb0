// Package providerconfig tells the AWS provider where to send its calls, and
// as whom, and proves that it can.
package providerconfig

import (
	"cmp"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

const credentialsSecret = "localstack-creds"

// Args configure the configs. Set either Emulator or AWS.
type Args struct {
	Cluster *cluster.Cluster
	// Services are the installed packages.
	Services []string
	Region   string
	Emulator *Emulator
	AWS      *AWS
}

// Emulator is a lab's backend.
type Emulator struct {
	// URL reaches it from pods.
	URL string
	// Image is its image, on which the prober runs.
	Image string
}

// AWS is a real account.
type AWS struct {
	AccountID string
	// PodIdentity selects EKS Pod Identity rather than IRSA.
	PodIdentity bool
	// RoleARN is the role of the provider's pods, and Chain those assumed after it.
	RoleARN string
	Chain   []AssumeRole
}

// AssumeRole is one step of a role chain.
type AssumeRole struct{ RoleARN, ExternalID string }

// ProviderConfig is the set of configs, each in both API scopes.
type ProviderConfig struct {
	pulumi.ResourceState
	// Ready resolves when a call by the provider has succeeded.
	Ready pulumi.ResourceArrayOutput
	Names []string
}

// New writes the configs. Make it depend on the provider's Ready, and in a lab
// on LocalStack's.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*ProviderConfig, error) {
	if (args.Emulator == nil) == (args.AWS == nil) {
		return nil, errors.New("a ProviderConfig needs exactly one of Args.Emulator and Args.AWS")
	}
	args.Region = cmp.Or(args.Region, "us-east-1")
	p := &ProviderConfig{Names: []string{"default"}}
	b, err := args.Cluster.Component(ctx, "awslab:index:ProviderConfig", name, p, opts...)
	if err != nil {
		return nil, err
	}
	b.Fail(RefuseSwitch(ctx.Context(), args.Cluster, args.Emulator != nil))
	var spec map[string]any
	if args.Emulator != nil {
		p.Names, spec = []string{"default", "localstack"}, emulatorSpec(args)
		b.Object(&corev1.Secret{ObjectMeta: pods.Meta(kube.CrossplaneNamespace, credentialsSecret), Data: map[string][]byte{
			"credentials": []byte("[default]\naws_access_key_id = test\naws_secret_access_key = test\n"),
		}})
		proberSetup(b, p.Names)
	} else {
		spec = awsSpec(args.AWS)
	}
	keepUsages(b)
	b.Then()

	for _, config := range p.Names {
		b.Object(cluster.Custom(awsapi.ClusterGroup+"/v1beta1", "ProviderConfig", config, spec), b.Protected())
		b.Object(cluster.Custom(awsapi.NamespacedGroup+"/v1beta1", "ClusterProviderConfig", config, spec), b.Protected())
	}
	if args.Emulator != nil {
		b.Object(prober(args.Emulator.Image, p.Names))
		b.Wait("provider reaches LocalStack", cluster.All(emulatorProbe(args).check, probed(p.Names)))
	} else {
		b.Wait("provider reaches account "+args.AWS.AccountID, roleProbe(args.AWS).check)
	}
	p.Ready, err = b.Finish(pulumi.Map{"names": pulumi.ToStringArray(p.Names)})
	return p, err
}

func emulatorSpec(args Args) map[string]any {
	return map[string]any{
		"credentials": map[string]any{
			"source":    "Secret",
			"secretRef": map[string]any{"namespace": kube.CrossplaneNamespace, "name": credentialsSecret, "key": "credentials"},
		},
		"endpoint": map[string]any{
			"url":               map[string]any{"type": "Static", "static": args.Emulator.URL},
			"hostnameImmutable": true,
			// A service that is missing here goes to real AWS.
			"services": awsapi.EndpointKeys(args.Services),
		},
		"s3_use_path_style":           true,
		"skip_credentials_validation": true,
		"skip_metadata_api_check":     true,
		"skip_requesting_account_id":  true,
	}
}

func awsSpec(aws *AWS) map[string]any {
	source := "IRSA"
	if aws.PodIdentity {
		source = "PodIdentity"
	}
	spec := map[string]any{"credentials": map[string]any{"source": source}}
	var chain []any
	for _, role := range aws.Chain {
		step := map[string]any{"roleARN": role.RoleARN}
		if role.ExternalID != "" {
			step["externalID"] = role.ExternalID
		}
		chain = append(chain, step)
	}
	if chain != nil {
		spec["assumeRoleChain"] = chain
	}
	return spec
}

// keepUsages lets a namespace with resources be deleted. The provider writes a
// resource's usage record before every call, and cannot once the namespace is
// closing, so the record must stay until its owner has gone.
func keepUsages(b *cluster.Builder) {
	policy, binding := admission.Deny("awslab-keep-usages",
		admission.Rule([]string{awsapi.NamespacedGroup}, []string{"providerconfigusages"}, admissionv1.Delete),
		admissionv1.ValidatingAdmissionPolicySpec{
			FailurePolicy: new(admissionv1.Ignore),
			Validations: []admissionv1.Validation{{
				Expression: "request.userInfo.username != 'system:serviceaccount:kube-system:namespace-controller'",
				Message:    "this record goes when its AWS resource has been deleted",
			}},
		})
	b.Object(policy)
	b.Object(binding)
}
