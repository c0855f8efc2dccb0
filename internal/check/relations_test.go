package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

func named(name, text string) string {
	return "---\n" + strings.Replace(text, "name: example", "name: "+name, 1)
}

func inNamespace(namespace, text string) string {
	return "---\n" + strings.Replace(text, "name: example", "name: example\n  namespace: "+namespace, 1)
}

func policy(statement string) string {
	return `'{"Version":"2012-10-17","Statement":[{` + statement + `}]}'`
}

var trust = "assumeRolePolicy: " + policy(`"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"`)

const readAll = `"Effect":"Allow","Action":"s3:GetObject","Resource":"*"`

func providerConfig(name, endpoint string) string {
	return "---\n{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: " + name +
		"}, spec: {credentials: {source: IRSA}, " + endpoint + "}}\n---\n"
}

// wantFindings checks that each text has exactly the one finding that it maps to, or none for "".
func wantFindings(t *testing.T, c check.Checker, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		findings := run(t, c, text).Findings
		if want == "" {
			assert.Empty(t, findings, text)
		} else if assert.Len(t, findings, 1, text) {
			assert.Regexp(t, want, findings[0].Error())
		}
	}
}

func TestFaultsBetweenObjects(t *testing.T) { withEachSchemas(t, faultsBetweenObjects) }

func faultsBetweenObjects(t *testing.T, c check.Checker) {
	bucket, observe := mr("s3", "Bucket", east), "  managementPolicies: [Observe]\n"
	versioning := func(ref string) string {
		return mr("s3", "BucketVersioning", east, ref, "versioningConfiguration: {status: Enabled}")
	}
	attachment := named("a", mr("iam", "RolePolicyAttachment", "roleRef: {name: example}", "policyArn: arn:aws:iam::aws:policy/A"))
	inline := named("p", mr("iam", "RolePolicy", "role: example", "policy: "+policy(readAll)))
	wantFindings(t, c, map[string]string{
		bucket + named("v", versioning("bucketRef: {name: exampel}")):                                                      `warning: spec.forProvider.bucketRef.name: there is no Bucket "exampel".*did you mean "example"`,
		bucket + named("v", versioning("bucketRef: {name: example}")):                                                      "",
		inNamespace("a", bucket) + named("v", versioning("bucketRef: {name: example}")):                                    "warning: .*there is no Bucket",
		bucket + named("v", versioning("bucketSelector: {matchLabels: {a: b}}")):                                           "warning: .*matches no Bucket",
		mr("lambda", "Function", east, "role: r", "imageUri: i", "vpcConfig:", "  subnetIdRefs: [{name: left}]") + "---\n": `subnetIdRefs\[0\].name: there is no Subnet "left"`,
		inNamespace("a", bucket) + inNamespace("b", bucket):                                                                `\d: metadata.name: Bucket a/example .* and Bucket b/example .* manage the same Bucket`,
		inNamespace("a", bucket) + inNamespace("b", bucket+observe):                                                        "",
		inNamespace("a", bucket) + inNamespace("a", bucket):                                                                "",
		bucket + named("v", versioning("bucketRef: {name: example}")) + named("w", versioning("bucket: example")):          "manage the same BucketVersioning",
		named("a", mr("sqs", "Queue", east, "name: q")) + named("b", mr("sqs", "Queue", east, "name: q")):                  "manage the same Queue",
		named("a", mr("sqs", "Queue", east, "name: q")) + named("b", mr("sqs", "Queue", "region: eu-west-1", "name: q")):   "",
		mr("iam", "Role", trust, "managedPolicyArns: [arn:aws:iam::aws:policy/B]") + attachment:                            "Role example .* sets managedPolicyArns, .*RolePolicyAttachment a ",
		mr("iam", "Role", trust, "managedPolicyArns: [arn:aws:iam::aws:policy/A]") + attachment:                            "",
		mr("iam", "Role", trust, "inlinePolicy: [{name: q, policy: "+policy(readAll)+"}]") + inline:                        "sets inlinePolicy",
		mr("iam", "Role", trust) + attachment + inline:                                                                     "",
	})
}

func TestALabsResourcesNeverUseAConfigThatLeadsToAWS(t *testing.T) {
	withEachSchemas(t, configsThatLeak)
}

