package check_test

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/testutil"
)

// schemas keeps those of each folder, since reading the provider's takes seconds.
var schemas = map[string]*schema.Provider{}

func checkerWith(t testing.TB, crds string) check.Checker {
	if schemas[crds] == nil {
		found, err := schema.FromFolder(crds)
		require.NoError(t, err)
		schemas[crds] = found
	}
	cfg := testutil.Config(t, "lab", "localstack: {authToken: x}", "teams: {shop: {namespaces: [shop], allowedEngines: [s3]}}")
	return check.Checker{Config: cfg, Schemas: schemas[crds]}
}

func checker(t testing.TB) check.Checker { return checkerWith(t, generatedCRDs) }

// withEachSchemas runs a test with the generated CRDs, and then with the real provider's.
func withEachSchemas(t *testing.T, test func(*testing.T, check.Checker)) {
	t.Run("generated", func(t *testing.T) { test(t, checker(t)) })
	t.Run("real", func(t *testing.T) { test(t, checkerWith(t, testutil.Provider(t, "crds"))) })
}

func run(t testing.TB, c check.Checker, text string, paths ...string) check.Result {
	t.Helper()
	if paths == nil {
		paths = []string{"-"}
	}
	in, err := input.Read(paths, input.Options{Stdin: strings.NewReader(text)})
	require.NoError(t, err)
	result, err := c.Check(t.Context(), in)
	require.NoError(t, err)
	return result
}

