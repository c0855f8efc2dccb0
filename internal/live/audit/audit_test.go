package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/live/audit"
	"k8s-lab.local/awslab/internal/testutil"
)

const (
	inIAM    = "arn:aws:iam::000000000000:"
	here     = ":us-east-1:000000000000:"
	services = "services: [apigateway, cloudwatchlogs, dynamodb, ec2, iam, kms, lambda, s3, secretsmanager, sns, sqs]"
)

// object is a managed resource of a "<service>/<Kind>". An owner of "" makes it one that only lives in the lab.
func object(t *testing.T, owner, kind, name, spec, status string) audit.Resource {
	service, kind, _ := strings.Cut(kind, "/")
	r := audit.Resource{Owner: owner}
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: %s.aws.upbound.io/v1beta1, kind: %s, metadata: {name: %s}, "+
		"spec: {forProvider: {region: us-east-1, %s}}, status: {atProvider: {%s}}}", service, kind, name, spec, status), &r.Object))
	return r
}

// call has one check, and then any more.
func call(action, resource string, more ...trace.Check) trace.Call {
	service, operation, _ := strings.Cut(action, ":")
	return trace.Call{
		Caller: trace.Provider, Region: "us-east-1", Service: service, Operation: operation,
		Checks: append([]trace.Check{{Action: action, Resource: resource}}, more...),
	}
}

func failing(c trace.Call, code string) trace.Call {
	c.Error = code
	return c
}

func judge(t *testing.T, resources []audit.Resource, calls ...trace.Call) audit.Report {
	return audit.Judge(testutil.Config(t, "lab", services), calls, resources)
}

// assertMendable checks that the missing statements end every denial, once they are in the stack file.
func assertMendable(t *testing.T, resources []audit.Resource, calls ...trace.Call) {
	t.Helper()
	missing := judge(t, resources, calls...).Missing
	require.NotEmpty(t, missing)
	mended := testutil.Config(t, "lab", services, fmt.Sprintf("provisioner: {extraPolicy: %q}", missing))
	assert.Empty(t, audit.Judge(mended, calls, resources).Faults, missing)
}

func TestAForeignNameFailsItsObjectAndNoOther(t *testing.T) {
	resources := []audit.Resource{
		object(t, "good", "s3/Bucket", "lab-a", "", ""), object(t, "bad", "s3/Bucket", "payroll", "", ""),
		object(t, "", "s3/Bucket", "theirs", "", ""), object(t, "", "ec2/VPC", "theirs", "", "id: vpc-1"),
	}
	calls := []trace.Call{
		call("s3:CreateBucket", "arn:aws:s3:::lab-a"), call("s3:GetBucketAcl", "arn:aws:s3:::payroll"),
		call("s3:CreateBucket", "arn:aws:s3:::payroll"), call("s3:GetBucketAcl", "arn:aws:s3:::theirs"),
		call("ec2:DescribeVpcs", ""), {Service: "sts", Operation: "GetCallerIdentity"},
	}
	assert.Equal(t, audit.Report{
		Calls: 3, Denied: 2, Unseen: map[string][]string{},
		Faults: map[string][]string{"bad": {
			"bucket.s3.aws.upbound.io/payroll: on AWS, the provisioner would be denied s3:CreateBucket, s3:GetBucketAcl on arn:aws:s3:::payroll",
			`next: give it a name in AWS that starts with "lab-"`,
		}},
		Missing: `{"Version": "2012-10-17", "Statement": [
{"Effect":"Allow", "Action":["s3:CreateBucket", "s3:GetBucketAcl"], "Resource":["arn:{partition}:s3:::payroll"]}
]}`,
	}, judge(t, resources, calls...))
	assertMendable(t, resources, calls...)
}

func TestACallIsLaidToTheSettingThatItIsFor(t *testing.T) {
	resources := []audit.Resource{
		object(t, "bucket", "s3/Bucket", "lab-a", "", ""), object(t, "logging", "s3/BucketLogging", "l", "bucket: lab-a", "id: lab-a"),
		object(t, "idle", "sqs/Queue", "q", "name: lab-q", ""),
	}
	report := judge(t, resources, call("s3:CreateBucket", "arn:aws:s3:::lab-a"), call("s3:PutBucketLogging", "arn:aws:s3:::lab-a"))
	assert.Len(t, report.Faults, 1)
	assert.Contains(t, report.Faults["logging"][0], "s3:PutBucketLogging")
	assert.Contains(t, report.Missing, `"arn:{partition}:s3:::{prefix}-*"`)
	assert.Equal(t, map[string][]string{"idle": {"queue.sqs.aws.upbound.io/q"}}, report.Unseen)
}

