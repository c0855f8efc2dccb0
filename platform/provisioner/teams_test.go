package provisioner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

func adopting(engines, items string) string {
	return fmt.Sprintf("teams: {shop: {namespaces: [shop], allowedEngines: [%s], adoptable: [%s]}}", engines, items)
}

var allEngines = strings.Join(engine.Names(), ", ")

func boundaryOf(t *testing.T, cfg *config.Config) string {
	boundary, err := provisioner.Boundary(cfg)
	require.NoError(t, err)
	return boundary
}

func arnFor(action, resource string) string {
	service, _, _ := strings.Cut(action, ":")
	if service == "s3" {
		return "arn:aws:s3:::" + resource
	}
	return "arn:aws:" + service + ":us-east-1:012345678901:" + resource
}

func TestBothPoliciesCoverAnAdoptableNameAndNotItsNeighbours(t *testing.T) {
	for _, c := range []struct {
		item string
		// manage is an action of the provisioner's, and use one of a workload's.
		manage, use      string
		listed, unlisted []string
	}{
		{"s3:acme", "s3:PutBucketPolicy", "s3:ListBucket", []string{"acme"}, []string{"acme-logs", "acm"}},
		{"s3:acme", "s3:DeleteObject", "s3:PutObjectTagging", []string{"acme/a/b"}, []string{"acme-logs/a"}},
		{"s3:acme-*", "s3:DeleteObject", "s3:GetObject", []string{"acme-a/b"}, []string{"acme/a", "acmes/a"}},
		{"acme/db", "s3:DeleteObject", "s3:GetObject", nil, []string{"acme/db", "acme/db/a"}},
		{"sqs:acme", "s3:DeleteBucket", "s3:ListBucket", nil, []string{"acme"}},
		{"workload:old/web/a", "sqs:DeleteQueue", "sqs:SendMessage", nil, []string{"old/web/a", "a"}},
		{"sqs:acme.fifo", "sqs:DeleteQueue", "sqs:PurgeQueue", []string{"acme.fifo"}, []string{"acme", "acme-dlq.fifo"}},
		{"acme", "sns:Subscribe", "sns:Publish", []string{"acme"}, []string{"acme2"}},
		{"acme", "kinesis:DeleteStream", "kinesis:PutRecord", []string{"stream/acme"}, []string{"stream/acme2"}},
		{
			"dynamodb:Carts", "dynamodb:UpdateTable", "dynamodb:Query",
			[]string{"table/Carts", "table/Carts/index/byUser", "table/Carts/backup/01"},
			[]string{"table/carts", "table/Carts2", "table/Carts2/index/byUser"},
		},
		{
			"secret:acme/db", "secretsmanager:DeleteSecret", "secretsmanager:GetSecretValue",
			[]string{"secret:acme/db-Ab12Cd"}, []string{"secret:acme/db-backup-Ab12Cd", "secret:acme/db2-Ab12Cd"},
		},
		{
			"secret:acme-*", "secretsmanager:DeleteSecret", "secretsmanager:GetSecretValue",
			[]string{"secret:acme-db-Ab12Cd"}, []string{"secret:acme-Ab12Cd"},
		},
		{
			"parameter:/acme/flag, parameter:theme", "ssm:PutParameter", "ssm:GetParameter",
			[]string{"parameter/acme/flag", "parameter/theme"}, []string{"parameter/acme/flag/a", "parameter/catalog/theme"},
		},
		{"postgres:acme", "rds:ModifyDBInstance", "", []string{"db:acme"}, []string{"db:acme-2", "subgrp:acme"}},
		{
			"redis:acme", "elasticache:ModifyReplicationGroup", "elasticache:DescribeReplicationGroups",
			[]string{"replicationgroup:acme"}, []string{"replicationgroup:acme-2"},
		},
		{"redis:acme", "elasticache:AddTagsToResource", "", []string{"cluster:acme-001"}, []string{"cluster:acme-two-001"}},
	} {
		cfg := testutil.Config(t, "prod", testutil.AWS, everyEngine, adopting(allEngines, c.item))
		documents := map[string]string{c.manage: provisioner.Policies(cfg).Policy}
		if c.use != "" {
			documents[c.use] = boundaryOf(t, cfg)
		}
		for action, document := range documents {
			policy := testutil.ParsePolicy(t, document)
			for _, resource := range c.listed {
				arn := arnFor(action, resource)
				assert.True(t, policy.Allows(action, arn, request("")), "%s: %s on %s", c.item, action, arn)
				assert.False(t, policy.Allows(action, arn, request("staging")), "another stack has tagged %s", arn)
			}
			for _, resource := range c.unlisted {
				assert.False(t, policy.Allows(action, arnFor(action, resource), request("")), "%s: %s", c.item, resource)
			}
		}
	}
}