// mr has its forProvider fields on line 7 and after.
func mr(apiVersion, kind string, fields ...string) string {
	if !strings.Contains(apiVersion, "/") {
		apiVersion += ".aws.m.upbound.io/v1beta1"
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: example\nspec:\n  forProvider:\n    %s\n", apiVersion, kind, strings.Join(fields, "\n    "))
}

const east = "region: us-east-1"

func TestEachMistakeHasItsLinePathAndFix(t *testing.T) { withEachSchemas(t, mistakes) }

func mistakes(t *testing.T, c check.Checker) {
	bucket := mr("s3", "Bucket", east)
	for text, want := range map[string]string{
		mr("s3", "Bucket", east, "forceDestory: true"):                                   `8: spec.forProvider.forceDestory: unknown field; did you mean "forceDestroy"?`,
		mr("s3", "Bucket", "regoin: us-east-1"):                                          `7: spec.forProvider.regoin: unknown field; did you mean "region"?`,
		bucket + "  tags: {a: b}\n":                                                      "8: spec.tags: unknown field; it belongs at spec.forProvider.tags",
		mr("s3", "Bucket", "tags: {}"):                                                   "6: spec.forProvider.region: is missing",
		mr("apigateway", "RestAPI", east):                                                "6: spec.forProvider.name: is missing",
		mr("s3", "BucketVersioning", east, "versioningConfiguration: {status: Enabled}"): "spec.forProvider.bucket: is missing; set it, or bucketRef",
		mr("s3", "Bucket", east, "tags: {public: no}"):                                   "8: spec.forProvider.tags.public: is a switch to YAML, and must be text; put it in quotes",
		mr("s3", "Bucket", "region: us-east1"):                                           `7: spec.forProvider.region: "us-east1" is not an AWS region; did you mean "us-east-1"?`,
		strings.Replace(bucket, "example", "ab", 1):                                      `4: metadata.name: "ab" has 2 characters`,
		strings.Replace(bucket, "example", "x\n  annotations:\n    crossplane.io/external-name: My_Bucket", 1):                                               `6: metadata.annotations.crossplane.io/external-name: "My_Bucket" is refused by AWS`,
		mr("sqs", "Queue", east, "name: jobs", "fifoQueue: true"):                                                                                            "must end in .fifo",
		mr("sqs", "Queue", east, "delaySeconds: 901"):                                                                                                        "write 0 to 900",
		mr("s3", "BucketServerSideEncryptionConfiguration", east, "bucket: b", "rule: [{bucketKeyEnabled: true}]"):                                           "add blockedEncryptionTypes: [SSE-C]",
		mr("dynamodb", "Table", east, "hashKey: a", "attribute: [{name: a, type: S}]", "globalSecondaryIndex: [{name: i, hashKey: a}]"):                      "can neither sync nor delete",
		mr("iam", "RolePolicyAttachment", "role: r", "policyArn: a", "roleRef: {name: example}", "policyArnRef: {name: example, policy: {resolve: Always}}"): "never settles",
		mr("iam", "Policy", `policy: "{'a': 1}"`):                                                                                                            "is not a JSON object",
		bucket + "  providerConfigRef: {kind: ClusterProviderConfig, name: localstak}\n":                                                                     `8: spec.providerConfigRef.name: the stack has no ClusterProviderConfig "localstak"; did you mean "localstack"?`,
		bucket + "  providerConfigRef: {kind: ProviderConfig, name: default}\n":                                                                              "write ClusterProviderConfig",
		bucket + "  deletionPolicy: Orphan\n":                                                                                                                "leave Delete out of spec.managementPolicies",
		bucket + "  managementPolicies: [observe]\n":                                                                                                         `8: spec.managementPolicies[0]: "observe" is not valid`,
		bucket + "spec: {}\n":                          `8: cannot be read as YAML: key "spec" is set twice`,
		mr("s3.aws.upbond.io/v1beta1", "Bucket", east): "write s3.aws.m.upbound.io/v1beta1",
		mr("dynamo", "Table", east):                    `did you mean "dynamodb"?`,
		mr("lambda", "Function", east, "role: r", "imageUri: i", "functionName: f"):                                                                                                 "name it with metadata.name",
		mr("dynamodb", "Table", east, "name: t"):                                                                                                                                    "name it with metadata.name",
		mr("rds", "Instance", east, "instanceClass: c", "dbInstanceClass: c", "snapshotIdentifier: s"):                                                                              "write instanceClass",
		mr("s3", "BucketCORSConfiguration", east):                                                                                                                                   `did you mean "BucketCorsConfiguration"?`,
		mr("kinesis.aws.m.upbound.io/v1beta2", "Stream", east):                                                                                                                      "write kinesis.aws.m.upbound.io/v1beta1, or kinesis.aws.upbound.io/v1beta2",
		mr("kinesis", "Stream", east, "streamModeDetails: [{streamMode: ON_DEMAND}]"):                                                                                               "drop the dash",
		mr("apigateway.aws.upbound.io/v1beta1", "RestAPI", east, "name: a"):                                                                                                         "1: warning: apiVersion: v1beta1 is deprecated",
		strings.Replace(mr("rds", "Instance", east, "instanceClass: c"), "example", "x\n  annotations: {crossplane.io/external-name: mydb}", 1):                                     "write spec.forProvider.identifier",
		"{apiVersion: pkg.crossplane.io/v1alpha1, kind: ControllerConfig}":                                                                                                          "DeploymentRuntimeConfig",
		"{apiVersion: pkg.crossplane.io/v1, kind: Provider, spec: {package: 'xpkg.upbound.io/upbound/provider-aws:v1'}}":                                                            "the monolithic provider is gone",
		"{apiVersion: pkg.crossplane.io/v1, kind: Provider, spec: {controllerConfigRef: {name: a}}}":                                                                                "write runtimeConfigRef",
		"{apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: a}, spec: {credentials: {source: IRSA}, endpoint: {url: {type: Static, static: 'http://x'}}}}": "every call goes to real AWS",
		"{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: a}, spec: {resources: {t: {engine: dynamodb, sortKey: id}}}}":                                          "a table needs two different keys",
	} {
		findings := run(t, c, text).Findings
		require.Len(t, findings, 1, text)
		assert.Contains(t, findings[0].Error(), want)
	}
}

func TestFilesAsPeopleSaveThemGiveTheSameResult(t *testing.T) {
	c, clean := checker(t), mr("s3", "Bucket", "region: mars")
	const asJSON = "{\n\t\"apiVersion\": \"s3.aws.m.upbound.io\\/v1beta1\", \"kind\": \"Bucket\",\n\t\"metadata\": {\"name\": \"example\", \"annotations\": {\"a\": \"\\ud83d\\ude00\"}}, \"spec\": {\"forProvider\": {\"region\": \"mars\"}}}"
	for name, text := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean,
		"joined with cat": "\ufeff# one\n\ufeff---\n\ufeff" + clean, "empty documents": "---\n# note\n---\n" + clean + "---\n...\n",
		"anchors": strings.Replace(mr("s3", "Bucket", "<<: *where"), "example", "example\n  labels: &where {region: mars}", 1),
		"JSON":    asJSON, "List": `{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + "]}",
	} {
		result := run(t, c, text)
		require.Len(t, result.Findings, 1, name)
		assert.Contains(t, result.Findings[0].Text(), `spec.forProvider.region: "mars" is not an AWS region`, name)
		assert.Equal(t, [3]int{0, 1, 0}, [3]int{result.Passed, result.Failed, result.Skipped}, name)
	}
	assert.Equal(t, 6, run(t, c, asJSON+"\n"+asJSON).Findings[1].Line)
}

func TestOthersObjectsAreSkippedNotPassed(t *testing.T) {
	text := "{apiVersion: apps/v1, kind: Deployment, spec: {nonsense: 1}}\n---\njust text\n---\n{apiVersion: kueue.x-k8s.io/v1beta1, kind: Workload}\n---\n" + mr("s3", "Bucket", east)
	assert.Equal(t, check.Result{Passed: 1, Skipped: 3, Resources: 1}, run(t, checker(t), text))
}

func TestInputPastALimitIsRefused(t *testing.T) {
	c, bomb := checker(t), "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 40) + "]": "aliases expand to more than 32 MiB",
		bomb: "aliases expand to more than 10000", strings.Repeat("[", 200) + strings.Repeat("]", 200): "more than 100 levels",
		"a: &a [*a]": "levels", strings.Repeat("#", 33<<20): "larger than 32 MiB",
	} {
		assert.Contains(t, fmt.Sprint(run(t, c, text).Findings), want)
	}
}

func forExamples(t *testing.T, c check.Checker) check.Checker {
	c.Config = testutil.Config(t, "lab", "localstack: {authToken: x}",
		"teams: {shop: {namespaces: [shop], allowedEngines: [dynamodb, parameter, postgres, s3, secret, sns, sqs]}}",
		"services: ["+strings.Join(awsapi.LocalStackServices(true), ", ")+"]", "functions: [function-patch-and-transform]")
	return c
}

func TestTheShippedExamplesPass(t *testing.T) {
	examples := filepath.Join(testutil.Root(), "examples")
	withEachSchemas(t, func(t *testing.T, c check.Checker) {
		result := run(t, forExamples(t, c), "", examples)
		assert.Empty(t, result.Findings)
		assert.Greater(t, result.Passed, 50)
	})
	assert.Zero(t, run(t, forExamples(t, check.Checker{}), "", examples).Failed, "by the table")
}

func TestTheProvidersExamplesPass(t *testing.T) {
	c, byTable := forExamples(t, checkerWith(t, testutil.Provider(t, "crds"))), forExamples(t, check.Checker{})
	files, _ := filepath.Glob(testutil.Provider(t, "examples") + "/*.yaml")
	more, _ := filepath.Glob(testutil.Provider(t, "more-examples") + "/*.yaml")
	files = append(files, more...)
	require.NotEmpty(t, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		// Prepare renames this example's queue and topic, which its policies name.
		text := strings.ReplaceAll(testutil.Prepare(string(data), "x"), ":*:bucket-notification", ":*:bucket-notification-x")
		failed := 0
		if filepath.Base(file) == "sns-v1beta1-topicsubscription.yaml" {
			// Its queue has no policy, so on AWS it would get no message.
			failed = 1
		}
		result := run(t, c, text)
		assert.Equal(t, [2]int{failed, strings.Count(string(data), "apiVersion: v1\n")}, [2]int{result.Failed, result.Skipped}, "%s: %s", file, result.Findings)
		result = run(t, byTable, text)
		assert.Equal(t, failed, result.Failed, "%s, without CRDs: %s", file, result.Findings)
	}
}

func TestKustomizeFolderIsBuiltAndFindingsLeadToTheSource(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"base/kustomization.yaml": "resources: [bucket.yml]", "base/bucket.yml": "# a note\n" + mr("s3", "Bucket", east),
		"prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-\npatches: [{path: patch.yaml}]", "prod/patch.yaml": mr("s3", "Bucket", "region: mars"),
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	result := run(t, checker(t), "", dir)
	require.Len(t, result.Findings, 1)
	assert.Contains(t, result.Findings[0].Error(), dir+`/base/bucket.yml:8: spec.forProvider.region: "mars"`)
	assert.Equal(t, 1, result.Passed)
}

func TestSchemasComeFromPackagesAndThenFromTheCache(t *testing.T) {
	crd, err := os.ReadFile(filepath.Join(generatedCRDs, "s3.aws.m.upbound.io_buckets.yaml"))
	require.NoError(t, err)
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	mirror, cache := server.Listener.Addr().String(), t.TempDir()
	image, err := crane.Image(map[string][]byte{"package.yaml": append([]byte("apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\n---\n"), crd...)})
	require.NoError(t, err)
	require.NoError(t, crane.Push(image, mirror+"/crossplane-contrib/provider-aws-s3:v2.6.0"))
	c := checker(t)
	for range 2 {
		c.Schemas = schema.FromPackages(mirror, "v2.6.0", cache)
		result := run(t, c, mr("s3", "Bucket", east)+"---\n"+mr("s3", "Bucket", east, "tag: {}"))
		assert.Equal(t, [2]int{1, 1}, [2]int{result.Passed, result.Failed})
		server.Close()
	}
	assert.NoError(t, c.Schemas.Unreachable())
	result := run(t, c, mr("sqs", "Queue", east)+"---\n"+mr("sqs", "Queue", east, "nme: a")+"---\n"+mr("athena", "Workgroup", east))
	assert.Equal(t, [3]int{1, 1, 1}, [3]int{result.Passed, result.Failed, result.Unchecked}, "the table takes the registry's place")
	assert.ErrorContains(t, c.Schemas.Unreachable(), "provider-aws-sqs")
}

func unknownFields(count int) string {
	fields := []string{east}
	for i := range count {
		fields = append(fields, fmt.Sprintf("field%d: x", i))
	}
	return mr("s3", "Bucket", fields...)
}

func TestOneDocumentHasOnlySoManyFindings(t *testing.T) {
	result := run(t, checker(t), unknownFields(1000))
	assert.Len(t, result.Findings, input.MaxFindings+1)
	assert.Contains(t, fmt.Sprint(result.Findings), "has more than 100 findings")
}

func BenchmarkUnknownFields(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c, text := checker(b), unknownFields(count)
			run(b, c, text)
			for b.Loop() {
				require.Equal(b, 1, run(b, c, text).Failed)
			}
		})
	}
}

func BenchmarkDocuments(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c, text := checker(b), strings.Repeat("---\n"+mr("s3", "Bucket", east)+"---\n"+mr("sqs", "Queue", east, "nme: x"), count/2)
			run(b, c, text)
			for b.Loop() {
				require.Equal(b, count/2, run(b, c, text).Failed)
			}
		})
	}
}

func BenchmarkWorkloads(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "---\n{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: w%d}, "+
			"spec: {resources: {files: {engine: s3, access: readwrite}, jobs: {engine: sqs}, rows: {engine: dynamodb}}}}\n", i)
	}
	c := checker(b)
	for b.Loop() {
		require.Equal(b, 1000, run(b, c, text.String()).Passed)
	}
}
