package check_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/built"
	"k8s-lab.local/awslab/internal/versions"
)

const (
	inAccount = "arn:aws:iam::012345678901:"
	bounded   = "permissionsBoundary: " + inAccount + "policy/boundary"
	underPath = "path: /awslab/prod/"
	observes  = "  managementPolicies: [Observe]\n"
)

func onAWS(t *testing.T, entries ...string) check.Checker {
	c := checker(t)
	c.Config = testutil.Config(t, "prod", append(entries, testutil.AWS)...)
	return c
}

func role(name string, fields ...string) string {
	return named(name, mr("iam", "Role", append(fields, trust)...))
}

func function(fields ...string) string {
	return named("prod-f", mr("lambda", "Function", append(fields, east, "packageType: Image", "imageUri: i")...))
}

func TestWhatTheProvisionerMayNotDoIsRefused(t *testing.T) {
	bucket := mr("s3", "Bucket", east)
	const rename = `; give the \w+ a name in AWS that starts with "prod-"`
	wantFindings(t, onAWS(t, "services: [eks, iam, lambda, rds, s3, sqs, ssm]"), map[string]string{
		bucket: `:4: metadata.name: .*denied s3:CreateBucket on arn:aws:s3:::example` + rename,
		named("prod-a\n  annotations: {crossplane.io/external-name: a-b}", bucket):                       ":6: metadata.annotations.*" + rename,
		named("prod-a", mr("s3", "Bucket", "region: eu-west-2")):                                         `:8: spec.forProvider.region: .*allowedRegions \(us-east-1, eu-west-1\)$`,
		mr("s3", "BucketPolicy", east, "bucket: payroll", "policy: "+policy(readAll+`,"Principal":"*"`)): ":8: spec.forProvider.bucket: .*" + rename,
		mr("s3", "BucketLogging", east, "bucket: prod-a", "targetBucket: prod-b", "targetPrefix: a"):     ":2: kind: .*s3:PutBucketLogging.*lacks that action.*extraPolicy",

		mr("sqs", "Queue", east, "name: jobs"): ":8: spec.forProvider.name: .*" + rename,
		mr("sqs", "Queue", east):               `:\d: spec.forProvider.name: .*:terraform-\*` + rename,
		mr("sqs", "Queue", east, "name: prod-eu-a", "tags: {awslab-prefix: prod-eu}"): ":9: spec.forProvider.tags: .*the tag awslab-prefix: prod,",
		mr("ssm", "Parameter", east, "type: String", "insecureValue: a"):              `:4: metadata.name: .*only on arn:aws:ssm:\*:012345678901:parameter/catalog/prod-\*,`,

		role("prod-a", underPath): `\d: spec.forProvider.permissionsBoundary: .*iam:CreateRole.*the permissionsBoundary arn:.*policy/boundary`,
		role("prod-a", underPath, "permissionsBoundary: "+inAccount+"policy/other"): ":9: spec.forProvider.permissionsBoundary: ",
		role("prod-a", bounded):                           `\d: spec.forProvider.path: .*give the Role the path /awslab/prod/`,
		role("a", bounded, underPath):                     ":5: metadata.name: .*iam:GetRole.*" + rename,
		role("a", bounded, "tags: {awslab-prefix: prod}"): ":5: metadata.name: .*" + rename,
		mr("iam", "Policy", "policy: "+policy(readAll)):   `\d: spec.forProvider.path: .*iam:CreatePolicy`,
		named("prod-a", mr("iam", "User", underPath)):     ":3: kind: .*iam:CreateUser",
		named("prod-a\n  annotations: {crossplane.io/external-name: boundary}", mr("iam", "Policy", "policy: "+policy(readAll))): `\d: spec.forProvider.path: `,

		function("role: " + inAccount + "role/admin"):                                                                               ":8: spec.forProvider.role: .*iam:PassRole on .*role/admin; give the Role the path",
		mr("lambda", "EventSourceMapping", east, "functionName: f", "eventSourceArn: a"):                                            ":8: spec.forProvider.functionName: .*" + rename,
		mr("rds", "Instance", east, "identifier: prod-a", "instanceClass: c", "snapshotIdentifier: s", "dbSubnetGroupName: shared"): ":11: spec.forProvider.dbSubnetGroupName: .*subgrp:shared" + rename,
	})
}

