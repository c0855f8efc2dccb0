package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/testutil"
)

const (
	jobsARN = "arn:aws:sqs:us-east-1:000000000000:jobs"
	newsARN = "arn:aws:sns:us-east-1:000000000000:news"
	workARN = "arn:aws:lambda:us-east-1:000000000000:function:work"
)

// inEast is a resource of a <service>/<Kind>.
func inEast(kind, name string, fields ...string) string {
	service, kind, _ := strings.Cut(kind, "/")
	return named(name, mr(service, kind, append([]string{east}, fields...)...))
}

func jobsQueue(fields ...string) string {
	return inEast("sqs/Queue", "jobs", append(fields, "name: jobs")...)
}

// letsIn is a policy that allows a service an action. more has the statement's other elements, and further statements.
func letsIn(service, action, more string) string {
	if !strings.Contains(more, `"Resource"`) {
		more = `,"Resource":"*"` + more
	}
	const statement = `"Effect":"Allow","Principal":{"Service":"%s.amazonaws.com"},"Action":"%s"%s`
	return "policy: " + policy(fmt.Sprintf(statement, service, action, more))
}

func onlyIf(operator, key, value string) string {
	return fmt.Sprintf(`,"Condition":{%q:{%q:%q}}`, operator, key, value)
}

func withExternalName(name, text string) string {
	return strings.Replace(text, "metadata:\n", "metadata:\n  annotations: {crossplane.io/external-name: "+name+"}\n", 1)
}

var (
	newsTopic   = inEast("sns/Topic", "news")
	filesBucket = inEast("s3/Bucket", "files")
	newsToJobs  = newsTopic + subscribing("protocol: sqs", "endpointRef: {name: jobs}")
	openToSNS   = letsIn("sns", "sqs:SendMessage", "")
)

func subscribing(fields ...string) string {
	return inEast("sns/TopicSubscription", "s", append(fields, "topicArnRef: {name: news}")...)
}

func notifying(block, target string) string {
	return filesBucket + inEast("s3/BucketNotification", "files", "bucketRef: {name: files}",
		block+`: [{events: ["s3:ObjectCreated:*"], `+target+"}]")
}

func TestAQueueMustLetItsTopicIn(t *testing.T) {
	const refused = "the policy of Queue jobs .* does not allow sqs:SendMessage to sns.amazonaws.com for topic news"
	with := func(more string) string { return newsToJobs + jobsQueue(letsIn("sns", "sqs:SendMessage", more)) }
	denying := func(condition string) string {
		return with(`,"Resource":"*"},{"Effect":"Deny","Principal":"*","Action":"sqs:*","Resource":"*"` + condition)
	}
	byARN := newsTopic + subscribing("protocol: sqs", "endpoint: "+jobsARN)
	attached := func(queue, policy string) string { return inEast("sqs/QueuePolicy", "p", queue, policy) }
	const byURL = "queueUrl: https://sqs.us-east-1.amazonaws.com/000000000000/"
	wantFindings(t, checker(t), map[string]string{
		newsToJobs + jobsQueue(): "spec.forProvider.endpointRef: Queue jobs .* does not allow .* give it a QueuePolicy",
		byARN + jobsQueue():      "spec.forProvider.endpoint: Queue jobs .* does not allow",
		newsToJobs + jobsQueue(letsIn("s3", "sqs:SendMessage", "")):     refused,
		newsToJobs + jobsQueue(letsIn("sns", "sqs:ReceiveMessage", "")): refused,

		with(""):                                             "",
		with(`,"Resource":"` + jobsARN + `"`):                "",
		with(`,"Resource":"` + jobsARN + `2"`):               refused,
		with(onlyIf("ArnEquals", "aws:SourceArn", newsARN)):  "",
		with(onlyIf("ArnEquals", "aws:SourceArn", jobsARN)):  refused,
		with(onlyIf("StringEquals", "aws:SourceOrgID", "o")): "",

		denying(""): "denies sqs:SendMessage",
		denying(onlyIf("StringNotEquals", "aws:PrincipalOrgID", "o")): "denies sqs:SendMessage",
		denying(onlyIf("StringNotEquals", "aws:SourceOrgID", "o")):    "",
		denying(onlyIf("ArnNotEquals", "aws:SourceArn", newsARN)):     "",

		byARN + jobsQueue() + attached("queueUrlRef: {name: jobs}", openToSNS):   "",
		newsToJobs + jobsQueue() + attached(byURL+"jobs", openToSNS):             "",
		newsToJobs + jobsQueue() + attached(byURL+"other", openToSNS):            "give it a QueuePolicy",
		newsToJobs + jobsQueue() + attached(byURL+"jobs", letsIn("s3", "*", "")): refused,
	})
}

