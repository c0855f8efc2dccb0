package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/suggest"
)

var (
	roleForm     = regexp.MustCompile(`^arn:aws[a-z-]*:iam::\d{12}:role/([\w+=,.@-]+/)*[\w+=,.@-]{1,64}$`)
	policyForm   = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}|aws):policy/([\w+=,.@-]+/)*[\w+=,.@-]{1,128}$`)
	clusterForm  = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,99}$`)
	issuerForm   = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+(/[\w.-]+)*$`)
	subnetForm   = regexp.MustCompile(`^subnet-([0-9a-f]{8}|[0-9a-f]{17})$`)
	groupForm    = regexp.MustCompile(`^sg-([0-9a-f]{8}|[0-9a-f]{17})$`)
	externalForm = regexp.MustCompile(`^[\w+=,.@:/-]{2,1000}$`)
)

// ProvisionerARN is the role that makes resources: the last of the chain.
func (a *AWS) ProvisionerARN() string {
	if len(a.AssumeRoleChain) > 0 {
		return a.AssumeRoleChain[len(a.AssumeRoleChain)-1].RoleARN
	}
	return a.RoleARN
}

// PlainExternalIDs lists the keys of the external ids that are not encrypted, with their values.
func (c *Config) PlainExternalIDs() map[string]string {
	plain := map[string]string{}
	if c.Lab() {
		return plain
	}
	for i, step := range c.AWS.AssumeRoleChain {
		if step.ExternalID != "" && step.ExternalID != Encrypted {
			plain[Namespace+":"+indexKey("aws.assumeRoleChain", i)+".externalId"] = string(step.ExternalID)
		}
	}
	return plain
}

func (c *Config) validateAWS(r *report) {
	a := c.AWS
	const role = "arn:aws:iam::012345678901:role/crossplane"
	r.match("aws.accountId", string(a.AccountID), twelveDigits, "an account id", `"012345678901"`)
	if a.AccountID == awsapi.LabAccountID {
		r.add("aws.accountId", "%q is LocalStack's account; write your own, or remove awslab:aws for a lab", a.AccountID)
	}
	r.match("aws.roleArn", a.RoleARN, roleForm, "a role's ARN", role)
	last := "aws.roleArn"
	for i, step := range a.AssumeRoleChain {
		key := indexKey("aws.assumeRoleChain", i)
		last = key + ".roleArn"
		r.match(last, step.RoleARN, roleForm, "a role's ARN", role)
		id := step.ExternalID
		if id != "" && id != Encrypted && !externalForm.MatchString(string(id)) {
			r.add(key+".externalId", "is not an external id; write 2 to 1000 letters, digits and +=,.@:/_-")
		}
	}
	want := "arn:" + awsapi.Partition(c.Region) + ":iam::" + string(a.AccountID) + ":"
	if !r.failed["aws.accountId"] && !strings.HasPrefix(a.ProvisionerARN(), want) {
		r.add(last, "%q does not start with %s; correct it or accountId, or reach that account with assumeRoleChain",
			a.ProvisionerARN(), want)
	}

	identities := []string{IdentityIRSA, IdentityPodIdentity}
	if !slices.Contains(identities, a.Identity) {
		r.add("aws.identity", "%q is not an identity; %s", a.Identity, suggest.Hint(a.Identity, identities))
	}
	if a.Identity == IdentityIRSA || a.OIDCIssuer != "" {
		r.match("aws.oidcIssuer", a.OIDCIssuer, issuerForm, "the cluster's OIDC issuer",
			"oidc.eks.us-east-1.amazonaws.com/id/0123ABCD")
	}
	if a.Identity == IdentityPodIdentity || a.ClusterName != "" {
		r.match("aws.clusterName", a.ClusterName, clusterForm, "an EKS cluster's name", "prod")
	}
	if a.Identity == IdentityPodIdentity && *c.Catalog.Enabled && roleForm.MatchString(a.RoleARN) &&
		!r.failed["aws.accountId"] && !strings.Contains(a.RoleARN, "::"+string(a.AccountID)+":") {
		r.add("aws.identity", "%q cannot tie workloads to roles in another account than the cluster's; use irsa, "+
			"or set awslab:catalog.enabled to false", a.Identity)
	}
	if slices.Contains(c.Services, "iam") || *c.Catalog.Enabled || a.PermissionsBoundaryARN != "" {
		r.match("aws.permissionsBoundaryArn", a.PermissionsBoundaryARN, policyForm,
			"the ARN of the policy that bounds new roles (`awslab iam boundary` prints it)",
			"arn:aws:iam::012345678901:policy/workload-boundary")
	}

	for i, id := range a.SubnetIDs {
		r.match(indexKey("aws.subnetIds", i), id, subnetForm, "a subnet id", "subnet-0123456789abcdef0")
	}
	if len(a.SubnetIDs) == 1 && !r.failed["aws.subnetIds[0]"] {
		r.add("aws.subnetIds", "has only %q, and RDS needs subnets in two zones; add another", a.SubnetIDs[0])
	}
	for i, id := range a.SecurityGroupIDs {
		r.match(indexKey("aws.securityGroupIds", i), id, groupForm, "a security group id", "sg-0123456789abcdef0")
	}
	if a.RDSCertificates != "" {
		if err := checkCertificates(a.RDSCertificates); err != nil {
			r.add("aws.rdsCertificates", "%s; set it to the text of Amazon's %s-bundle.pem", err, c.Region)
		}
	}
	if r.isSet("aws.allowedRegions") {
		for i, region := range a.AllowedRegions {
			r.region(indexKey("aws.allowedRegions", i), region)
		}
		if !r.failed["region"] && !slices.Contains(a.AllowedRegions, c.Region) {
			r.add("aws.allowedRegions", "%q lacks the stack's region; add %s", a.AllowedRegions, c.Region)
		}
	}
	// AWS takes 50 tags, of which the catalog and the provider use nine.
	if len(a.DefaultTags) > 41 {
		r.add("aws.defaultTags", "has %d tags; keep at most 41", len(a.DefaultTags))
	}
	for _, key := range slices.Sorted(maps.Keys(a.DefaultTags)) {
		if err := awsapi.CheckTag(key, a.DefaultTags[key]); err != nil {
			r.add("aws.defaultTags."+key, "%q %s", a.DefaultTags[key], err)
		}
	}
}
