// Package provisioner derives the IAM policies of the role that the provider
// assumes on real AWS.
package provisioner

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/outputs"
)

type statement struct {
	Effect    string
	Principal map[string]string `json:",omitempty"`
	Action    []string
	Resource  []string   `json:",omitempty"`
	Condition conditions `json:",omitempty"`
}

type conditions map[string]map[string][]string

func equals(key string, values ...string) conditions {
	return conditions{"StringEquals": {key: values}}
}

func document(statements ...statement) string {
	//nolint:errchkjson // only strings
	data, _ := json.Marshal(struct {
		Version   string
		Statement []statement
	}{"2012-10-17", statements})
	return string(data)
}

func actions(service, names string) []string {
	var all []string
	for name := range strings.FieldsSeq(names) {
		all = append(all, service+":"+name)
	}
	return all
}

// others are the services that no engine has.
var others = map[string][]engine.Permission{
	"lambda": {
		{Resources: []string{"arn:{partition}:lambda:*:{account}:function:{prefix}-*"}, Actions: actions("lambda", `CreateFunction DeleteFunction GetFunction
			GetFunctionConfiguration GetFunctionCodeSigningConfig ListVersionsByFunction UpdateFunctionCode UpdateFunctionConfiguration PublishVersion
			PutFunctionConcurrency DeleteFunctionConcurrency AddPermission RemovePermission GetPolicy ListTags TagResource UntagResource`)},
		// AWS names a mapping, and an API below, so no prefix can limit them.
		{Resources: []string{"*"}, Actions: actions("lambda", "CreateEventSourceMapping")},
		{Resources: []string{"arn:{partition}:lambda:*:{account}:event-source-mapping:*"},
			Actions: actions("lambda", "GetEventSourceMapping UpdateEventSourceMapping DeleteEventSourceMapping ListTags TagResource UntagResource")},
	},
	"apigateway": {{
		Resources: []string{"arn:{partition}:apigateway:*::/restapis*", "arn:{partition}:apigateway:*::/tags/*"}, Actions: actions("apigateway", "GET POST PUT PATCH DELETE"),
	}},
	"eks": {{
		Resources: []string{"arn:{partition}:eks:*:{account}:cluster/{cluster}", "arn:{partition}:eks:*:{account}:podidentityassociation/{cluster}/*"},
		Actions: actions("eks", `CreatePodIdentityAssociation DescribePodIdentityAssociation UpdatePodIdentityAssociation
			DeletePodIdentityAssociation TagResource UntagResource`),
	}},
}

// Policies returns both policies of a stack on real AWS, and none for a lab.
func Policies(cfg *config.Config) outputs.Provisioner {
	if cfg.Lab() {
		return outputs.Provisioner{}
	}
	return outputs.Provisioner{TrustPolicy: document(trust(cfg)), Policy: document(slices.Concat(services(cfg), roles(cfg))...)}
}

func trust(cfg *config.Config) statement {
	a := cfg.AWS
	if a.Identity == config.IdentityPodIdentity {
		return statement{
			Effect: "Allow", Principal: map[string]string{"Service": "pods.eks.amazonaws.com"}, Action: actions("sts", "AssumeRole TagSession"),
			Condition: conditions{"StringEquals": {
				"aws:RequestTag/eks-cluster-name": {a.ClusterName}, "aws:RequestTag/kubernetes-namespace": {kube.CrossplaneNamespace},
				"aws:RequestTag/kubernetes-service-account": {kube.ProviderAccount},
			}},
		}
	}
	// The pods' own role may be in another account than the resources.
	account, _, _ := strings.Cut(a.RoleARN, ":role/")
	return statement{
		Effect: "Allow", Principal: map[string]string{"Federated": account + ":oidc-provider/" + a.OIDCIssuer}, Action: actions("sts", "AssumeRoleWithWebIdentity"),
		Condition: conditions{"StringEquals": {
			a.OIDCIssuer + ":sub": {"system:serviceaccount:" + kube.CrossplaneNamespace + ":" + kube.ProviderAccount}, a.OIDCIssuer + ":aud": {"sts.amazonaws.com"},
		}},
	}
}

func services(cfg *config.Config) []statement {
	fill := strings.NewReplacer("{partition}", awsapi.Partition(cfg.Region), "{account}", string(cfg.AWS.AccountID), "{prefix}", cfg.NamePrefix, "{cluster}", cfg.AWS.ClusterName)
	var all []statement
	for _, service := range cfg.Packages() {
		permissions := others[service]
		for _, e := range engine.All() {
			if e.Service == service {
				permissions = slices.Concat(permissions, e.Provisioner)
			}
		}
		for _, p := range permissions {
			s := statement{Effect: "Allow", Action: p.Actions, Condition: equals("aws:RequestedRegion", cfg.AWS.AllowedRegions...)}
			for _, resource := range p.Resources {
				s.Resource = append(s.Resource, fill.Replace(resource))
			}
			all = append(all, s)
		}
	}
	return all
}

func roles(cfg *config.Config) []statement {
	a := cfg.AWS
	read := actions("iam", "GetRole GetRolePolicy ListRolePolicies ListAttachedRolePolicies")
	if a.PermissionsBoundaryARN == "" {
		// The credentials check reads the role itself.
		return []statement{{Effect: "Allow", Action: read, Resource: []string{a.ProvisionerARN()}}}
	}
	iam := "arn:" + awsapi.Partition(cfg.Region) + ":iam::" + string(a.AccountID) + ":"
	ours := []string{iam + "role/" + cfg.NamePrefix + "-*"}
	bounded := actions("iam", `CreateRole DeleteRole UpdateRole UpdateRoleDescription UpdateAssumeRolePolicy PutRolePermissionsBoundary
		PutRolePolicy DeleteRolePolicy AttachRolePolicy DetachRolePolicy`)
	rewrite := actions("iam", "DeletePolicy CreatePolicyVersion DeletePolicyVersion")
	return []statement{
		{Effect: "Allow", Action: read, Resource: append([]string{a.ProvisionerARN()}, ours...)},
		{Effect: "Allow", Action: bounded, Resource: ours, Condition: equals("iam:PermissionsBoundary", a.PermissionsBoundaryARN)},
		{Effect: "Allow", Action: actions("iam", "TagRole UntagRole ListInstanceProfilesForRole"), Resource: ours},
		{Effect: "Allow", Action: actions("iam", "PassRole"), Resource: ours, Condition: equals("iam:PassedToService", "lambda.amazonaws.com", "pods.eks.amazonaws.com", "apigateway.amazonaws.com")},
		{Effect: "Allow", Action: slices.Concat(rewrite, actions("iam", "CreatePolicy GetPolicy GetPolicyVersion ListPolicyVersions TagPolicy UntagPolicy")), Resource: []string{iam + "policy/" + cfg.NamePrefix + "-*"}},
		// Their names may start with the prefix too.
		{Effect: "Deny", Action: slices.Concat(rewrite, actions("iam", "PassRole UpdateAssumeRolePolicy PutRolePolicy AttachRolePolicy PutRolePermissionsBoundary")), Resource: []string{a.PermissionsBoundaryARN, a.ProvisionerARN()}},
	}
}
