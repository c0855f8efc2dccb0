package entries

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

const services = "services: [dynamodb, elasticache, iam, kinesis, rds, s3, secretsmanager, sns, sqs, ssm]"

func prod(t *testing.T, more ...string) *config.Config {
	return testutil.Config(t, "prod", append([]string{testutil.AWS, services}, more...)...)
}

func requestFor(cfg *config.Config) Request {
	return Request{Catalog: *cfg.Compose(), Name: "orders", Namespace: "shop", Terraform: true}
}

func shop(t *testing.T) []tfstate.Resource {
	file, err := os.Open("testdata/shop.tfstate")
	require.NoError(t, err)
	defer file.Close()
	resources, err := tfstate.Read(file)
	require.NoError(t, err)
	return resources
}

func resource(t *testing.T, address, attributes string) tfstate.Resource {
	resourceType, _, _ := strings.Cut(address, ".")
	r := tfstate.Resource{Address: address, Type: resourceType}
	require.NoError(t, yaml.Unmarshal([]byte(attributes), &r.Attributes))
	return r
}

// build also returns what the command prints as data and as advice.
func build(t *testing.T, request Request, resources ...tfstate.Resource) (result Result, manifest, said string) {
	result, err := Build(t.Context(), request, resources)
	require.NoError(t, err)
	manifest, err = ui.YAML(result.Workload)
	require.NoError(t, err)
	var log strings.Builder
	result.Say(ui.New(&log), request)
	return result, manifest, log.String()
}

func names(r Result) []string { return slices.Sorted(maps.Keys(r.Workload.Spec.Resources)) }

func TestAStateBecomesAWorkloadThatIsValidOnceTheAdviceIsFollowed(t *testing.T) {
	_, manifest, said := build(t, requestFor(prod(t)), shop(t)...)
	testutil.Golden(t, "testdata/shop.golden", manifest+"\n"+said)
	assert.NotContains(t, manifest+said, "hunter2")
	assert.NotContains(t, manifest, "replace")

	_, teams, _ := strings.Cut(said, "  awslab:")
	teams, _, _ = strings.Cut(strings.Replace(teams, "TEAM", "shop", 1), "\nBefore")
	validate := func(cfg *config.Config) (string, error) {
		documents, faults := input.Parse("a.yaml", []byte(manifest))
		require.Empty(t, faults)
		trees, result, err := check.Checker{Config: cfg}.Render(t.Context(), &input.Input{Documents: documents})
		require.NoError(t, err)
		parts, err := ui.YAML(trees[0].Objects())
		require.NoError(t, err)
		return parts, finding.Faults(result.Findings)
	}
	parts, err := validate(prod(t, teams))
	require.NoError(t, err)
	for _, has := range []string{"instanceClass: db.m5.large", "nodeType: cache.t4g.small", "maxAllocatedStorage: 500"} {
		assert.Contains(t, parts, has)
	}
	_, err = validate(testutil.Config(t, "lab", strings.NewReplacer("elasticache, ", "", "rds, ", "").Replace(services), teams))
	assert.NoError(t, err)
	_, err = validate(prod(t, strings.Replace(teams, "s3:acme-uploads", "s3:other", 1)))
	assert.ErrorContains(t, err, "may not adopt s3:acme-uploads")

	_, _, said = build(t, requestFor(prod(t, teams)), shop(t)...)
	assert.NotContains(t, said, "awslab:teams", "the stack lacks nothing now")
}

func TestOnlyWhatIsChosenAndFitsIsTakenFromTerraform(t *testing.T) {
	var queues []tfstate.Resource
	for n := range 30 {
		queues = append(queues, resource(t, fmt.Sprintf("aws_sqs_queue.q[%d]", n), fmt.Sprintf("name: jobs-%d", n)))
	}
	request := requestFor(prod(t))
	result, _, said := build(t, request, queues...)
	assert.Len(t, names(result), 25)
	assert.Len(t, result.Taken, 25)
	assert.Contains(t, said, "a Workload has 25 entries at most, so 5 resources are left out")
	assert.Contains(t, said, "  aws_sqs_queue.q[29]\n")

	request.Only = []string{"jobs-2*", "aws_sqs_queue.q[7]"}
	result, _, _ = build(t, request, queues...)
	assert.Len(t, names(result), 12)

	request.Only, request.Region = nil, "eu-west-1"
	result, _, _ = build(t, request, shop(t)...)
	assert.Equal(t, []string{"logs-eu"}, names(result))
	assert.Equal(t, []string{`module.logs["eu"].aws_s3_bucket.this[0]`, `module.logs["eu"].aws_s3_bucket_policy.this[0]`},
		result.Taken)
}

func TestWhatTheStackCannotAdoptIsNamedWithTheReason(t *testing.T) {
	const database = "identifier: db, engine: postgres, engine_version: '16', "
	deposed := resource(t, "aws_sqs_queue.a", "name: a")
	deposed.Deposed = true
	for says, r := range map[string]tfstate.Resource{
		"in account 999999999999": resource(t, "aws_sqs_queue.a", "{name: a, arn: 'arn:aws:sqs:us-east-1:999999999999:a'}"),
		"in the stack's region":   resource(t, "aws_db_instance.a", "{"+database+"storage_encrypted: true, region: eu-west-1}"),
		"that is encrypted":       resource(t, "aws_db_instance.a", "{"+database+"storage_encrypted: false}"),
		"the catalog made them":   resource(t, "aws_sqs_queue.a", "name: prod-app-jobs-0123456789abcdef"),
		"would refuse the entry":  resource(t, "aws_sqs_queue.a", `name: "a\e[2J\n::error::b"`),
		"never gives it":          resource(t, "aws_sqs_queue.a", "name: [a]"),
		"in an old form":          {Address: "aws_sqs_queue.a", Type: "aws_sqs_queue"},
		"deposed":                 deposed,
	} {
		result, _, said := build(t, requestFor(prod(t)), r)
		assert.Empty(t, result.Taken, says)
		assert.Regexp(t, "^left out: .*"+says+".*\n  "+r.Address+"\n$", said)
		assert.NotContains(t, said, "\x1b")
	}
}