func TestANameIsCoveredOnceAndOnlyForTheTeamsEngines(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, everyEngine, adopting("s3, sqs", "acme-logs, acme-*, prod-old"))
	for _, document := range []string{provisioner.Policies(cfg).Policy, boundaryOf(t, cfg)} {
		assert.Contains(t, document, `"arn:aws:s3:::acme-*"`)
		assert.Contains(t, document, `"arn:aws:sqs:*:012345678901:acme-*"`)
		assert.Equal(t, 2, strings.Count(document, "acme"))
		assert.NotContains(t, document, "prod-old")
	}
}

func TestTheBoundaryAllowsEveryActionOfAnEngine(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, everyEngine)
	boundary, checked := testutil.ParsePolicy(t, boundaryOf(t, cfg)), 0
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	for _, e := range cfg.Compose().Offered() {
		patterns, err := renderer.ARNPatterns(e)
		require.NoError(t, err)
		arn := strings.NewReplacer(":*:", ":us-east-1:", "*", "a").Replace(patterns[0])
		for _, action := range append(e.WriteOnly, e.Actions...) {
			assert.True(t, boundary.Allows(action, arn, request("")), "%s on %s", action, arn)
			checked++
		}
	}
	assert.Greater(t, checked, 20)
}

func TestTheBoundaryFollowsTheSetsThatSomeTeamIsAllowed(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, "teams: {a: {namespaces: [a], permissionSets: [mail]}}",
		"permissionSets: {unused: {Effect: Allow, Action: 'translate:*', Resource: '*'}, mail: ["+
			"{Effect: Allow, Action: 'ses:SendEmail', Resource: 'arn:aws:ses:*:{account}:identity/acme.com'}, "+
			"{Effect: Deny, Action: 's3:*', Resource: '*'}]}")
	boundary := testutil.ParsePolicy(t, boundaryOf(t, cfg))
	assert.True(t, boundary.Allows("ses:SendEmail", arnFor("ses:", "identity/acme.com"), request("")))
	assert.False(t, boundary.Allows("ses:SendEmail", arnFor("ses:", "identity/other.com"), request("")))
	assert.False(t, boundary.Allows("translate:TranslateText", "*", request("")))
	assert.True(t, boundary.Allows("s3:GetObject", "arn:aws:s3:::prod-a/b", request("")), "the Deny is for one role")
	assert.NotContains(t, provisioner.Policies(cfg).Policy, "ses:")
}

func TestADocumentThatIsTooLongSaysWhatToShorten(t *testing.T) {
	tooLong := func(entries ...string) (all string) {
		for _, found := range provisioner.TooLong(testutil.Config(t, "prod", append(entries, testutil.AWS, everyEngine)...)) {
			all += map[bool]string{true: "warning: "}[found.Warning] + found.Message + "\n"
		}
		return all
	}
	var names []string
	for i := range 10 {
		names = append(names, fmt.Sprint("acme-", i))
	}
	long := "{Effect: Allow, Action: 'ses:SendEmail', Resource: 'arn:" + strings.Repeat("a", 4000) + "'}"
	assert.Empty(t, tooLong(adopting(allEngines, "s3:acme-*, sqs:acme-*")))
	assert.Regexp(t, `^warning: the provisioner's policy has \d+ .* hold 10240; .*shorten awslab:teams.shop.adoptable .*\n`+
		`the permissions boundary has \d+ .* takes 6144; shorten awslab:teams.shop.adoptable .*ENGINE:NAME`,
		tooLong(adopting(allEngines, strings.Join(names, ", "))))
	assert.Regexp(t, `^the permissions boundary .* shorten awslab:permissionSets.mail \(about 40\d\d of them\)\n$`,
		tooLong("permissionSets: {mail: "+long+"}", "teams: {a: {namespaces: [a], permissionSets: [mail]}}"))
	assert.Regexp(t, `^warning: the permissions boundary .*extraBoundary`, tooLong("provisioner: {extraBoundary: "+long+"}"))
}

func TestARoleChainNeedsTheOIDCProviderInBothAccounts(t *testing.T) {
	const ours, theirs = iam + "oidc-provider/oidc.example.com/id/A", "arn:aws:iam::111111111111:oidc-provider/oidc.example.com/id/A"
	providers := func(from, to string, more ...string) []string {
		return provisioner.OIDCProviders(testutil.Config(t, "prod", append(more, strings.Replace(testutil.AWS, from, to, 1))...))
	}
	const chain = `roleArn: "arn:aws:iam::111111111111:role/pods", assumeRoleChain: [{roleArn: "` + iam + `role/crossplane"}]`
	const own = `roleArn: "` + iam + `role/crossplane"`
	assert.Equal(t, []string{ours}, providers("", ""))
	assert.Equal(t, []string{theirs, ours}, providers(own, chain))
	assert.Equal(t, []string{theirs}, providers(own, chain, "catalog: {enabled: false}"))
	assert.Empty(t, providers("clusterName", "identity: pod-identity, clusterName"))
}