func TestARoleIsJudgedWithItsPathAndTags(t *testing.T) {
	for _, c := range []struct{ name, spec, want string }{
		{"lab-a", "tags: {awslab-prefix: lab}", ""},
		{"lab-a", "path: /awslab/lab/", ""},
		{"lab-a", "", "next: give it the path /awslab/lab/"},
		{"a", "path: /awslab/lab/", `next: give it a name in AWS that starts with "lab-"`},
	} {
		role := inIAM + "role/" + c.name
		report := judge(t, []audit.Resource{object(t, "role", "iam/Role", c.name, c.spec, "")},
			failing(call("iam:GetRole", role), "NoSuchEntity"), call("iam:CreateRole", role), call("iam:GetRole", role), call("iam:DeleteRole", role))
		assert.Equal(t, 4, report.Calls)
		assert.Empty(t, report.Missing, "a statement would let it make roles with no boundary")
		if c.want == "" {
			assert.Empty(t, report.Faults, c)
		} else {
			assert.Equal(t, []string{c.want}, report.Faults["role"][1:], c)
		}
	}
}

func TestWhatIsDoneToAnothersResourceCountsButNotItsPolls(t *testing.T) {
	role := inIAM + "role/theirs"
	pass := trace.Check{Action: "iam:PassRole", Resource: role, Context: iam.Context{"iam:PassedToService": {"lambda.amazonaws.com"}}}
	report := judge(t, []audit.Resource{
		object(t, "", "iam/Role", "theirs", "", "arn: '"+role+"'"), object(t, "attachment", "iam/RolePolicyAttachment", "a", "role: theirs", ""),
		object(t, "function", "lambda/Function", "lab-f", "role: '"+role+"'", ""),
	}, call("iam:GetRole", role), call("iam:AttachRolePolicy", role), call("lambda:CreateFunction", "arn:aws:lambda"+here+"function:lab-f", pass))
	assert.Equal(t, [2]int{2, 2}, [2]int{report.Calls, report.Denied})
	assert.Contains(t, report.Faults["attachment"][0], "denied iam:AttachRolePolicy on "+role)
	assert.Contains(t, report.Faults["function"][0], "denied iam:PassRole on "+role)
}

func TestWhatARequestLeavesOutComesFromTheObjects(t *testing.T) {
	key, secret := "arn:aws:kms"+here+"key/1234", "arn:aws:secretsmanager"+here+"secret:lab-s"
	report := judge(t, []audit.Resource{
		object(t, "a", "kms/Key", "k", "tags: {awslab-catalog: lab}", "id: '1234'"),
		object(t, "a", "secretsmanager/Secret", "s", "name: lab-s", "arn: '"+secret+"-AbCdEf'"),
		object(t, "a", "lambda/EventSourceMapping", "m", "functionName: lab-f", "id: u-1"),
		object(t, "a", "dynamodb/Table", "lab-t", "", ""),
		object(t, "a", "sqs/QueuePolicy", "p", "queueUrl: 'http://localstack:4566/000000000000/lab-q'", ""),
		object(t, "a", "apigateway/RestAPI", "api", "", "id: a1"), object(t, "a", "apigateway/Method", "get", "restApiId: a1", ""),
	},
		call("kms:CreateKey", "*"), call("kms:ScheduleKeyDeletion", key), call("kms:DescribeKey", "arn:aws:kms"+here+"alias/aws/dynamodb"),
		call("secretsmanager:CreateSecret", secret), call("secretsmanager:DeleteSecret", secret+"-AbCdEf"),
		call("lambda:DeleteEventSourceMapping", "arn:aws:lambda"+here+"event-source-mapping:u-1"),
		call("dynamodb:CreateTable", "arn:aws:dynamodb"+here+"table/lab-t"), call("sqs:SetQueueAttributes", "arn:aws:sqs"+here+"lab-q"),
		call("apigateway:PUT", "arn:aws:apigateway:us-east-1::/restapis/a1/resources/r/methods/GET"))
	assert.Equal(t, audit.Report{Calls: 9, Faults: map[string][]string{}, Unseen: map[string][]string{}}, report)
}

func TestTheStatementsForAnUncoveredServiceServeAnyStack(t *testing.T) {
	group := "arn:aws:logs" + here + "log-group:/app/lab-a"
	resources := []audit.Resource{
		object(t, "a", "kms/Key", "k", "", "id: '1234'"), object(t, "a", "ec2/VPC", "v", "tags: {crossplane-name: v}", "id: vpc-1"),
		object(t, "a", "cloudwatchlogs/Group", "g", "", "arn: '"+group+"'"),
	}
	calls := []trace.Call{
		call("kms:ScheduleKeyDeletion", "arn:aws:kms"+here+"key/1234"), call("ec2:CreateVpc", ""), call("ec2:DescribeRouteTables", ""),
		call("logs:CreateLogGroup", group+":log-stream:"), call("logs:DescribeLogGroups", "arn:aws:logs"+here+"log-group::log-stream:"),
	}
	report := judge(t, resources, calls...)
	assert.Equal(t, `{"Version": "2012-10-17", "Statement": [
{"Effect":"Allow", "Action":["ec2:CreateTags", "ec2:CreateVpc"], "Resource":["*"]},
{"Effect":"Allow", "Action":["kms:ScheduleKeyDeletion"], "Resource":["arn:{partition}:kms:*:{account}:key/*"]},
{"Effect":"Allow", "Action":["logs:CreateLogGroup"], "Resource":["arn:{partition}:logs:*:{account}:log-group:/app/{prefix}-*:*"]},
{"Effect":"Allow", "Action":["logs:DescribeLogGroups"], "Resource":["arn:{partition}:logs:*:{account}:log-group:*"]}
]}`, report.Missing)
	assert.Equal(t, []string{"the provider can do without ec2:DescribeRouteTables"}, report.Notes)
	assertMendable(t, resources, calls...)

	table := object(t, "table", "ec2/RouteTable", "t", "", "id: rtb-1")
	assert.Contains(t, judge(t, append(resources, table), calls...).Faults["table"][0], "ec2:DescribeRouteTables")
}