func TestAResourceAtTwoAddressesHasOneEntryAndLeavesTerraformTwice(t *testing.T) {
	result, _, _ := build(t, requestFor(prod(t)),
		resource(t, "aws_sqs_queue.a", "name: jobs"), resource(t, "aws_sqs_queue.b", "name: jobs"))
	assert.Equal(t, []string{"a"}, names(result))
	assert.Equal(t, []string{"aws_sqs_queue.a", "aws_sqs_queue.b"}, result.Taken)
}

func TestTheProvidersViewIsReadLikeAState(t *testing.T) {
	request := requestFor(prod(t))
	request.Terraform = false
	result, _, said := build(t, request, resource(t, "aws_dynamodb_table.x",
		"{name: UserCarts, hashKey: pk, attribute: [{name: pk, type: 'N'}], ttl: {enabled: true, attributeName: ends}}"))
	carts := result.Workload.Spec.Resources["user-carts"]
	assert.Equal(t, []any{"pk", "ends", map[string]string{"pk": "number"}}, []any{carts.PartitionKey, carts.TTL, carts.KeyTypes})
	assert.NotContains(t, said, "terraform")
}

func TestAnEntryNeverExpiresWhatItsBucketKeeps(t *testing.T) {
	const versioned, on = "versioning: [{enabled: true}], ", "enabled: true, "
	for bucket, want := range map[string]string{
		"lifecycle_rule: [{" + on + "expiration: [{days: 9}]}]":                                                "9 0",
		"lifecycle_rule: [{enabled: false, expiration: [{days: 9}]}]":                                          "0 0",
		versioned + "lifecycle_rule: [{" + on + "noncurrent_version_expiration: [{days: 3}]}]":                 "0 3",
		versioned + "lifecycle_rule: [{" + on + "expiration: [{days: 9}]}]":                                    "0 0 noted",
		"lifecycle_rule: [{" + on + "prefix: tmp/, expiration: [{days: 9}]}]":                                  "0 0 noted",
		"lifecycle_rule: [{" + on + "tags: {old: ''}, expiration: [{days: 9}]}]":                               "0 0 noted",
		"lifecycle_rule: [{" + on + "filter: [{tag: [{key: a}]}], expiration: [{days: 9}]}]":                   "0 0 noted",
		"lifecycle_rule: [{" + on + "noncurrent_version_expiration: [{days: 3, newerNoncurrentVersions: 2}]}]": "0 0 noted",
	} {
		result, _, _ := build(t, requestFor(prod(t)), resource(t, "aws_s3_bucket.b", "{bucket: files, "+bucket+"}"))
		entry := result.Workload.Spec.Resources["b"]
		require.Equal(t, "files", entry.Existing)
		assert.Equal(t, want, fmt.Sprint(entry.RetentionDays, entry.OldVersionDays)+strings.Repeat(" noted", len(result.Notes)), bucket)
	}
}

func TestRulesThatAnEntryCannotHaveStayWithTerraform(t *testing.T) {
	result, _, _ := build(t, requestFor(prod(t)), resource(t, "aws_s3_bucket.b", "bucket: files"),
		resource(t, "aws_s3_bucket_lifecycle_configuration.b",
			"{bucket: files, rule: [{status: Enabled, filter: [{prefix: tmp/}], expiration: [{days: 1}]}]}"),
		resource(t, "aws_s3_bucket_notification.b", "{bucket: files, lambda_function: [{events: ['s3:ObjectCreated:*']}]}"))
	assert.Equal(t, Entry{Engine: "s3", Existing: "files"}, result.Workload.Spec.Resources["b"])
	assert.Equal(t, []string{"aws_s3_bucket.b"}, result.Taken)
	assert.Len(t, result.LeftOut, 2)
}

func TestNamesAreValidDistinctAndReadable(t *testing.T) {
	taken := map[string]bool{}
	for _, c := range []struct{ address, awsName, want string }{
		{"aws_sqs_queue.jobs", "acme-prod-jobs", "jobs"},
		{"module.jobs.aws_sqs_queue.this[0]", "a", "jobs-queue"},
		{"module.jobs.aws_sqs_queue.jobs", "b", "jobs-queue-2"},
		{`module.shop.module.mail["EU west"].aws_sqs_queue.deadLetters[2]`, "c", "shop-mail-eu-west-dead-letters-2"},
		{"aws_sqs_queue.this", "Pay__Outs.fifo", "pay-outs"},
		{"", "2024-jobs", "queue-2024-jobs"},
		{"", "___", "queue"},
		{"", strings.Repeat("abc-", 30) + "x", "abc-x"},
		{"", strings.Repeat("a", 39) + "-b", strings.Repeat("a", 39)},
	} {
		name := freeName(c.address, c.awsName, "queue", func(name string) bool { return taken[name] })
		assert.Equal(t, c.want, name)
		taken[name] = true
	}
}
