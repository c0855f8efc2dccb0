package provisioner_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/provisioner"
)

func TestPolicyIsLimitedToThePrefixTheRegionsAndTheBoundary(t *testing.T) {
	document := provisioner.Policies(testutil.Config(t, "prod", strings.NewReplacer("role/crossplane", "role/prod-crossplane", "policy/boundary", "policy/prod-boundary", "clusterName", "identity: pod-identity, clusterName").Replace(testutil.AWS))).Policy
	assert.Less(t, len(document), 10240, "it must fit a role's inline policy")
	policy := testutil.ParsePolicy(t, document)
	for _, s := range policy.Statement {
		assert.False(t, s.Effect == "Allow" && (s.NotAction != nil || strings.Contains(strings.Join(s.Action, " "), "*")))
	}
	in := func(region string) map[string]string { return map[string]string{"aws:RequestedRegion": region} }
	foreign := map[string]string{"iam:PermissionsBoundary": iam + "policy/prod-boundary", "iam:PassedToService": "lambda.amazonaws.com"}
	bounded := maps.Clone(foreign)
	bounded["aws:ResourceTag/awslab-prefix"] = "prod"
	with := func(key, value string) map[string]string {
		return map[string]string{"aws:RequestedRegion": "us-east-1", key: value}
	}
	const function = "arn:aws:lambda:us-east-1:012345678901:function:"
	for _, c := range []struct {
		allowed          bool
		action, resource string
		context          map[string]string
	}{
		{true, "s3:CreateBucket", "arn:aws:s3:::prod-a", in("eu-west-1")},
		{false, "s3:CreateBucket", "arn:aws:s3:::prod-a", in("eu-west-2")},
		{false, "s3:DeleteBucket", "arn:aws:s3:::payroll", in("us-east-1")},
		{false, "sqs:ReceiveMessage", "arn:aws:sqs:us-east-1:012345678901:prod-a", in("us-east-1")},
		{true, "elasticache:DescribeCacheClusters", "arn:aws:elasticache:us-east-1:012345678901:cluster:*", in("us-east-1")},
		{false, "elasticache:DeleteReplicationGroup", "arn:aws:elasticache:us-east-1:012345678901:replicationgroup:payroll", in("us-east-1")},
		{true, "iam:CreateRole", iam + "role/prod-a", bounded},
		{false, "iam:CreateRole", iam + "role/prod-a", nil},
		{false, "iam:PutRolePolicy", iam + "role/prod-a", map[string]string{"iam:PermissionsBoundary": iam + "policy/other"}},
		{false, "iam:DeleteRolePermissionsBoundary", iam + "role/prod-a", bounded},
		{false, "iam:CreatePolicyVersion", iam + "policy/prod-boundary", nil},
		{false, "iam:PutRolePolicy", iam + "role/prod-crossplane", bounded},
		{true, "iam:CreateRole", iam + "role/awslab/prod/prod-a", foreign},
		{true, "iam:PassRole", iam + "role/awslab/prod/prod-a", foreign},
		{false, "iam:PassRole", iam + "role/awslab/staging/staging-a", foreign},
		{true, "iam:PassRole", iam + "role/prod-a", bounded},
		{true, "iam:CreatePolicyVersion", iam + "policy/prod-a", bounded},
		{false, "s3:DeleteBucket", "arn:aws:s3:::prod-a", with("s3:ResourceAccount", "999999999999")},
		{true, "s3:DeleteBucket", "arn:aws:s3:::prod-a", with("s3:ResourceAccount", "012345678901")},
		{true, "lambda:GetEventSourceMapping", "*", in("us-east-1")},
		{true, "lambda:CreateEventSourceMapping", "*", with("lambda:FunctionArn", function+"prod-a")},
		{false, "lambda:DeleteEventSourceMapping", "*", with("lambda:FunctionArn", function+"payroll")},
		{true, "iam:GetRole", iam + "role/prod-crossplane", nil},
		{true, "eks:CreatePodIdentityAssociation", "arn:aws:eks:us-east-1:012345678901:cluster/main", in("us-east-1")},
	} {
		assert.Equal(t, c.allowed, policy.Allows(c.action, c.resource, c.context), c)
	}

	// Someone else has made these. The role even has our boundary.
	for _, s := range policy.Statement {
		for _, action := range s.Action {
			for _, resource := range []string{iam + "role/prod-admin", iam + "policy/prod-admin"} {
				reads := strings.HasPrefix(action, "iam:Get") || strings.HasPrefix(action, "iam:List")
				assert.False(t, strings.HasPrefix(action, "iam:") && !reads && policy.Allows(action, resource, foreign), action)
			}
		}
	}
}

func TestThePolicyFitsARoleInEveryRegionWithTheLongestPrefix(t *testing.T) {
	for _, region := range awsapi.Regions() {
		aws := strings.NewReplacer(
			"us-east-1, eu-west-1", strings.Join(awsapi.Regions(), ", "), "arn:aws:", "arn:"+awsapi.Partition(region)+":",
			"clusterName", "identity: pod-identity, clusterName",
		).Replace(testutil.AWS)
		policies := provisioner.Policies(testutil.Config(t, "prod", aws, "region: "+region, "namePrefix: sixteen-chars-xy"))
		assert.LessOrEqual(t, len(policies.Policy), 10240, region)
	}
}

// The manual splits a policy that is too long after its first statement.
func TestWithEveryEngineAndTheLongestNamesThePolicyFitsInTwo(t *testing.T) {
	aws := strings.NewReplacer(
		"us-east-1, eu-west-1", strings.Join(awsapi.Regions(), ", "),
		"role/crossplane", "role/"+strings.Repeat("r", 64), "policy/boundary", "policy/"+strings.Repeat("b", 128),
		"clusterName: main", "identity: pod-identity, clusterName: "+strings.Repeat("c", 100),
	).Replace(testutil.AWS)
	policies := provisioner.Policies(testutil.Config(t, "prod", aws, everyEngine, "namePrefix: sixteen-chars-xy",
		adopting(allEngines, "acme-shop-*")))
	assert.LessOrEqual(t, len(policies.TrustPolicy), 2048)
	second := strings.Index(policies.Policy, `,{"Effect"`)
	frame := len(`{"Version":"2012-10-17","Statement":[]}`)
	assert.LessOrEqual(t, second+len("]}"), 6144)
	assert.LessOrEqual(t, frame+len(policies.Policy[second:]), 10240)
}

func TestPoliciesFollowTheStack(t *testing.T) {
	policies := provisioner.Policies(testutil.Config(t, "prod", testutil.AWS, "services: [iam, sqs]"))
	assert.Contains(t, policies.Policy, "sqs:CreateQueue")
	assert.NotRegexp(t, "s3:|rds:|lambda:|eks:", policies.Policy)
	assert.JSONEq(t, `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["sts:AssumeRoleWithWebIdentity"],
		"Principal": {"Federated": "arn:aws:iam::012345678901:oidc-provider/oidc.example.com/id/A"}, "Condition": {"StringEquals": {
		"oidc.example.com/id/A:aud": ["sts.amazonaws.com"], "oidc.example.com/id/A:sub": ["system:serviceaccount:crossplane-system:provider-aws"]}}}]}`, policies.TrustPolicy)
	assert.Zero(t, provisioner.Policies(testutil.Config(t, "lab")))
}
