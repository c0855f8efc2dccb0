package providerconfig

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

const (
	credentialsSecret = "localstack-creds"
	credentialsKey    = "credentials"
	dummyCredentials  = "[default]\naws_access_key_id = test\naws_secret_access_key = test\n"
)

// spec is that of every config, in either API scope.
func spec(args Args) map[string]any {
	// Unless it is told the partition, the provider calls IAM and other global services in us-east-1.
	partition := awsapi.Partition(args.Region)
	if args.AWS != nil {
		return awsSpec(args.AWS, partition)
	}
	endpoint := map[string]any{
		"url":               map[string]any{"type": "Static", "static": args.Emulator.URL},
		"hostnameImmutable": true,
		// A service that is missing here goes to real AWS.
		"services": awsapi.EndpointKeys(args.Services),
	}
	if partition != awsapi.DefaultPartition {
		endpoint["partitionId"] = partition
	}
	return map[string]any{
		"credentials": map[string]any{
			"source":    "Secret",
			"secretRef": map[string]any{"namespace": namespace, "name": credentialsSecret, "key": credentialsKey},
		},
		"endpoint":                    endpoint,
		"s3_use_path_style":           true,
		"skip_credentials_validation": true,
		"skip_metadata_api_check":     true,
		"skip_requesting_account_id":  true,
	}
}

func awsSpec(aws *AWS, partition string) map[string]any {
	source := "IRSA"
	if aws.PodIdentity {
		source = "PodIdentity"
	}
	spec := map[string]any{"credentials": map[string]any{"source": source}}
	if partition != awsapi.DefaultPartition {
		spec["endpoint"] = map[string]any{"url": map[string]any{"type": "Auto"}, "partitionId": partition}
	}
	var chain []any
	for _, role := range aws.ChainInput {
		step := map[string]any{"roleARN": role.RoleARN}
		if inputs.IsSet(role.ExternalID) {
			step["externalID"] = pulumi.ToSecret(role.ExternalID)
		}
		chain = append(chain, step)
	}
	if chain != nil {
		spec["assumeRoleChain"] = chain
	}
	return spec
}

// lastRole is the role that the provider's calls are made with.
func (a *AWS) lastRole() pulumi.StringInput {
	if len(a.ChainInput) > 0 {
		return a.ChainInput[len(a.ChainInput)-1].RoleARN
	}
	return a.RoleARNInput
}

// keepUsages lets a namespace with resources be deleted. The provider writes a
// resource's usage record before every call, and cannot create one in a
// terminating namespace, so the record must stay until its resource has gone.
func keepUsages() admission.Policy {
	return admission.Policy{
		Name:       "awslab-keep-usages",
		Operations: []string{"DELETE"},
		Groups:     []string{awsapi.NamespacedGroup},
		Resources:  []string{kube.NamespacedConfigUsages.Resource},
		FailOpen:   true,
		Validations: []admissionv1.Validation{{
			Expression: "request.userInfo.username != 'system:serviceaccount:kube-system:namespace-controller'",
			Message:    "this record goes when its AWS resource has been deleted",
		}},
	}
}
