package request

import "strings"

// prefixes has the services whose name in a signature is not the prefix of their actions.
var prefixes = map[string]string{
	"monitoring": "cloudwatch", "tagging": "tag", "email": "ses", "eventbridge": "events", "iotdata": "iot",
	"iot-jobs-data": "iotjobsdata", "ioteventsdata": "iotevents", "iotsecuredtunneling": "iot",
	"cloudcontrolapi": "cloudformation", "mturk-requester": "mechanicalturk",
}

// readSignature finds who signed a request, in its headers or its URL.
func (in *reading) readSignature() {
	scheme, rest, _ := strings.Cut(in.request.Header.Get("Authorization"), " ")
	switch {
	case strings.HasPrefix(scheme, "AWS4-"):
		_, credential, _ := strings.Cut(rest, "Credential=")
		credential, _, _ = strings.Cut(credential, ",")
		in.readCredential(credential)
	case scheme == "AWS":
		in.AccessKey, _, _ = strings.Cut(rest, ":")
		in.Service = "s3"
	case in.query.Has("X-Amz-Credential"):
		in.readCredential(in.query.Get("X-Amz-Credential"))
	default:
		in.AccessKey = in.query.Get("AWSAccessKeyId")
	}
}

// readCredential reads KEY/DATE/REGION/SERVICE/aws4_request. A signature for several regions leaves the region out.
func (in *reading) readCredential(credential string) {
	parts := strings.Split(strings.TrimSpace(credential), "/")
	in.AccessKey = parts[0]
	if len(parts) != 4 && len(parts) != 5 {
		return
	}
	if len(parts) == 5 && isWord(parts[2]) {
		in.Region = parts[2]
	}
	service := strings.ToLower(parts[len(parts)-2])
	if prefix, differs := prefixes[service]; differs {
		service = prefix
	}
	if isWord(service) {
		in.Service = service
	}
}

// unknownService is that of a call that has no signature to name one, and is not to a service that awslab knows.
const unknownService = "unknown"

// targets and versions tell a service by its X-Amz-Target header, or by the Version in its form.
var (
	targets = map[string]string{
		"AmazonSQS": "sqs", "DynamoDB_20120810": "dynamodb", "DynamoDBStreams_20120810": "dynamodb",
		"Kinesis_20131202": "kinesis", "secretsmanager": "secretsmanager", "AmazonSSM": "ssm", "TrentService": "kms",
		"Logs_20140328": "logs", "AWSEvents": "events",
		"AWSCognitoIdentityService": "cognito-identity", "AWSCognitoIdentityProviderService": "cognito-idp",
	}
	versions = map[string]string{
		"2011-06-15": "sts", "2012-11-05": "sqs", "2010-03-31": "sns", "2010-05-08": "iam", "2014-10-31": "rds",
		"2015-02-02": "elasticache", "2016-11-15": "ec2",
	}
)

// unsignedService tells the service of a request whose signature does not.
func (in *reading) unsignedService() string {
	if operation, _ := lambdaRoutes.find(in.request); operation != "" {
		return "lambda"
	}
	if in.request.Header.Get("X-Amz-Target") != "" || in.query.Has("Action") || in.postsForm() {
		return unknownService
	}
	return "s3"
}

// formService tells the service of an unsigned form. The links that SNS sends and a queue's URL need no Version.
func (in *reading) formService() string {
	if service, known := versions[in.fields.text("Version")]; known {
		return service
	}
	switch {
	case in.fields.text("TopicArn") != "" || in.fields.text("SubscriptionArn") != "":
		return "sns"
	case in.fields.text("QueueUrl") != "" || strings.Contains(in.request.URL.Path, "/"+in.account+"/"):
		return "sqs"
	}
	return unknownService
}