func TestADeliveryDoesNotFailForWhatTheFilesCannotTell(t *testing.T) {
	to := func(arn string) string {
		return newsTopic + subscribing("protocol: sqs", "endpoint: "+arn) + jobsQueue()
	}
	observed := "  managementPolicies: [Observe]\n"
	url := "https://sqs.us-east-1.amazonaws.com/000000000000/jobs"
	from := func(arn string) string { return letsIn("sns", "sqs:*", onlyIf("ArnEquals", "aws:SourceArn", arn)) }
	elsewhere := inEast("sns/TopicSubscription", "s", "protocol: sqs", "endpoint: "+jobsARN, "topicArnRef: {name: far}")
	wantFindings(t, checker(t), map[string]string{
		to(jobsARN + "2"): "",
		to(strings.Replace(jobsARN, "000000000000", "111111111111", 1)): "",
		to(strings.Replace(jobsARN, "us-east-1", "eu-west-1", 1)):       "",

		newsToJobs + withExternalName(url, jobsQueue()) + observed: "",
		newsToJobs + jobsQueue(from("${TOPIC}")):                   "",
		elsewhere + jobsQueue(from(newsARN)):                       `there is no Topic "far"`,

		newsToJobs + jobsQueue() + inEast("sqs/QueuePolicy", "p", "queueUrl: ${URL}", openToSNS):             "",
		newsToJobs + inEast("sqs/Queue", "jobs", letsIn("sns", "sqs:*", `,"Resource":"arn:aws:sqs:*:*:t*"`)): "",
	})
	adopted := run(t, checker(t), newsToJobs+withExternalName(url, jobsQueue()))
	assert.Zero(t, adopted.Failed)
	require.Len(t, adopted.Findings, 1)
	assert.Contains(t, adopted.Findings[0].Message, "unless it does in AWS")
}

func TestAPolicyForAnotherAccountIsAWarningOnAWS(t *testing.T) {
	in := func(account string) string {
		return newsToJobs + jobsQueue(letsIn("sns", "sqs:*", onlyIf("StringEquals", "aws:SourceAccount", account)))
	}
	c := checker(t)
	wantFindings(t, c, map[string]string{in("012345678901"): ""})
	c.Config = testutil.Config(t, "prod", testutil.AWS, "services: [iam, sns, sqs]")
	forProd := strings.NewReplacer("name: jobs", "name: prod-jobs", "name: news", "name: prod-news").Replace
	wantFindings(t, c, map[string]string{
		forProd(in("012345678901")): "",
		forProd(in("000000000000")): "warning: .* in account 000000000000, and not in this stack's; write 012345678901",
	})
}

func TestEachTargetOfABucketMustLetItIn(t *testing.T) {
	toJobs, toNews := notifying("queue", "queueArnRef: {name: jobs}"), notifying("topic", "topicArn: '"+newsARN+"'")
	from := func(bucket string) string { return onlyIf("ArnLike", "aws:SourceArn", "arn:aws:s3:::"+bucket) }
	topicPolicy := inEast("sns/TopicPolicy", "p", "arnRef: {name: news}", letsIn("s3", "sns:Publish", from("files")))
	wantFindings(t, checker(t), map[string]string{
		toJobs + jobsQueue(letsIn("s3", "sqs:SendMessage", from("fil*"))):    "",
		toJobs + jobsQueue(letsIn("s3", "sqs:SendMessage", from("files/*"))): `queue\[0\].queueArnRef: .* for bucket files`,
		toNews + newsTopic:               `topic\[0\].topicArn: Topic news .* sns:Publish .* give it a TopicPolicy`,
		toNews + newsTopic + topicPolicy: "",
	})
}

