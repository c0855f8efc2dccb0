// Package provisioner derives the IAM policies of the role that the provider
// assumes on real AWS.
package provisioner

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/outputs"
)

// others are the services that no engine has.
var others = map[string][]engine.Permission{
	"lambda": {
		{
			Resources: []string{"arn:{partition}:lambda:*:{account}:function:{prefix}-*"},
			Actions: actions("lambda", `CreateFunction DeleteFunction GetFunction GetFunctionConfiguration
				GetFunctionCodeSigningConfig ListVersionsByFunction UpdateFunctionCode UpdateFunctionConfiguration
				PublishVersion PutFunctionConcurrency DeleteFunctionConcurrency AddPermission RemovePermission
				GetPolicy ListTags TagResource UntagResource`),
		},
		// AWS names a mapping, so only its function can limit it.
		{
			Resources: []string{"*"},
			Actions:   actions("lambda", "CreateEventSourceMapping UpdateEventSourceMapping DeleteEventSourceMapping"),
			Condition: conditions{"ArnLike": {"lambda:FunctionArn": {"arn:{partition}:lambda:*:{account}:function:{prefix}-*"}}},
		},
		// The provider reads a mapping until it is gone, and AWS checks that last read against "*".
		{Resources: []string{"*"}, Actions: actions("lambda", "GetEventSourceMapping")},
		{
			Resources: []string{"arn:{partition}:lambda:*:{account}:event-source-mapping:*"},
			Actions:   actions("lambda", "ListTags TagResource UntagResource"),
		},
	},
	"apigateway": {{
		Resources: []string{"arn:{partition}:apigateway:*::/restapis*", "arn:{partition}:apigateway:*::/tags/*"},
		Actions:   actions("apigateway", "GET POST PUT PATCH DELETE"),
	}},
	"eks": {{
		Resources: []string{
			"arn:{partition}:eks:*:{account}:cluster/{cluster}",
			"arn:{partition}:eks:*:{account}:podidentityassociation/{cluster}/*",
		},
		Actions: actions("eks", `CreatePodIdentityAssociation DescribePodIdentityAssociation UpdatePodIdentityAssociation
			DeletePodIdentityAssociation TagResource UntagResource`),
	}},
}

// Policies returns both policies of a stack on real AWS, and none for a lab.
func Policies(cfg *config.Config) outputs.Provisioner {
	if cfg.Lab() {
		return outputs.Provisioner{}
	}
	return outputs.Provisioner{
		TrustPolicy: document(trust(cfg)),
		Policy:      document(slices.Concat(services(cfg), roles(cfg), extra(cfg, cfg.Provisioner.ExtraPolicy))...),
	}
}

func trust(cfg *config.Config) statement {
	a := cfg.AWS
	if a.Identity == config.IdentityPodIdentity {
		return statement{
			Effect: "Allow", Principal: map[string]string{"Service": "pods.eks.amazonaws.com"},
			Action: actions("sts", "AssumeRole TagSession"),
			Condition: conditions{"StringEquals": {
				"aws:RequestTag/eks-cluster-name":           {a.ClusterName},
				"aws:RequestTag/kubernetes-namespace":       {kube.CrossplaneNamespace},
				"aws:RequestTag/kubernetes-service-account": {kube.ProviderAccount},
			}},
		}
	}
	return statement{
		Effect: "Allow", Principal: map[string]string{"Federated": oidcProviderFor(a, a.RoleARN)},
		Action: actions("sts", "AssumeRoleWithWebIdentity"),
		Condition: conditions{"StringEquals": {
			a.OIDCIssuer + ":sub": {"system:serviceaccount:" + kube.CrossplaneNamespace + ":" + kube.ProviderAccount},
			a.OIDCIssuer + ":aud": {"sts.amazonaws.com"},
		}},
	}
}

// OIDCProviders has the ARN of the cluster's issuer in each account whose roles trust it. That is the account of the
// pods' own role and, with the catalog, that of the workloads' roles, which a role chain makes another.
func OIDCProviders(cfg *config.Config) []string {
	a := cfg.AWS
	if a.Identity == config.IdentityPodIdentity {
		return nil
	}
	providers := []string{oidcProviderFor(a, a.RoleARN)}
	if *cfg.Catalog.Enabled {
		providers = append(providers, oidcProviderFor(a, a.ProvisionerARN()))
	}
	return slices.Compact(providers)
}

func oidcProviderFor(a *config.AWS, roleARN string) string {
	account, _, _ := strings.Cut(roleARN, ":role/")
	return account + ":oidc-provider/" + a.OIDCIssuer
}

func permissions(cfg *config.Config, service string) []engine.Permission {
	all := slices.Clone(others[service])
	for _, e := range cfg.Engines() {
		if e.Service != service {
			continue
		}
		for _, p := range e.Provisioner {
			p.Resources = withAdoptable(cfg, e, p.Resources)
			all = append(all, p)
		}
	}
	return all
}

// extraPermissions cover only what an engine of another service makes in this one.
func extraPermissions(cfg *config.Config, service string) (all []engine.Permission) {
	for _, e := range cfg.Engines() {
		if e.AsTarget != nil && e.AsTarget.Service == service && slices.Contains(cfg.Catalog.Engines, e.Name) {
			all = append(all, e.AsTarget.Provisioner...)
		}
	}
	return all
}

// Uncovered lists the stack's services in which the policy covers none of the users' own resources.
func Uncovered(cfg *config.Config) []string {
	added := extra(cfg, cfg.Provisioner.ExtraPolicy)
	return slices.DeleteFunc(cfg.Packages(), func(service string) bool {
		return service == "iam" || len(permissions(cfg, service)) > 0 || slices.ContainsFunc(added, func(s statement) bool {
			return s.allowsSomeOf(awsapi.ActionPrefix(service))
		})
	})
}

func services(cfg *config.Config) []statement {
	filled := func(texts []string) (all []string) {
		for _, text := range texts {
			all = append(all, cfg.Fill(text))
		}
		return all
	}
	var all []statement
	for _, service := range cfg.Packages() {
		for _, p := range slices.Concat(permissions(cfg, service), extraPermissions(cfg, service)) {
			s := statement{
				Effect: "Allow", Action: p.Actions, Resource: filled(p.Resources), NotResource: filled(p.NotResources),
			}
			for operator, keys := range p.Condition {
				for key, values := range keys {
					s.Condition = with(s.Condition, operator, key, filled(values)...)
				}
			}
			all = merged(all, sparingNeighbours(s, cfg.NamePrefix))
		}
	}
	if len(all) == 0 {
		return nil
	}
	return append(all, otherRegions(cfg, all))
}

// otherRegions denies the services of some statements outside the allowed regions. A condition
// on every statement would outgrow IAM's limit.
func otherRegions(cfg *config.Config, all []statement) statement {
	// A role cannot reach those of another partition anyway.
	regions := slices.DeleteFunc(iam.Unique(cfg.AWS.AllowedRegions), func(region string) bool {
		return awsapi.Partition(region) != awsapi.Partition(cfg.Region)
	})
	elsewhere := statement{
		Effect: "Deny", Resource: []string{"*"},
		Condition: with(nil, "StringNotEquals", "aws:RequestedRegion", regions...),
	}
	for _, s := range all {
		for _, action := range s.Action {
			elsewhere.Action = append(elsewhere.Action, serviceOf(action)+":*")
		}
	}
	elsewhere.Action = iam.Unique(elsewhere.Action)
	return elsewhere
}