func TestACallThatMayBeAnothersIsNeverDroppedInSilence(t *testing.T) {
	function, theirs := object(t, "a", "lambda/Function", "lab-f", "", ""), object(t, "", "s3/Bucket", "theirs", "", "")
	aside := call("ec2:DeleteNetworkInterface", "")
	assert.Contains(t, judge(t, []audit.Resource{function}, aside).Faults[""][0], "denied ec2:DeleteNetworkInterface")

	report := judge(t, []audit.Resource{function, theirs}, aside)
	assert.Empty(t, report.Faults)
	assert.Contains(t, report.Notes[0], "may be for other objects in the lab: ec2:DeleteNetworkInterface")

	shared := []audit.Resource{object(t, "a", "ec2/Subnet", "s", "", ""), object(t, "", "ec2/VPC", "v", "", "")}
	assert.Contains(t, judge(t, shared, call("ec2:DescribeVpcs", "")).Faults["a"][1], "some may be for other objects")
}

func TestNoStatementIsOfferedForWhatThePolicyForbids(t *testing.T) {
	untag := call("iam:UntagRole", inIAM+"role/lab-a")
	untag.Checks[0].Context = iam.Context{"aws:TagKeys": {"awslab-prefix"}}
	report := judge(t, []audit.Resource{object(t, "a", "iam/Role", "lab-a", "path: /awslab/lab/", "")}, untag)
	assert.Contains(t, report.Faults["a"][1], "whatever else is allowed")
	assert.Empty(t, report.Missing)
}

func TestAServiceWhoseActionsAreNotKnownNeedsThemAll(t *testing.T) {
	zone := []audit.Resource{object(t, "a", "route53/Zone", "z", "", "id: Z1")}
	assert.Contains(t, judge(t, zone, call("route53:*", "")).Faults["a"][1], "cannot tell this service's actions apart")
	assertMendable(t, zone, call("route53:*", ""))
}

func TestAnAdoptedNameIsJudgedAsIfItWereListed(t *testing.T) {
	adopted := func(kind, name, spec, status string) audit.Resource {
		r := object(t, "web", kind, "lab-web-a-0123456789abcdef", spec, status)
		r.Annotations = map[string]string{
			"crossplane.io/external-name": name, "crossplane.io/composition-resource-name": "a.main", "platform.io/entry": "a",
		}
		return r
	}
	const secret = "arn:aws:secretsmanager" + here + "secret:acme/db-Ab12Cd"
	report := judge(t, []audit.Resource{
		adopted("s3/Bucket", "acme", "", ""), adopted("s3/Bucket", "lab-moved-0123456789abcdef", "", ""),
		adopted("secretsmanager/Secret", secret, "name: acme/db", "arn: '"+secret+"'"),
		adopted("sqs/Queue", "http://aws/000000000000/jobs", "name: jobs", "tags: {awslab-prefix: staging}"),
		object(t, "plain", "s3/Bucket", "acme-logs", "", ""),
	},
		call("s3:PutBucketPolicy", "arn:aws:s3:::acme"), call("s3:ListBucket", "arn:aws:s3:::lab-moved-0123456789abcdef"),
		call("secretsmanager:DescribeSecret", secret), call("sqs:TagQueue", "arn:aws:sqs"+here+"jobs"),
		call("s3:ListBucket", "arn:aws:s3:::acme-logs"),
	)
	assert.Equal(t, 2, report.Denied)
	assert.Contains(t, report.Faults["plain"][0], "denied s3:ListBucket on arn:aws:s3:::acme-logs")
	assert.Regexp(t, `^\[\S+ on AWS.*denied sqs:TagQueue \S+ \S+ next: give it the tag awslab-prefix: lab\]$`, fmt.Sprint(report.Faults["web"]))
	assert.Regexp(t, "adoptable.*: s3:acme, secret:acme/db, sqs:jobs$", report.Notes[0])
}