func TestAFunctionNeedsAPermissionForEachSender(t *testing.T) {
	work := inEast("lambda/Function", "work", "role: arn:aws:iam::000000000000:role/r", "runtime: python3.12",
		"handler: a.b", "s3Bucket: code", "s3Key: a.zip")
	permits := func(service string, fields ...string) string {
		return work + inEast("lambda/Permission", "p", append(fields, "functionNameRef: {name: work}", "statementId: p",
			"action: lambda:InvokeFunction", "principal: "+service+".amazonaws.com")...)
	}
	bucket := notifying("lambdaFunction", "lambdaFunctionArn: '"+workARN+"'")
	topic := newsTopic + subscribing("protocol: lambda", "endpoint: "+workARN+":live")
	const refused = "Function work .* does not allow lambda:InvokeFunction .* give it a Permission"
	wantFindings(t, checker(t), map[string]string{
		bucket + work:           refused,
		bucket + permits("s3"):  "",
		bucket + permits("sns"): refused,
		bucket + permits("s3", "sourceArn: arn:aws:s3:::files"):          "",
		bucket + permits("s3", "sourceArn: arn:aws:s3:::other"):          refused,
		bucket + permits("s3", "sourceAccount: '111111111111'"):          refused,
		bucket + permits("s3", "qualifier: live"):                        refused,
		topic + permits("sns"):                                           refused,
		topic + permits("sns", "qualifier: live", "sourceArn: "+newsARN): "",
	})
}

func TestTheKeyOfATargetMustLetTheSenderIn(t *testing.T) {
	encrypted := func(key string) string { return newsToJobs + jobsQueue(openToSNS, "kmsMasterKeyId: "+key) }
	own := func(fields ...string) string {
		alias := inEast("kms/Alias", "own", "targetKeyIdRef: {name: k}")
		return encrypted("alias/own") + alias + inEast("kms/Key", "k", fields...)
	}
	const id = "1234abcd-12ab-34cd-56ef-1234567890ab"
	const refused = "Key k .* does not allow kms:GenerateDataKey and kms:Decrypt to sns.amazonaws.com"
	topic := inEast("sns/Topic", "news", letsIn("s3", "sns:Publish", ""), "kmsMasterKeyId: alias/aws/sns")
	wantFindings(t, forExamples(t, checker(t)), map[string]string{
		encrypted("alias/aws/sqs"):                              "AWS manages and sns.amazonaws.com may never use",
		notifying("topic", "topicArnRef: {name: news}") + topic: "AWS manages and s3.amazonaws.com may never use",
		encrypted("alias/elsewhere"):                            "",
		own():                                                   refused,
		own(letsIn("sns", "kms:Decrypt", "")):                   refused,
		own(letsIn("sns", "kms:*", "")):                         "",

		encrypted(id) + withExternalName(id, inEast("kms/Key", "k", letsIn("s3", "kms:*", ""))): refused,
	})
}

func TestAWorkloadsQueueLetsInOnlyItsOwnSenders(t *testing.T) {
	const workload = `{apiVersion: %s/%s, kind: Workload, metadata: {name: a, namespace: shop}, spec: {resources: {
  files: {engine: s3, notify: [{to: jobs}]}, news: {engine: sns, subscribers: [jobs]}, jobs: {engine: sqs}}}}
`
	c, text := forExamples(t, checker(t)), fmt.Sprintf(workload, compose.Kinds()[0].Group, compose.Version)
	in, err := input.Read([]string{"-"}, input.Options{Stdin: strings.NewReader(text)})
	require.NoError(t, err)
	trees, result, err := c.Render(t.Context(), in)
	require.NoError(t, err)
	require.Empty(t, result.Findings)
	i := slices.IndexFunc(trees[0].Parts, func(o *schema.Object) bool { return o.GetKind() == "TopicSubscription" })
	require.GreaterOrEqual(t, i, 0)
	queue := trees[0].Parts[i].Text("spec.forProvider.endpoint")
	wantFindings(t, c, map[string]string{
		text + newsTopic + subscribing("protocol: sqs", "endpoint: "+queue): `part "jobs.main" of .* does not allow`,
	})
}
