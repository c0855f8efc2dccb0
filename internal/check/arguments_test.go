package check_test

import (
	"strings"
	"testing"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

func TestWhatAWSRefusesIsFoundWithAndWithoutTheProvidersSchemas(t *testing.T) {
	everything := func(t *testing.T, c check.Checker) {
		c.AnyStack = true
		refusedByAWS(t, c)
	}
	withEachSchemas(t, everything)
	t.Run("table", func(t *testing.T) { everything(t, check.Checker{Config: testutil.Config(t, "lab")}) })
}

func refusedByAWS(t *testing.T, c check.Checker) {
	rule := func(name string, fields ...string) string {
		return named(name, mr("ec2", "SecurityGroupIngressRule", append([]string{east, "securityGroupId: sg-01", "ipProtocol: tcp", "fromPort: 22", "toPort: 22"}, fields...)...))
	}
	adopting := func(name, text string) string {
		return strings.Replace(text, "metadata:\n", "metadata:\n  annotations: {crossplane.io/external-name: "+name+"}\n", 1)
	}
	database := func(fields ...string) string {
		return mr("rds", "Instance", append([]string{east, "engine: postgres", "instanceClass: db.t4g.micro"}, fields...)...)
	}
	member := func(version string) string {
		return mr("rds", "ClusterInstance", east, "engine: aurora-postgresql", "instanceClass: c", "clusterIdentifier: a", version)
	}
	const secret, forgetful = "passwordSecretRef: {name: a, key: b}", "  managementPolicies: [Observe, Create, Update, Delete]\n"
	group, key := mr("ec2", "SecurityGroup", east, "vpcId: vpc-01"), mr("kms", "Key", east)
	bucket := named("photos", mr("s3", "Bucket", "region: eu-west-1"))
	versioning := func(region, bucket string) string {
		return named("v", mr("s3", "BucketVersioning", "region: "+region, bucket, "versioningConfiguration: {status: Enabled}"))
	}
	queuePolicy := func(version string) string {
		return mr("sqs", "QueuePolicy", east, "queueUrl: u", `policy: '{`+version+`"Statement": [{"Effect": "Deny", "Principal": "*", "Action": "sqs:*", "Resource": "*"}]}'`)
	}
	function := func(code ...string) string {
		return mr("lambda", "Function", append([]string{east, "role: r", "handler: h", "runtime: python3.12"}, code...)...)
	}
	wantFindings(t, c, map[string]string{
		function():                           `\d: spec.forProvider: needs one of imageUri, s3Bucket`,
		adopting("made-by-hand", function()): `warning: .*external-name: must name a resource that exists.*one of imageUri, s3Bucket`,
		adopting("made-by-hand", function("s3Bucket: b", "s3Key: k")): "",
		rule("a"): "needs one of cidrIpv4, cidrIpv6, prefixListId, referencedSecurityGroupId",
		rule("a", "cidrIpv4: 10.0.0.0/8", "prefixListId: pl-01"):               "prefixListId: cannot be set beside cidrIpv4",
		rule("a", "cidrIpv4: sg-02"):                                           "that ID belongs in referencedSecurityGroupId",
		rule("a", "cidrIpv4: 10.0.0.1"):                                        "is not a range of addresses",
		rule("a", "referencedSecurityGroupId: web"):                            `"web" is not an ID, which starts with sg-.*referencedSecurityGroupIdRef`,
		rule("a", "referencedSecurityGroupId: 123456789012/sg-02"):             "",
		rule("a", "cidrIpv4: 10.0.0.0/8") + rule("b", "cidrIpv4: 10.0.0.0/8"):  "is the same rule as SecurityGroupIngressRule a",
		rule("a", "cidrIpv4: 10.0.0.0/8") + rule("b", "cidrIpv4: 10.0.0.0/16"): "",
		adopting("sgr-01", rule("a")):                                          "",
		adopting("web", group):                                                 `"web" is not an ID that AWS chose`,
		adopting("sg-01", group):                                               "",
		mr("ec2", "VPC", east, "instanceTenancy: dedicatd"):                    `is refused by AWS; did you mean "dedicated"`,
		key + forgetful:                                               "lacks LateInitialize",
		adopting("12ab", key) + forgetful:                             "",
		bucket + forgetful:                                            "",
		queuePolicy(""):                                               "has no Version",
		queuePolicy(`"Version": "2012-10-17", `):                      "",
		database(secret):                                              "username: is missing",
		database("username: a"):                                       "passwordSecretRef: is missing",
		database("username: a", "autoGeneratePassword: true"):         "has no Secret to put the password in",
		database("username: a", "manageMasterUserPassword: true"):     "",
		database("replicateSourceDb: main"):                           "",
		database("snapshotIdentifier: nightly"):                       "",
		adopting("db-ABC", database()):                                "",
		database("username: a", secret, "engineVersion: '16.4'"):      "",
		member("engineVersion: '16.4'"):                               "warning: .*pins a minor version",
		member("engineVersion: '16'"):                                 "",
		bucket + versioning("us-east-1", "bucketRef: {name: photos}"): "is us-east-1, and its Bucket is in eu-west-1",
		bucket + versioning("us-east-1", "bucket: photos"):            "is us-east-1, and its Bucket is in eu-west-1",
		bucket + named("photos", mr("s3", "Bucket", east)) + versioning("us-east-1", "bucketRef: {name: photos}"): "",
		bucket + versioning("eu-west-1", "bucket: photos"):                                                        "",
	})
}

func TestAPodThatMisspellsWhatAWorkloadMakesGetsAHint(t *testing.T) {
	c := checker(t)
	const workload = "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: orders}, spec: {resources: {files: {engine: s3}}}}\n"
	pod := func(name string) string {
		return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{envFrom: [{configMapRef: {name: " + name + "}}]}]}}}}\n"
	}
	wantFindings(t, c, map[string]string{
		workload + pod("order-resources"):  `warning: .*configMapRef.name: .*did you mean "orders-resources"`,
		workload + pod("orders-resources"): "",
		workload + pod("settings"):         "",
		workload + pod("order-resources") + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: order-resources}}": "",
	})
}

func TestNoHintMovesAnObjectToAnotherNamespace(t *testing.T) {
	text := mr("sqs", "Queue", east) + "  writeConnectionSecretToRef: {name: a, namespace: elsewhere}\n"
	want := map[string]string{text: "Secret is in its own namespace, so remove this line$"}
	wantFindings(t, check.Checker{Config: testutil.Config(t, "lab")}, want)
	want[mr("sqs", "Queue", east)+"  providerConfigRef: {kind: ClusterProviderConfig, name: default, namespace: a}\n"] = "own namespace"
	t.Run("real", func(t *testing.T) { wantFindings(t, checkerWith(t, testutil.Provider(t, "crds")), want) })
}