func TestWhatTheProvisionerMayDoOrIsNotKnownPasses(t *testing.T) {
	bucket := mr("s3", "Bucket", east)
	attachment := func(role string) string {
		return named("b", mr("iam", "RolePolicyAttachment", role, "policyArn: arn:aws:iam::aws:policy/A"))
	}
	wantFindings(t, onAWS(t, "services: [apigateway, ec2, iam, lambda, s3, secretsmanager, sqs]"), map[string]string{
		named("prod-a", mr("s3", "Bucket", "region: eu-west-1", "tags: {awslab-prefix: other}")):         "",
		role("prod-a", bounded, underPath) + function("roleRef: {name: prod-a}"):                         "",
		role("prod-a", bounded, "tags: {awslab-prefix: prod}") + attachment("role: prod-a"):              "",
		function("role: " + inAccount + "role/prod-elsewhere"):                                           "",
		attachment("role: prod-elsewhere"):                                                               "",
		role("prod-a") + observes:                                                                        "",
		role("prod-a") + "  managementPolicies: [Observe, Update]\n":                                     "",
		mr("iam", "Policy", underPath, "policy: "+policy(readAll)):                                       "",
		mr("apigateway", "Stage", east, "stageName: v1", "restApiId: a1", "deploymentId: d1"):            "",
		mr("secretsmanager", "Secret", east, "name: prod-a"):                                             "",
		mr("lambda", "EventSourceMapping", east, "functionName: prod-f", "eventSourceArn: a"):            "",
		mr("s3", "Object", east, "bucket: prod-a", "key: a/b", "content: c"):                             "",
		bucket + "  managementPolicies: []\n":                                                            "",
		providerConfig("b", "") + bucket + "  providerConfigRef: {kind: ClusterProviderConfig, name: b}": "",
		mr("sqs", "QueuePolicy", east, "queueUrl: https://sqs.us-east-1.amazonaws.com/012345678901/prod-a",
			"policy: "+policy(readAll+`,"Principal":"*"`)): "",

		bucket + observes:                                "warning: metadata.name: .*s3:ListBucket.*unless that resource's own policy allows it",
		attachment("role: nodes"):                        "warning: spec.forProvider.role: .*unless it has another path",
		mr("ec2", "VPC", east, "cidrBlock: 10.0.0.0/16"): "warning: apiVersion: .*no statements for ec2",
		mr("kinesis", "Stream", east, "shardCount: 1"):   "warning: apiVersion: the stack does not install kinesis",
		mr("s3", "BucketVersioning", east, "bucketRef: {name: b}", "versioningConfiguration: {status: Enabled}"): `warning: .*there is no Bucket "b"`,
		named("prod-f", mr("lambda", "Function", east, "role: "+inAccount+"role/prod-a", "runtime: python3.12", "handler: a.b",
			"s3Bucket: builds", "s3Key: a.zip")): "warning: spec.forProvider.s3Bucket: .*s3:GetObject on arn:aws:s3:::builds/a.zip, unless",
	})
	assert.Zero(t, run(t, onAWS(t), mr("sqs", "Queue", east, "name: ${queue}")).Failed)
}

func TestTheStackFileSaysWhatElseTheProvisionerMayDo(t *testing.T) {
	extra := policy(`"Effect":"Allow","Action":["s3:*","ec2:*"],"Resource":"arn:{partition}:s3:::acme-{prefix}-*"`)
	wantFindings(t, onAWS(t, "services: [ec2, iam, s3]", "provisioner: {extraPolicy: "+extra+"}"), map[string]string{
		named("acme-prod-a", mr("s3", "Bucket", east)):                "",
		mr("ec2", "VPC", east, "cidrBlock: 10.0.0.0/16"):              "",
		named("acme-test-a", mr("s3", "Bucket", east)):                ":5: metadata.name: ",
		named("acme-prod-a", mr("s3", "Bucket", "region: eu-west-2")): ":8: spec.forProvider.region: ",
	})
}

