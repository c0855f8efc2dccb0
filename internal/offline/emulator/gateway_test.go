package emulator_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamodbtypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/gateway"
	"k8s-lab.local/awslab/internal/gateway/trace"
	policies "k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/lab/labaws"
)

// guarded is the emulator behind a gateway.
type guarded struct {
	server
	front string
	calls *trace.Memory
	iam   *iam.Client
}

func guard(t testing.TB, mode string) guarded {
	front := httptest.NewUnstartedServer(nil)
	g := guarded{front: "http://" + front.Listener.Addr().String(), calls: trace.NewMemory()}
	g.server = start(t, t.TempDir(), "LAMBDA_DOCKER_FLAGS=-e AWS_ENDPOINT_URL="+g.front)
	g.iam = iam.NewFromConfig(g.config)
	front.Config.Handler = gateway.New(gateway.Options{Emulator: must(url.Parse(g.url))(t), Mode: mode, Record: g.calls.Add})
	front.Start()
	t.Cleanup(front.Close)
	return g
}

func document(statements ...string) *string {
	return new(`{"Version": "2012-10-17", "Statement": [` + strings.Join(statements, ",") + `]}`)
}

func allow(action, resource string) string {
	return fmt.Sprintf(`{"Effect": "Allow", "Action": %q, "Resource": %q}`, action, resource)
}

func trusting(principal string) *string {
	return document(`{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": ` + principal + `}`)
}

func (g guarded) as(key string) aws.Config {
	config := labaws.ConfigAs(key, g.front, "us-east-1")
	config.RetryMaxAttempts = 1
	return config
}

// role makes a role with an inline policy, and returns the config that acts as it.
func (g guarded) role(t testing.TB, name string, statements ...string) aws.Config {
	must(g.iam.CreateRole(t.Context(), &iam.CreateRoleInput{
		RoleName: &name, Path: new("/teams/"), AssumeRolePolicyDocument: trusting(`{"Service": "lambda.amazonaws.com"}`),
	}))(t)
	if len(statements) > 0 {
		g.grant(t, name, statements...)
	}
	return g.as(labaws.RoleKeyPrefix + name)
}

func (g guarded) grant(t testing.TB, role string, statements ...string) {
	must(g.iam.PutRolePolicy(t.Context(), &iam.PutRolePolicyInput{
		RoleName: &role, PolicyName: new("own"), PolicyDocument: document(statements...),
	}))(t)
}

func (g guarded) last() trace.Call {
	calls := g.calls.After(0).Calls
	return calls[len(calls)-1]
}