func configsThatLeak(t *testing.T, c check.Checker) {
	bucket := mr("s3", "Bucket", east)
	uses := bucket + "  providerConfigRef: {kind: ClusterProviderConfig, name: mine}\n"
	wantFindings(t, c, map[string]string{
		providerConfig("default", "") + bucket:                                                                  "2: spec.endpoint: this config has no endpoint, .* a lab refuses it",
		providerConfig("mine", "") + bucket:                                                                     "2: spec.endpoint: .* list mine in awslab:providerConfigs",
		providerConfig("mine", toLab(c)) + uses:                                                                 "",
		providerConfig("mine", strings.Replace(toLab(c), "s3control, ", "", 1)) + uses:                          "lacks s3control in endpoint.services",
		providerConfig("mine", strings.Replace(toLab(c), "http://x", "https://s3.us-east-1.api.aws", 1)) + uses: "a URL outside AWS",
	})
	for _, endpoint := range []string{"", "endpoint: {url: {type: Dynamic}, services: [s3, s3control]}", "endpoint: {url: {type: Auto}, partitionId: aws}", "endpoint: {url: {type: Static, static: 'https://s3.amazonaws.com'}, services: [s3]}"} {
		result := run(t, c, providerConfig("mine", endpoint)+uses)
		assert.Equal(t, 1, result.Failed, endpoint)
		assert.Contains(t, fmt.Sprint(result.Findings), "would go to real AWS")
	}
	c.Config = testutil.Config(t, "prod", testutil.AWS)
	wantFindings(t, c, map[string]string{providerConfig("default", "") + named("prod-a", bucket): "", providerConfig("mine", "") + uses: ""})
}

func TestValuesThatTheCRDAdmitsAndTheProviderRefuses(t *testing.T) { withEachSchemas(t, refusedValues) }

func refusedValues(t *testing.T, c check.Checker) {
	bucket := mr("s3", "Bucket", east)
	identity := func(statement string) string { return mr("iam", "Policy", "policy: "+policy(statement)) }
	table := func(fields ...string) string { return mr("dynamodb", "Table", append(fields, east)...) }
	const two = "attribute: [{name: a, type: S}, {name: b, type: S}]"
	wantFindings(t, c, map[string]string{
		bucket + "  managementPolicies: [Create, Update, Delete]\n":                                        `does is \[Observe, Create, Update, Delete\]`,
		bucket + "  managementPolicies: [Update]\n":                                                        `does is \[Observe, Update\]`,
		bucket + "  managementPolicies: ['*', Observe]\n":                                                  `does is \["\*"\]`,
		bucket + "  managementPolicies: []\n":                                                              "",
		mr("iam", "Role", trust, `inlinePolicy: [{name: a, policy: '{"Statement":[{},]}'}]`):               `inlinePolicy\[0\].policy: is not a JSON object`,
		mr("iam", "Role", "assumeRolePolicy: "+policy(readAll)):                                            "has a Resource, which a trust policy must not",
		identity(`"Effect":"allow","Action":"s3:*","Resource":"*"`):                                        `has Effect "allow"`,
		identity(`"Effect":"Allow","Actions":"s3:*","Resource":"*"`):                                       `did you mean "Action"`,
		identity(`"Effect":"Allow","Action":"GetObject","Resource":"*"`):                                   `has the action "GetObject"`,
		identity(`"Effect":"Allow","Action":"s3:*"`):                                                       "needs Resource",
		identity(`"Effect":"Allow","Action":"s3:*","Resource":"my-bucket"`):                                "write an ARN",
		identity(readAll + `,"Condition":{"StringEqual":{"a":"b"}}`):                                       "unknown condition operator",
		identity(readAll + `,"Condition":{"ForAnyValue:StringLikeIfExists":{"a":["b"]}}`):                  "",
		mr("s3", "BucketPolicy", east, "bucket: b", "policy: "+policy(readAll)):                            "needs a Principal",
		mr("s3", "Bucket", east, "tags: {policy: strict}"):                                                 "",
		mr("sqs", "Queue", east, `redrivePolicy: '{"deadLetterTargetArn":"arn:a"}'`):                       "needs a maxReceiveCount",
		mr("sqs", "Queue", east, `redrivePolicy: '{"deadLetterTargetArn":"arn:a","maxReceiveCount":"3"}'`): "",
		table("hashKey: a", two): `attribute\[1\].name: "b" is no key`,
		table("hashKey: a", two, "localSecondaryIndex: [{name: i, rangeKey: b, projectionType: ALL}]"): "",
		table("hashKey: a", two, "globalSecondaryIndex: [{name: i, hashKey: b, rangeKey: c}]"):         `globalSecondaryIndex\[0\].rangeKey: "c" is not in attribute`,
	})
}

func TestARealKindIsNeverCalledUnknownAndAnObjectOfOursNeverSkipped(t *testing.T) {
	withEachSchemas(t, unknownKinds)
}

