package emulator_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	policies "k8s-lab.local/awslab/internal/iam"
)

func allowIf(action, condition string) string {
	return fmt.Sprintf(`{"Effect": "Allow", "Action": %q, "Resource": "*", "Condition": %s}`, action, condition)
}

func TestTheGatewayKnowsWhatAWSKnowsOfACall(t *testing.T) {
	g, ctx := guard(t, policies.Enforce), t.Context()
	require.NoError(t, g.put(ctx, "there", []byte("text")))

	t.Run("the list of buckets is on all buckets", func(t *testing.T) {
		_, err := s3.NewFromConfig(g.role(t, "all", allow("s3:*", "arn:aws:s3:::*"))).ListBuckets(ctx, nil)
		assert.NoError(t, err)
		_, err = s3.NewFromConfig(g.role(t, "some", allow("s3:*", "arn:aws:s3:::files*"))).ListBuckets(ctx, nil)
		assert.ErrorContains(t, err, "s3:ListAllMyBuckets")
	})

	t.Run("a new grant to list counts at once for a missing key", func(t *testing.T) {
		reader := g.role(t, "reader", allow("s3:GetObject", "*"))
		assert.ErrorContains(t, getAs(ctx, reader, "absent"), "s3:ListBucket")
		g.grant(t, "reader", allow("s3:*", "*"))
		assert.ErrorContains(t, getAs(ctx, reader, "absent"), "NoSuchKey")
		assert.False(t, g.last().Denied())
	})

	t.Run("a role has its ID", func(t *testing.T) {
		named, other := g.role(t, "named"), g.role(t, "unnamed")
		id := must(g.iam.GetRole(ctx, &iam.GetRoleInput{RoleName: new("named")}))(t).Role.RoleId
		for _, role := range []string{"named", "unnamed"} {
			g.grant(t, role, allowIf("s3:GetObject", `{"StringLike": {"aws:userid": "`+*id+`:*"}}`))
		}
		assert.NoError(t, getAs(ctx, named, "there"))
		assert.ErrorContains(t, getAs(ctx, other, "there"), "AccessDenied")
	})

	t.Run("a browser says which page it comes from", func(t *testing.T) {
		must(g.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{Bucket: new("files"), Policy: document(
			`{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::files/*", "Principal": "*",
				"Condition": {"StringLike": {"aws:Referer": "https://shop.example/*"}}}`)}))(t)
		r := must(http.NewRequest(http.MethodGet, g.front+"/files/there", nil))(t)
		assert.Equal(t, 403, statusOf(t, r))
		r.Header.Set("Referer", "https://shop.example/cart")
		assert.Equal(t, 200, statusOf(t, r))
	})

	t.Run("a variable sees a resource's tags", func(t *testing.T) {
		sameTeam := `{"StringEquals": {"aws:PrincipalTag/team": "${aws:ResourceTag/team}"}}`
		member := sqs.NewFromConfig(g.role(t, "member", allowIf("sqs:SendMessage", sameTeam)))
		must(g.iam.TagRole(ctx, &iam.TagRoleInput{
			RoleName: new("member"), Tags: []iamtypes.Tag{{Key: new("team"), Value: new("ours")}},
		}))(t)
		sendTo := func(team string) error {
			queue := must(sqs.NewFromConfig(g.config).CreateQueue(ctx, &sqs.CreateQueueInput{
				QueueName: &team, Tags: map[string]string{"team": team},
			}))(t)
			_, err := member.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: queue.QueueUrl, MessageBody: new("text")})
			return err
		}
		assert.NoError(t, sendTo("ours"))
		assert.ErrorContains(t, sendTo("theirs"), "AccessDenied")
	})

	t.Run("a role that does not exist cannot be assumed", func(t *testing.T) {
		_, err := sts.NewFromConfig(g.role(t, "any", allow("*", "*"))).AssumeRole(ctx, &sts.AssumeRoleInput{
			RoleArn: new("arn:aws:iam::000000000000:role/misspelt"), RoleSessionName: new("job"),
		})
		assert.ErrorContains(t, err, "AccessDenied")
	})

	t.Run("a ciphertext names its key", func(t *testing.T) {
		script := `
import boto3, botocore, json, sys
def kms(key):
    return boto3.client("kms", "us-east-1", endpoint_url=sys.argv[1], aws_access_key_id=key, aws_secret_access_key="test")
def show(call, **arguments):
    try:
        call(**arguments)
        print("allowed")
    except botocore.exceptions.ClientError as error:
        print(error.response["Error"]["Code"])
for role in "granted", "trusted":
    principal = {"AWS": "arn:aws:iam::000000000000:role/teams/" + role}
    statement = {"Effect": "Allow", "Principal": principal, "Action": "kms:*", "Resource": "*"}
    key = kms("test").create_key(Policy=json.dumps({"Version": "2012-10-17", "Statement": [statement]}))
    sealed = kms("test").encrypt(KeyId=key["KeyMetadata"]["KeyId"], Plaintext=b"text")["CiphertextBlob"]
    for caller in "granted", "trusted":
        show(kms("role." + caller).decrypt, CiphertextBlob=sealed)
show(kms("role.granted").encrypt, KeyId="alias/misspelt", Plaintext=b"text")
`
		g.role(t, "granted", allow("kms:*", "arn:aws:kms:*:*:key/*"))
		g.role(t, "trusted")
		out, err := python(t, t.TempDir(), "-c", script, g.front).CombinedOutput()
		require.NoError(t, err, string(out))
		want := []string{"allowed", "AccessDeniedException", "AccessDeniedException", "allowed", "NotFoundException"}
		assert.Equal(t, want, strings.Fields(string(out)))
	})
}