func statusOf(t *testing.T, r *http.Request) int {
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func putAs(ctx context.Context, config aws.Config, key string) error {
	_, err := s3.NewFromConfig(config).PutObject(ctx, &s3.PutObjectInput{
		Bucket: new("files"), Key: &key, Body: strings.NewReader("a private text"),
	})
	return err
}

func getAs(ctx context.Context, config aws.Config, key string) error {
	object, err := s3.NewFromConfig(config).GetObject(ctx, &s3.GetObjectInput{Bucket: new("files"), Key: &key})
	if err != nil {
		return err
	}
	return object.Body.Close()
}

func TestTheGatewayJudgesByWhatTheEmulatorHolds(t *testing.T) {
	g, ctx := guard(t, policies.Enforce), t.Context()
	require.NoError(t, g.put(ctx, "in/there", []byte("text")))

	t.Run("a role may do what its policy allows, until that goes", func(t *testing.T) {
		reader := g.role(t, "reader", allow("s3:GetObject", "arn:aws:s3:::files/in/*"))
		require.NoError(t, getAs(ctx, reader, "in/there"))
		assert.ErrorContains(t, putAs(ctx, reader, "in/new"), `AccessDenied: User: arn:aws:sts::000000000000:assumed-role/reader/awslab `+
			`is not authorized to perform: s3:PutObject on resource: "arn:aws:s3:::files/in/new" because no identity-based policy allows`)
		denied := g.last()
		assert.Equal(t, trace.Call{
			Time: denied.Time, Caller: "arn:aws:iam::000000000000:role/teams/reader", Region: "us-east-1", Service: "s3",
			Operation: "PutObject", Status: 403, Error: "AccessDenied",
			Checks: []trace.Check{{Action: "s3:PutObject", Resource: "arn:aws:s3:::files/in/new", Verdict: policies.NoIdentityAllows}},
		}, denied)
		assert.ErrorContains(t, getAs(ctx, g.config, "in/new"), "NoSuchKey", "a denied call does not reach the emulator")

		assert.ErrorContains(t, getAs(ctx, reader, "in/absent"), "s3:ListBucket", "only who may list learns that a key is missing")
		assert.Equal(t, 403, g.last().Status)
		g.grant(t, "reader", allow("s3:*", "arn:aws:s3:::files*"))
		require.NoError(t, putAs(ctx, reader, "in/new"), "a new grant counts at once")
		assert.ErrorContains(t, getAs(ctx, reader, "in/absent"), "NoSuchKey")
		assert.Equal(t, "NoSuchKey", g.last().Error)

		must(g.iam.DeleteRolePolicy(ctx, &iam.DeleteRolePolicyInput{RoleName: new("reader"), PolicyName: new("own")}))(t)
		eventually(t, "the read is denied", func() bool { return strings.Contains(fmt.Sprint(getAs(ctx, reader, "in/there")), "AccessDenied") })
	})

	t.Run("the bucket that is judged is the one that is used", func(t *testing.T) {
		must(g.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("key")}))(t)
		writer := s3.NewPresignClient(s3.NewFromConfig(g.role(t, "writer", allow("s3:PutObject", "arn:aws:s3:::key/files/*"))))
		put := func(bucket, key string) int {
			signed := must(writer.PresignPutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key}))(t).URL
			r := must(http.NewRequest(http.MethodPut, strings.Replace(signed, "/key/", "/", 1), nil))(t)
			r.Host = "key.s3.localhost.localstack.cloud"
			return statusOf(t, r)
		}
		assert.Equal(t, []int{200, 403}, []int{put("key", "files/a b"), put("key", "other")})
		must(g.HeadObject(ctx, &s3.HeadObjectInput{Bucket: new("key"), Key: new("files/a b")}))(t)
	})

	t.Run("a key says who has it", func(t *testing.T) {
		who := must(sts.NewFromConfig(g.role(t, "nobody")).GetCallerIdentity(ctx, nil))(t)
		assert.Equal(t, "arn:aws:sts::000000000000:assumed-role/nobody/awslab", *who.Arn)
		assert.ErrorContains(t, getAs(ctx, g.as("role.missing"), "in/there"), "InvalidAccessKeyId")
		for _, key := range []string{labaws.Key, "AKIAIOSFODNN7EXAMPLE"} {
			require.NoError(t, putAs(ctx, g.as(key), "any"))
			assert.Equal(t, trace.Administrator, g.last().Caller)
		}
	})

	t.Run("attached policies count, within the boundary", func(t *testing.T) {
		bounded := g.role(t, "bounded")
		must(g.iam.AttachRolePolicy(ctx, &iam.AttachRolePolicyInput{
			RoleName: new("bounded"), PolicyArn: new("arn:aws:iam::aws:policy/AmazonS3FullAccess"),
		}))(t)
		boundary := must(g.iam.CreatePolicy(ctx, &iam.CreatePolicyInput{
			PolicyName: new("boundary"), PolicyDocument: document(allow("s3:Get*", "*")),
		}))(t).Policy.Arn
		must(g.iam.PutRolePermissionsBoundary(ctx, &iam.PutRolePermissionsBoundaryInput{
			RoleName: new("bounded"), PermissionsBoundary: boundary,
		}))(t)
		assert.NoError(t, getAs(ctx, bounded, "in/there"))
		assert.ErrorContains(t, putAs(ctx, bounded, "new"), "no permissions boundary allows")
	})

	t.Run("a bucket's policy holds for those whom it names", func(t *testing.T) {
		barred, other := g.role(t, "barred", allow("s3:*", "*")), g.role(t, "other", allow("s3:*", "*"))
		must(g.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{Bucket: new("files"), Policy: document(
			`{"Effect": "Deny", "Action": "s3:*", "Resource": "arn:aws:s3:::files/*", "Principal": {"AWS": "arn:aws:iam::000000000000:role/teams/barred"}}`,
			`{"Effect": "Deny", "Action": "s3:*", "Resource": "arn:aws:s3:::files/*", "Principal": "*", "Condition": {"Bool": {"aws:SecureTransport": "false"}}}`,
			`{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::files/public/*", "Principal": "*"}`,
		)}))(t)
		eventually(t, "one role is denied", func() bool { return strings.Contains(fmt.Sprint(getAs(ctx, barred, "in/there")), "explicit deny") })
		assert.NoError(t, putAs(ctx, other, "public/page"))
		anyone := g.as("")
		anyone.Credentials = aws.AnonymousCredentials{}
		assert.NoError(t, getAs(ctx, anyone, "public/page"))
		assert.ErrorContains(t, getAs(ctx, anyone, "in/there"), "AccessDenied")
	})

	t.Run("a queue's and a topic's own policies count", func(t *testing.T) {
		guest, everything := g.role(t, "guest"), g.role(t, "everything", allow("*", "*"))
		own := func(action string) string {
			return *document(
				fmt.Sprintf(`{"Effect": "Allow", "Action": %q, "Resource": "*", "Principal": {"AWS": "arn:aws:iam::000000000000:role/teams/guest"}}`, action),
				fmt.Sprintf(`{"Effect": "Deny", "Action": %q, "Resource": "*", "Principal": {"AWS": "arn:aws:iam::000000000000:role/teams/everything"}}`, action))
		}
		queue := must(sqs.NewFromConfig(g.config).CreateQueue(ctx, &sqs.CreateQueueInput{
			QueueName: new("open"), Attributes: map[string]string{"Policy": own("sqs:SendMessage")},
		}))(t).QueueUrl
		message := &sqs.SendMessageInput{QueueUrl: queue, MessageBody: new("a private text")}
		must(sqs.NewFromConfig(guest).SendMessage(ctx, message))(t)
		_, err := sqs.NewFromConfig(everything).SendMessage(ctx, message)
		assert.ErrorContains(t, err, "explicit deny in a resource-based policy")

		topic := must(sns.NewFromConfig(g.config).CreateTopic(ctx, &sns.CreateTopicInput{Name: new("news")}))(t).TopicArn
		news := &sns.PublishInput{TopicArn: topic, Message: new("a private text")}
		_, err = sns.NewFromConfig(guest).Publish(ctx, news)
		assert.ErrorContains(t, err, "AuthorizationError", "a topic's default policy lets no role in")
		must(sns.NewFromConfig(g.config).SetTopicAttributes(ctx, &sns.SetTopicAttributesInput{
			TopicArn: topic, AttributeName: new("Policy"), AttributeValue: new(own("sns:Publish")),
		}))(t)
		must(sns.NewFromConfig(guest).Publish(ctx, news))(t)
	})

	t.Run("a condition sees a resource's tags", func(t *testing.T) {
		tagged := dynamodb.NewFromConfig(g.role(t, "tagged", `{"Effect": "Allow", "Action": "dynamodb:Scan", "Resource": "*",
			"Condition": {"StringEquals": {"aws:ResourceTag/team": "ours"}}}`))
		for _, team := range []string{"ours", "theirs"} {
			must(dynamodb.NewFromConfig(g.config).CreateTable(ctx, &dynamodb.CreateTableInput{
				TableName: &team, BillingMode: "PAY_PER_REQUEST", Tags: []dynamodbtypes.Tag{{Key: new("team"), Value: &team}},
				KeySchema:            []dynamodbtypes.KeySchemaElement{{AttributeName: new("id"), KeyType: "HASH"}},
				AttributeDefinitions: []dynamodbtypes.AttributeDefinition{{AttributeName: new("id"), AttributeType: "S"}},
			}))(t)
		}
		must(tagged.Scan(ctx, &dynamodb.ScanInput{TableName: new("ours")}))(t)
		_, err := tagged.Scan(ctx, &dynamodb.ScanInput{TableName: new("theirs")})
		assert.ErrorContains(t, err, "AccessDeniedException")
	})

	t.Run("a role is assumed only as its trust policy says, and then limits its keys", func(t *testing.T) {
		first := sts.NewFromConfig(g.role(t, "first", allow("sts:AssumeRole", "*")))
		g.role(t, "second", allow("s3:GetObject", "*"))
		second := &sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::000000000000:role/teams/second"), RoleSessionName: new("job")}
		_, err := first.AssumeRole(ctx, second)
		assert.ErrorContains(t, err, "AccessDenied")
		must(g.iam.UpdateAssumeRolePolicy(ctx, &iam.UpdateAssumeRolePolicyInput{
			RoleName: new("second"), PolicyDocument: trusting(`{"AWS": "arn:aws:iam::000000000000:root"}`),
		}))(t)
		keys, session := must(first.AssumeRole(ctx, second))(t).Credentials, g.as("")
		session.Credentials = credentials.NewStaticCredentialsProvider(*keys.AccessKeyId, *keys.SecretAccessKey, *keys.SessionToken)
		assert.NoError(t, getAs(ctx, session, "in/there"))
		assert.ErrorContains(t, putAs(ctx, session, "new"), "assumed-role/second/job is not authorized")
	})

	t.Run("a user has the policies of their groups", func(t *testing.T) {
		must(g.iam.CreateUser(ctx, &iam.CreateUserInput{UserName: new("batch")}))(t)
		must(g.iam.CreateGroup(ctx, &iam.CreateGroupInput{GroupName: new("readers")}))(t)
		must(g.iam.AddUserToGroup(ctx, &iam.AddUserToGroupInput{UserName: new("batch"), GroupName: new("readers")}))(t)
		must(g.iam.PutGroupPolicy(ctx, &iam.PutGroupPolicyInput{
			GroupName: new("readers"), PolicyName: new("read"), PolicyDocument: document(allow("s3:GetObject", "*")),
		}))(t)
		user := g.as(*must(g.iam.CreateAccessKey(ctx, &iam.CreateAccessKeyInput{UserName: new("batch")}))(t).AccessKey.AccessKeyId)
		assert.NoError(t, getAs(ctx, user, "in/there"))
		assert.ErrorContains(t, putAs(ctx, user, "new"), "user/batch is not authorized")
	})

	t.Run("a presigned URL has the rights of its signer, and a bare one none", func(t *testing.T) {
		signer := s3.NewPresignClient(s3.NewFromConfig(g.role(t, "signer", allow("s3:GetObject", "*"))))
		status := func(method, address string) int {
			return statusOf(t, must(http.NewRequest(method, address, nil))(t))
		}
		bucket, key := new("files"), new("in/there")
		assert.Equal(t, 200, status("GET", must(signer.PresignGetObject(ctx, &s3.GetObjectInput{Bucket: bucket, Key: key}))(t).URL))
		assert.Equal(t, 403, status("PUT", must(signer.PresignPutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: key}))(t).URL))
		assert.Equal(t, 403, status("PUT", g.front+"/files/in/there"))
		assert.Equal(t, trace.Anonymous, g.last().Caller)
	})

	t.Run("a secret and a key go by their full ARNs", func(t *testing.T) {
		script := `
import boto3, botocore, sys
def client(service, key):
    return boto3.client(service, "us-east-1", endpoint_url=sys.argv[1], aws_access_key_id=key, aws_secret_access_key="test")
def show(call, **arguments):
    try:
        call(**arguments)
        print("allowed")
    except botocore.exceptions.ClientError as error:
        print(error.response["Error"]["Code"])
secrets, kms = client("secretsmanager", "test"), client("kms", "test")
ours = secrets.create_secret(Name="app/token", SecretString="a private text")["ARN"]
secrets.create_secret(Name="app/token-2", SecretString="a private text")
for name in "app/token", ours, "app/token-2":
    show(client("secretsmanager", "role.keys").get_secret_value, SecretId=name)
for name in "ours", "theirs":
    key = kms.create_key(Tags=[{"TagKey": "team", "TagValue": name}])["KeyMetadata"]["KeyId"]
    kms.create_alias(AliasName="alias/" + name, TargetKeyId=key)
    show(client("kms", "role.keys").encrypt, KeyId="alias/" + name, Plaintext=b"a private text")
`
		g.role(t, "keys", allow("secretsmanager:GetSecretValue", "arn:aws:secretsmanager:*:*:secret:app/token-??????"),
			`{"Effect": "Allow", "Action": "kms:Encrypt", "Resource": "arn:aws:kms:*:*:key/*", "Condition": {"StringEquals": {"aws:ResourceTag/team": "ours"}}}`)
		out, err := python(t, t.TempDir(), "-c", script, g.front).CombinedOutput()
		require.NoError(t, err, string(out))
		assert.Equal(t, []string{"allowed", "allowed", "AccessDeniedException", "allowed", "AccessDeniedException"}, strings.Fields(string(out)))
	})

	t.Run("a function acts as its role", func(t *testing.T) {
		g.role(t, "function")
		var code bytes.Buffer
		archive := zip.NewWriter(&code)
		must(io.WriteString(must(archive.Create("index.py"))(t),
			"import boto3\ndef handler(event, context):\n    boto3.client('s3').put_object(Bucket='files', Key='made')"))(t)
		require.NoError(t, archive.Close())
		functions := lambda.NewFromConfig(g.as(labaws.Key))
		must(functions.CreateFunction(ctx, &lambda.CreateFunctionInput{
			FunctionName: new("writer"), Role: new("arn:aws:iam::000000000000:role/teams/function"), Runtime: "python3.12",
			Handler: new("index.handler"), Timeout: new(int32(300)), Code: &lambdatypes.FunctionCode{ZipFile: code.Bytes()},
		}))(t)
		call := &lambda.InvokeInput{FunctionName: new("writer")}
		assert.Contains(t, string(must(functions.Invoke(ctx, call))(t).Payload), "assumed-role/function/awslab is not authorized")
		g.grant(t, "function", allow("s3:PutObject", "*"))
		assert.Nil(t, must(functions.Invoke(ctx, call))(t).FunctionError)
		_, err := lambda.NewFromConfig(g.as("role.function")).Invoke(ctx, call)
		assert.ErrorContains(t, err, "lambda:InvokeFunction")
	})

	assert.NotContains(t, fmt.Sprint(g.calls.After(0)), "private text")
}