func unknownKinds(t *testing.T, c check.Checker) {
	wantFindings(t, c, map[string]string{
		mr("athena", "Workgrup", east):                                   `\d: kind: .*did you mean "Workgroup"`,
		mr("ecr", "Repository", east):                                    "warning: .*add ecr to awslab:services$",
		"{apiVersion: platform.io/v1alpha1, Kind: Workload}":             `\d: Kind: unknown field; write kind`,
		"{apiversion: platform.io/v1alpha1, kind: Workload}":             `\d: apiversion: unknown field; write apiVersion`,
		"{apiVersion: apiextensions.crossplane.io/v1}":                   `\d: kind: is missing`,
		"{apiVersion: platform.io/v1alpha1}":                             `\d: kind: is missing`,
		"{apiVersion: platform.io/v1alpha1, kind: Database}":             `\d: kind: "Database" is not a kind`,
		"{apiVersion: apiextensions.crossplane.io/v1, kind: Comosition}": `did you mean "Composition"`,
	})
	result := run(t, c, mr("ec2", "TransitGateway", east))
	require.Equal(t, [3]int{0, 0, 1}, [3]int{result.Passed, result.Failed, result.Unchecked})
	require.Regexp(t, "transitgateways.ec2.aws.m.upbound.io to awslab:provider.activate.*are not checked.*--crds", fmt.Sprint(result.Findings))
}

func TestEverySpellingOfTheDefaultConfigIsOneAccount(t *testing.T) {
	queue := func(name, config string) string { return named(name, mr("sqs", "Queue", east, "name: jobs")) + config }
	spelled := func(name string) string {
		return "  providerConfigRef: {kind: ClusterProviderConfig, name: " + name + "}\n"
	}
	c := checker(t)
	for _, c := range []check.Checker{c, {Config: c.Config}} {
		other := providerConfig("other", toLab(c))
		wantFindings(t, c, map[string]string{
			queue("a", "") + queue("b", spelled("default")):       "manage the same Queue",
			queue("a", "") + queue("b", spelled("localstack")):    "manage the same Queue",
			other + queue("a", "") + queue("b", spelled("other")): "",
		})
	}
}

func TestTheOrderOfDocumentsDoesNotChangeWhatASelectorFinds(t *testing.T) {
	bucket := func(name string) string { return named(name+"\n  labels: {app: x}", mr("s3", "Bucket", east)) }
	versioning := func(name, ref string) string {
		return named(name, mr("s3", "BucketVersioning", east, ref, "versioningConfiguration: {status: Enabled}"))
	}
	settings := versioning("one", "bucketSelector: {matchLabels: {app: x}}") + versioning("two", "bucketRef: {name: zeta}")
	const warning = "warning: spec.forProvider.bucketSelector: matches both alpha and zeta"
	c := checker(t)
	for _, c := range []check.Checker{c, {Config: c.Config}} {
		wantFindings(t, c, map[string]string{
			bucket("zeta") + bucket("alpha") + settings: warning,
			settings + bucket("alpha") + bucket("zeta"): warning,
		})
	}
}

func TestARefusalOfTheCatalogNamesItsField(t *testing.T) {
	object := func(kind, namespace, spec string) string {
		group := "platform.io"
		for _, k := range compose.Kinds() {
			if k.Name == kind {
				group = k.Group
			}
		}
		return fmt.Sprintf("{apiVersion: %s/v1alpha1, kind: %s, metadata: {name: a, namespace: %s}, spec: {%s}}", group, kind, namespace, spec)
	}
	c := check.Checker{Config: testutil.Config(t, "prod", testutil.AWS, "teams: {shop: {namespaces: [shop], allowedEngines: [s3]}}")}
	single := map[string]string{}
	for _, k := range compose.Kinds() {
		single[k.Engine] = k.Name
	}
	wantFindings(t, c, map[string]string{
		object("Workload", "other", "resources: {a: {engine: s3}}"):                                    "metadata.namespace: namespace other belongs to no team",
		object("Workload", "shop", "resources: {a: {engine: s3}, b: {engine: sqs}, c: {engine: sns}}"): "spec.resources.b.engine: team shop may not use engine sqs",
		object("Workload", "shop", "resources: {a: {engine: s3}, b: {engine: s3, region: us-west-2}}"): "spec.resources.b.region: region us-west-2 is not allowed",
		object(single["s3"], "shop", "region: us-west-2"):                                              "spec.region: region us-west-2 is not allowed",
		object(single["postgres"], "shop", ""):                                                         "kind: .*engine postgres",
	})
}

// toLab is an endpoint that leads all of a stack's services away from AWS.
func toLab(c check.Checker) string {
	return "endpoint: {url: {type: Static, static: 'http://x'}, services: [" + strings.Join(awsapi.EndpointKeys(c.Config.Packages()), ", ") + "]}"
}
