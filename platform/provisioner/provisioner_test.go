package provisioner_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/provisioner"
)

func TestPolicyIsLimitedToThePrefixTheRegionsAndTheBoundary(t *testing.T) {
	const iam = "arn:aws:iam::012345678901:"
	document := provisioner.Policies(testutil.Config(t, "prod", strings.NewReplacer("role/crossplane", "role/prod-crossplane", "policy/boundary", "policy/prod-boundary", "clusterName", "identity: pod-identity, clusterName").Replace(testutil.AWS))).Policy
	assert.Less(t, len(document), 10240, "it must fit a role's inline policy")
	policy := testutil.ParsePolicy(t, document)
	for _, s := range policy.Statement {
		assert.NotContains(t, strings.Join(s.Action, " "), "*")
	}
	in := func(region string) map[string]string { return map[string]string{"aws:RequestedRegion": region} }
	bounded := map[string]string{"iam:PermissionsBoundary": iam + "policy/prod-boundary"}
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
		{true, "iam:GetRole", iam + "role/prod-crossplane", nil},
		{true, "eks:CreatePodIdentityAssociation", "arn:aws:eks:us-east-1:012345678901:cluster/main", in("us-east-1")},
	} {
		assert.Equal(t, c.allowed, policy.Allows(c.action, c.resource, c.context), c)
	}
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