func TestReportRecordsADenialAndOffAsksNoPolicy(t *testing.T) {
	g := guard(t, policies.Report)
	nobody := g.role(t, "nobody")
	require.NoError(t, putAs(t.Context(), nobody, "reported"))
	assert.True(t, g.last().Denied())
	assert.Equal(t, 200, g.last().Status)

	off := httptest.NewServer(gateway.New(gateway.Options{Emulator: must(url.Parse(g.url))(t), Mode: policies.Off, Record: g.calls.Add}))
	defer off.Close()
	nobody.BaseEndpoint = &off.URL
	require.NoError(t, putAs(t.Context(), nobody, "unjudged"))
	assert.Equal(t, []trace.Check{{Action: "s3:PutObject", Resource: "arn:aws:s3:::files/unjudged"}}, g.last().Checks)
}

// BenchmarkASmallCall takes turns between the emulator and a gateway in front of it, so that both meet the same machine.
func BenchmarkASmallCall(b *testing.B) {
	g := guard(b, policies.Enforce)
	require.NoError(b, g.put(b.Context(), "small", []byte("text")))
	through := s3.NewFromConfig(g.role(b, "reader", allow("s3:GetObject", "arn:aws:s3:::files/*")))
	var took [2]time.Duration
	for b.Loop() {
		// Turns of a second or two let each pay for reading its policies as often as it would alone.
		for i, client := range []*s3.Client{g.Client, through} {
			start := time.Now()
			for range 1000 {
				object := must(client.GetObject(b.Context(), &s3.GetObjectInput{Bucket: new("files"), Key: new("small")}))(b)
				must(io.Copy(io.Discard, object.Body))(b)
				require.NoError(b, object.Body.Close())
			}
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(took[0].Seconds()/float64(b.N), "ms/direct")
	b.ReportMetric(took[1].Seconds()/float64(b.N), "ms/through")
	b.ReportMetric(100*(took[1].Seconds()/took[0].Seconds()-1), "%added")
}
