package provisioner_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/provisioner"
)

const iam = "arn:aws:iam::012345678901:"

// request passes every condition but those on the tag awslab-prefix, which has this value, or is absent.
func request(prefix string) map[string]string {
	context := map[string]string{
		"aws:RequestedRegion": "us-east-1", "s3:ResourceAccount": "012345678901",
		"iam:PermissionsBoundary": iam + "policy/boundary", "iam:PassedToService": "lambda.amazonaws.com",
		"aws:ResourceTag/crossplane-kind": "role.iam.aws.m.upbound.io",
	}
	if prefix != "" {
		context["aws:ResourceTag/awslab-prefix"] = prefix
	}
	return context
}

// A Workload "eu" of prod has the same sort of names as prod-eu has, so only the tag differs.
func TestNoPatternOfProdReachesWhatProdEUHasTagged(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, everyEngine)
	boundary, err := provisioner.Boundary(cfg)
	require.NoError(t, err)
	for name, document := range map[string]string{"policy": provisioner.Policies(cfg).Policy, "boundary": boundary} {
		policy, checked := testutil.ParsePolicy(t, document), 0
		for _, s := range policy.Statement {
			for _, pattern := range s.Resource {
				if s.Effect != "Allow" || !strings.Contains(pattern, "prod-*") {
					continue
				}
				arn := strings.NewReplacer("prod-*", "prod-eu-jobs", ":*:", ":us-east-1:").Replace(pattern)
				for _, action := range s.Action {
					if !strings.HasPrefix(action, strings.Split(arn, ":")[2]+":") {
						continue
					}
					assert.True(t, policy.Allows(action, arn, request("prod")), "%s: %s on %s", name, action, arn)
					assert.False(t, policy.Allows(action, arn, request("prod-eu")), "%s: %s on %s", name, action, arn)
					if !strings.HasPrefix(action, "iam:") {
						assert.True(t, policy.Allows(action, arn, request("")), "what is new has no tag: %s", action)
					}
					checked++
				}
			}
		}
		assert.Greater(t, checked, 40, name)
	}
}

func TestProdChangesNoRoleOrPolicyOfProdEUWithOrWithoutTheTag(t *testing.T) {
	policy := testutil.ParsePolicy(t, provisioner.Policies(testutil.Config(t, "prod", testutil.AWS)).Policy)
	checked := 0
	for _, s := range policy.Statement {
		for _, action := range s.Action {
			if !strings.HasPrefix(action, "iam:") || strings.HasPrefix(action, "iam:Get") ||
				strings.HasPrefix(action, "iam:List") {
				continue
			}
			for _, name := range []string{"role/prod-eu-a", "policy/prod-eu-a", "role/awslab/prod-eu/prod-eu-a"} {
				stealing := request("")
				stealing["aws:RequestTag/awslab-prefix"] = "prod"
				for _, context := range []map[string]string{request(""), request("prod-eu"), stealing} {
					assert.False(t, policy.Allows(action, iam+name, context), "%s on %s with %v", action, name, context)
				}
			}
			checked++
		}
	}
	assert.Greater(t, checked, 15)
}

func TestARoleOutsideThePathKeepsTheTagThatMakesItOurs(t *testing.T) {
	policy := testutil.ParsePolicy(t, provisioner.Policies(testutil.Config(t, "prod", testutil.AWS)).Policy)
	allows := func(action, name, key, value string) bool {
		context := maps.Clone(request("prod"))
		context[key] = value
		return policy.Allows(action, iam+name, context)
	}
	for kind, name := range map[string]string{"Role": "role/prod-a", "Policy": "policy/prod-a"} {
		assert.True(t, allows("iam:Tag"+kind, name, "aws:RequestTag/awslab-prefix", "prod"))
		assert.False(t, allows("iam:Tag"+kind, name, "aws:RequestTag/awslab-prefix", "prod-eu"))
		assert.True(t, allows("iam:Untag"+kind, name, "aws:TagKeys", "cost-center"))
		assert.False(t, allows("iam:Untag"+kind, name, "aws:TagKeys", "awslab-prefix"))
	}
	assert.True(t, policy.Allows("iam:TagRole", iam+"role/awslab/prod/prod-a", request("")), "the path needs no tag")
}

func TestSharingAStatementWidensNoAction(t *testing.T) {
	policy := testutil.ParsePolicy(t, provisioner.Policies(testutil.Config(t, "prod", testutil.AWS, everyEngine)).Policy)
	for action, arn := range map[string]string{
		"rds:DeleteDBInstance":          "arn:aws:rds:us-east-1:012345678901:db:payroll",
		"lambda:TagResource":            "arn:aws:lambda:us-east-1:012345678901:function:payroll",
		"elasticache:AddTagsToResource": "arn:aws:elasticache:us-east-1:012345678901:cluster:payroll",
		"sqs:DeleteQueue":               "arn:aws:sqs:us-east-1:012345678901:payroll",
	} {
		assert.False(t, policy.Allows(action, arn, request("")), action)
	}
}