func TestAGrantThatTheBoundaryCancelsIsWarnedOf(t *testing.T) {
	grant := func(action, resource string) string {
		return policy(fmt.Sprintf(`"Effect":"Allow","Action":%q,"Resource":%q`, action, resource))
	}
	inline := func(action, resource string) string {
		return mr("iam", "RolePolicy", "role: prod-a", "policy: "+grant(action, resource))
	}
	const cancels = "warning: spec.forProvider.policy: statement 1 grants .*boundary does not allow.*extraBoundary"
	unattached := named("prod-p", mr("iam", "Policy", underPath, "policy: "+grant("ec2:RunInstances", "*")))
	wantFindings(t, onAWS(t, "provisioner: {extraBoundary: "+grant("ses:SendEmail", "*")+"}"), map[string]string{
		inline("s3:GetObject", "arn:aws:s3:::payroll/*"):                       cancels,
		inline("s3:DeleteBucket", "arn:aws:s3:::prod-a"):                       cancels,
		inline("sqs:*", "arn:aws:sqs:*:012345678901:jobs"):                     cancels,
		inline("sqs:SendMessage", "arn:aws:sqs:eu-west-2:012345678901:prod-a"): cancels,
		inline("ec2:*", "*"): cancels,
		unattached + named("b", mr("iam", "RolePolicyAttachment", "role: prod-a", "policyArnRef: {name: prod-p}")): cancels,
		role("prod-a", bounded, underPath, "inlinePolicy: [{name: a, policy: "+grant("ec2:*", "*")+"}]"):           `warning: spec.forProvider.inlinePolicy\[0\].policy: `,

		unattached: "",
		inline("s3:GetObject", "arn:aws:s3:::prod-a/*"):          "",
		inline("S3:get*", "arn:aws:s3:::*-logs/*"):               "",
		inline("logs:PutLogEvents", "arn:aws:logs:*:*:*"):        "",
		inline("s3:GetObject", "arn:aws:s3:::${aws:username}/*"): "",
		inline("*", "*"):             "",
		inline("ses:SendEmail", "*"): "",
	})
}

func TestTheCatalogAndTheOverlaysPassOnAWS(t *testing.T) {
	entries := "to: {engine: sns, subscribers: [sqs]}, from: {engine: s3, notify: [{to: to}]}"
	for _, name := range engine.Names() {
		access := "readwrite"
		if name == "parameter" {
			access = "read, value: a"
		}
		entries += fmt.Sprintf(", %s: {engine: %[1]s, access: %s}", name, access)
	}
	workload := "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: a}, spec: {deletionPolicy: Delete, resources: {" + entries + "}}}"
	teams := "teams: {shop: {namespaces: [default, shop], allowedEngines: [" + strings.Join(engine.Names(), ", ") + "]}}"
	const services = "services: [dynamodb, elasticache, iam, kinesis, kms, lambda, rds, s3, secretsmanager, sns, sqs, ssm]"
	aws := strings.NewReplacer("policy/boundary", "policy/workload-boundary", "clusterName", "identity: pod-identity, clusterName")
	for _, stack := range []string{"prod", "staging"} {
		c := checker(t)
		c.Config = testutil.Config(t, stack, aws.Replace(testutil.AWS), teams, services)
		examples := filepath.Join(testutil.Root(), "examples")
		result := run(t, c, workload, "-", filepath.Join(examples, "catalog"), filepath.Join(examples, "gitops", "overlays", stack))
		assert.Empty(t, result.Findings, stack)
		assert.Greater(t, result.Resources, 60)
	}
}

func TestThePartsOfACompositionAreHeldAgainstTheProvisioner(t *testing.T) {
	c := onAWS(t)
	c.Runner = built.Runner(t, versions.FunctionName)
	bucket := templated(strings.NewReplacer("sqs.", "s3.", "Queue", "Bucket", "messageRetentionSeconds: {{ mul $xr.spec.days 86400 }}, ", "").
		Replace(queuePart("files", "")))
	const later = `name: "{{ dig "status" "atProvider" "id" "prod-a" (getComposedResource . "first" | default dict) }}-next"`
	wantFindings(t, c, map[string]string{
		bucket + store("invoices", ""):                                                              `spec: renders to Bucket "files", whose metadata.name: .*denied s3:CreateBucket on arn:aws:s3:::invoices-`,
		bucket + store("prod-invoices", ""):                                                         "",
		templated(queuePart("jobs", "name: jobs")) + store("a", ""):                                 `spec: renders to Queue "jobs", whose spec.forProvider.name: .*"prod-"`,
		templated(queuePart("first", "name: prod-first")+queuePart("next", later)) + store("a", ""): "",
	})
}
