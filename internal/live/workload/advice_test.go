package workload_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/live/workload"
	"k8s-lab.local/awslab/platform/outputs"
)

const workloads = `
- metadata: {name: orders, namespace: shop}
  spec: {resources: {uploads: {engine: s3, access: readwrite}, jobs: {engine: sqs, region: eu-west-1}}}
  status: {roleArn: role/orders}
- metadata: {name: reports, namespace: shop}
  spec: {uses: {files: {workload: orders, resource: uploads}}}
  status: {roleArn: role/reports}
- metadata: {name: old, namespace: shop}
  spec:
    resources:
      files: {engine: s3, existing: acme, access: write}
      work: {engine: sqs, existing: Acme-jobs}
      key: {engine: secret, existing: acme/key}
      flag: {engine: parameter, existing: /acme/flag}
      moved: {engine: sqs, movedFrom: {workload: orders, resource: gone}}
  status: {roleArn: role/old}
- metadata: {name: audit, namespace: legal}
  status: {roleArn: role/audit}
`

// deadLettersOfExisting is the ARN that the catalog gives the dead-letter queue of Acme-jobs.
func deadLettersOfExisting(t *testing.T) string {
	renderer, err := compose.Catalog{AccountID: "0", NamePrefix: "lab", Region: "us-east-1", Engines: engine.All()}.Renderer()
	require.NoError(t, err)
	sample := compose.SampleOf(engine.Engine{Name: "sqs"})
	entry := map[string]any{"engine": "sqs", "existing": "Acme-jobs", "deadLetter": map[string]any{}}
	sample.Object["spec"] = map[string]any{"resources": map[string]any{"a": entry}}
	result, err := renderer.Render(sample)
	require.NoError(t, err)
	text, err := yaml.Marshal(result.Objects)
	require.NoError(t, err)
	return regexp.MustCompile(`arn:[\w:-]+-dlq-\w+`).FindString(string(text))
}

func TestADenialLeadsToItsEdit(t *testing.T) {
	advisor := workload.Advisor{Stack: outputs.Outputs{AccountID: "0", NamePrefix: "lab", Region: "us-east-1"}, Engines: engine.All()}
	require.NoError(t, yaml.Unmarshal([]byte(workloads), &advisor.Workloads))
	name := func(region, entry string) string {
		return "lab-" + compose.Catalog{AccountID: "0", NamePrefix: "lab"}.NameHash(
			compose.Entry{Region: region, Kind: "Workload", Namespace: "shop", Name: "orders", Entry: entry})
	}
	file, jobs := "arn:aws:s3:::"+name("us-east-1", "uploads")+"/key", "arn:aws:sqs:eu-west-1:0:"+name("eu-west-1", "jobs")
	advisor.Catalog = &compose.Catalog{
		Teams:          map[string]compose.Team{"a": {Namespaces: []string{"shop"}, PermissionSets: []string{"mail"}}},
		PermissionSets: map[string]string{"mail": `{"Statement": [{"Effect": "Allow", "Action": "ses:Send*", "Resource": "*"}]}`},
	}
	const account = ":us-east-1:0:"
	for _, c := range []struct{ caller, action, resource, want string }{
		{"role/orders", "sqs:SendMessage", jobs, "set spec.resources.jobs.access to readwrite in Workload shop/orders"},
		{"role/orders", "s3:PutBucketPolicy", file, "no access to an entry of engine s3 includes that action"},
		{"role/orders", "sqs:ReceiveMessage", jobs + "-dlq", "does not reach that resource"},
		{"role/orders", "s3:GetObject", "arn:aws:s3:::other/" + name("us-east-1", "uploads"), "that is no entry of a Workload"},
		{"role/reports", "s3:GetObject", file, "have {workload: reports, access: read} in spec.resources.uploads.grants of Workload shop/orders"},
		{"role/reports", "s3:PutObject", file, "set spec.uses.files.access to readwrite in Workload shop/reports (or to write, if it never reads), and have {workload: reports, access: readwrite}"},
		{"role/audit", "s3:GetObject", file, "add `uploads: {workload: orders, namespace: shop, resource: uploads, access: read}` to spec.uses " +
			"of Workload legal/audit, and have {workload: audit, namespace: legal, access: read}"},
		{"role/orders", "s3:PutObjectTagging", file, "add s3:PutObjectTagging to spec.resources.uploads.actions in Workload shop/orders"},
		{"role/reports", "s3:GetObjectTagging", file, "to spec.uses.files.actions in Workload shop/reports, and have " +
			"{workload: reports, access: read, actions: [s3:GetObjectTagging]}"},
		{"role/reports", "sqs:SendMessage", jobs, "add `jobs: {workload: orders, resource: jobs, access: write}`"},
		{"role/orders", "ses:SendEmail", "", "add mail to spec.permissionSets in Workload shop/orders"},
		{"role/audit", "ses:SendEmail", "", "have the platform add mail to your team's permissionSets"},
		{"role/orders", "polly:SynthesizeSpeech", "", "one of awslab:permissionSets"},
		{"role/old", "s3:GetObject", "arn:aws:s3:::acme/key", "set spec.resources.files.access to readwrite"},
		{"role/old", "s3:GetObject", "arn:aws:s3:::acme-backup/key", "no entry of a Workload"},
		{"role/old", "sqs:PurgeQueue", "arn:aws:sqs" + account + "Acme-jobs", "spec.resources.work.actions"},
		{"role/old", "sns:Publish", "arn:aws:sns" + account + "Acme-jobs", "no entry of a Workload"},
		{"role/old", "secretsmanager:PutSecretValue", "arn:aws:secretsmanager" + account + "secret:acme/key-AbCdEf", "spec.resources.key.access"},
		{"role/old", "ssm:GetParameterHistory", "arn:aws:ssm" + account + "parameter/acme/flag", "spec.resources.flag.actions"},
		{"role/old", "sqs:SendMessage", "arn:aws:sqs" + account + name("us-east-1", "gone"), "spec.resources.moved.access"},
		{"role/old", "sqs:PurgeQueue", deadLettersOfExisting(t), "spec.resources.work.actions"},
		{"role/by-hand", "s3:GetObject", file, "allow it in a policy of by-hand"},
		{trace.Anonymous, "s3:GetObject", file, "sign the request"},
	} {
		check := trace.Check{Action: c.action, Resource: c.resource, Verdict: iam.NoIdentityAllows}
		assert.Contains(t, advisor.Advise(c.caller, check), c.want)
	}
	assert.Contains(t, advisor.Advise("role/orders", trace.Check{Verdict: iam.NoBoundaryAllows}), "permissions boundary of orders")

	assert.Equal(t, []string{
		"for ses:SendEmail on *, add mail to spec.permissionSets in Workload shop/orders",
		"spec.resources.jobs needs {access: readwrite}",
		"spec.resources.uploads needs {access: write, actions: [s3:PutObjectTagging]}",
	}, advisor.Fit("role/orders", []trace.Check{
		{Action: "s3:PutObject", Resource: file}, {Action: "s3:PutObjectTagging", Resource: file},
		{Action: "sqs:SendMessage", Resource: jobs}, {Action: "sqs:ReceiveMessage", Resource: jobs},
		{Action: "ses:SendEmail", Resource: "*", Verdict: iam.NoIdentityAllows},
	}))
}
