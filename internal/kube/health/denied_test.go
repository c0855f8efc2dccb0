package health_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADenialInAnySpellingLeadsToThePolicy(t *testing.T) {
	const deleted = "deletionTimestamp: " + justNow
	for message, metadata := range map[string]string{
		"create failed: operation error S3: CreateBucket, StatusCode: 403, api error AccessDenied: Access Denied": "",
		"update failed: operation error DynamoDB: UpdateTable, api error AccessDeniedException: no":               "",
		"create failed: operation error EC2: CreateVpc, api error UnauthorizedOperation: no":                      "",
		"observe failed: operation error SNS: GetTopicAttributes, AuthorizationError: no":                         "",
		"observe failed: operation error S3: HeadBucket, StatusCode: 403, api error Forbidden: Forbidden":         "",
		"create failed: User: arn:aws:sts::1:assumed-role/a/b is not authorized to perform: iam:PassRole":         "",
		"delete failed: operation error SQS: DeleteQueue, api error AccessDenied: no":                             deleted,
	} {
		item := first(t, resource("s3/Bucket", "b", longAgo, metadata, "", failing(message)), "")
		assert.Equal(t, "failed access-denied", verdict(item), message)
		assert.Contains(t, item.Next, "awslab iam policy")
	}
}

func TestARefusalThatIsNotOfTheProvidersRoleDoesNot(t *testing.T) {
	for message, want := range map[string]string{
		"create failed: api error InvalidParameterValueException: The provided execution role does not have " +
			"permissions to call ReceiveMessage on SQS": "failed create-failed",
		`cannot get secret: secrets "a" is forbidden: User "b" cannot get resource "secrets"`: "failed sync-failed",
		"connect failed: operation error STS: AssumeRoleWithWebIdentity, api error AccessDenied: Not authorized to " +
			"perform sts:AssumeRoleWithWebIdentity": "failed access-denied",
	} {
		item := first(t, resource("s3/Bucket", "b", longAgo, "", "", failing(message)), "")
		assert.Equal(t, want, verdict(item), message)
		assert.NotContains(t, item.Next, "awslab iam policy")
	}
}
