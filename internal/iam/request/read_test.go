package request

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCallerIsFoundInEveryKindOfSignature(t *testing.T) {
	for want, r := range map[string]*http.Request{
		"KEY eu-west-1 cloudwatch ListMetrics": inForm("monitoring", "ListMetrics", ""),
		"V4 cn-north-1 s3 GetObject": unsigned(
			"GET /b/k?X-Amz-Credential=V4%2F20260101%2Fcn-north-1%2Fs3%2Faws4_request", ""),
		"V2 us-east-1 s3 PutObject": unsigned("PUT /b/k?AWSAccessKeyId=V2&Signature=x&Expires=1", "",
			"Content-Type", formType),
		"HEADER us-east-1 s3 HeadBucket": unsigned("HEAD /b", "", "Authorization", "AWS HEADER:c2ln"),
		"V4A us-east-1 s3 ListBuckets": unsigned("GET /", "", "Authorization",
			"AWS4-ECDSA-P256-SHA256 Credential=V4A/20260101/s3/aws4_request,SignedHeaders=host"),
		"FORM us-east-1 sqs ListQueues": unsigned("POST /", "Action=ListQueues&Version=2012-11-05&AWSAccessKeyId=FORM",
			"Content-Type", formType),
		" eu-west-2 s3 GetObject": unsigned("GET http://b.s3.eu-west-2.amazonaws.com/k", ""),
	} {
		call := read(t, r)
		assert.Equal(t, want, strings.Join([]string{call.AccessKey, call.Region, call.Service, call.Operation}, " "))
	}
}

func TestThePartitionFollowsTheRegion(t *testing.T) {
	call := read(t, unsigned("GET /b/k?X-Amz-Credential=K/20260101/cn-north-1/s3/aws4_request", ""))
	assert.Equal(t, "arn:aws-cn:s3:::b/k", call.Needs[0].Resource)
}

func TestTheEmulatorsOwnAddressesAreNoService(t *testing.T) {
	for _, target := range []string{
		"/_localstack/health", "/_aws/execute-api/abc/dev/x", "/_localstack_lambda/id/status", "/moto-api/reset",
		"/restapis/abc/dev/_user_request_/x", "http://abc.execute-api.localhost.localstack.cloud:4566/dev/x",
		"http://abc.lambda-url.us-east-1.localhost.localstack.cloud/",
	} {
		call := read(t, unsigned("POST "+target, "Action=X", "Content-Type", formType))
		assert.Equal(t, Call{Region: "us-east-1"}, call, target)
	}
	needs(t, signed("s3", "GET http://b.s3.localhost/_aws/k", ""), "s3:GetObject s3:b/_aws/k")
	needs(t, signed("s3", "GET /restapis/a/b/_user_request_/c", ""), "s3:GetObject s3:restapis/a/b/_user_request_/c")
	needs(t, signed("apigateway", "GET /restapis/abc", ""), "apigateway:GET apigateway:eu-west-1::/restapis/abc")
}

func TestAnUnsignedCallNeedsWhatASignedOneWouldUnlessAnyoneMayMakeIt(t *testing.T) {
	form := func(body string) *http.Request { return unsigned("POST /", body, "Content-Type", formType) }
	needs(t, form("Action=AssumeRoleWithWebIdentity&Version=2011-06-15"))
	needs(t, unsigned("GET /?Action=ConfirmSubscription&TopicArn=arn:aws:sns:r:a:t&Token=x", ""))
	needs(t, unsigned("POST /", "{}", "X-Amz-Target", "AWSCognitoIdentityProviderService.InitiateAuth"))
	needs(t, unsigned("OPTIONS /b/k", ""))

	needs(t, form("Action=CreateRole&Version=2010-05-08&RoleName=r"), "iam:CreateRole iam:role/r")
	needs(t, form("Action=SendEmail&Version=2010-12-01"), "unknown:SendEmail ?")
	needs(t, unsigned("GET /"+account+"/q?Action=ReceiveMessage", ""), "sqs:ReceiveMessage sqs:us-east-1:"+account+":q")
	needs(t, unsigned("POST /", "{}", "X-Amz-Target", "DynamoDB_20120810.Scan"), "dynamodb:Scan ?")
	needs(t, unsigned("POST /2015-03-31/functions/f/invocations", "{}", "Content-Type", formType),
		"lambda:InvokeFunction lambda:us-east-1:"+account+":function:f")
}

func TestOtherCallsNeedTheirActionOnAnUnknownResource(t *testing.T) {
	needs(t, inJSON("states", "StartExecution", "{}"), "states:StartExecution ?")
	needs(t, signed("ec2", "POST /", "Action=DescribeVpcs"), "ec2:DescribeVpcs ?")
	needs(t, signed("monitoring", "POST /service/Granite/operation/PutMetricAlarm", "", "Smithy-Protocol", "rpc-v2-cbor"),
		"cloudwatch:PutMetricAlarm ?")
	call := needs(t, signed("route53", "GET /2013-04-01/hostedzone/Z1", ""), "route53:* ?")
	assert.Equal(t, "GET /2013-04-01", call.Operation)
	call = needs(t, inForm("sns", "%1B[2J", ""), "sns:* ?")
	assert.Equal(t, "POST /", call.Operation)
}

func TestABodyThatCannotBeParsedIsNoFreePass(t *testing.T) {
	for service, rules := range services {
		for operation, r := range rules {
			if r.on == nil && r.also == nil || service == "lambda" || service == "eks" {
				continue
			}
			assert.NotEmpty(t, read(t, inJSON(service, operation, `{"cut`)).Needs, operation)
		}
	}
	needs(t, inJSON("dynamodb", "PutItem", `{"TableName": "t", `), "dynamodb:PutItem ?")
	needs(t, inJSON("dynamodb", "PutItem", `{"tablename": "t"}`), "dynamodb:PutItem ?")
	needs(t, signed("lambda", "POST /2015-03-31/functions", "["), "lambda:CreateFunction ?")
	needs(t, signed("s3", "POST /b?delete", "<Delete><Obj"), "s3:DeleteObject ?")
	needs(t, signed("s3", "POST /b", "--x", "Content-Type", "multipart/form-data; boundary=x"), "s3:PutObject ?")
}

func TestBodiesInCBORAndGzipAreRead(t *testing.T) {
	record, err := cbor.Marshal(map[string]any{"StreamName": "s", "Data": []byte{0xff}})
	require.NoError(t, err)
	needs(t, signed("kinesis", "POST /", string(record), "X-Amz-Target", "Kinesis_20131202.PutRecord",
		"Content-Type", "application/x-amz-cbor-1.1"), "kinesis:PutRecord kinesis:stream/s")

	needs(t, signed("monitoring", "POST /", zipped(t, "Action=PutMetricData"), "Content-Type", formType,
		"Content-Encoding", "gzip"), "cloudwatch:PutMetricData ?")
}

func zipped(t *testing.T, text string) string {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, err := io.WriteString(w, text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return data.String()
}

func TestObjectsAndPayloadsAreNotRead(t *testing.T) {
	for _, r := range []*http.Request{
		signed("s3", "PUT /b/k", "", "Content-Type", formType),
		signed("s3", "PUT /b/k?partNumber=1&uploadId=u", ""),
		signed("lambda", "POST /2015-03-31/functions/f/invocations", ""),
		signed("lambda", "POST /2014-11-13/functions/f/invoke-async/", ""),
		signed("bedrock", "POST /model/m/invoke", ""),
	} {
		body := strings.NewReader("data")
		r.Body = io.NopCloser(body)
		assert.Len(t, read(t, r).Needs, 1)
		assert.Equal(t, len("data"), body.Len(), r.URL)
	}
}

func TestABodyPastTheLimitIsAnErrorAndStaysWhole(t *testing.T) {
	large := strings.Repeat(" ", int(bodyLimit("sqs"))+100)
	unmeasured := inJSON("sqs", "SendMessage", large)
	unmeasured.ContentLength = -1
	bomb := zipped(t, large)
	compressed := inJSON("sqs", "SendMessage", bomb)
	compressed.Header.Set("Content-Encoding", "gzip")
	for r, sent := range map[*http.Request]string{
		inJSON("sqs", "SendMessage", large): large, unmeasured: large, compressed: bomb,
	} {
		_, err := Read(r, account)
		assert.ErrorAs(t, err, new(*http.MaxBytesError))
		body, err := io.ReadAll(r.Body)
		require.NoError(t, err)
		assert.True(t, sent == string(body))
	}
}

func TestABodyThatBreaksOffIsAnError(t *testing.T) {
	r := inJSON("sqs", "SendMessage", "{}")
	r.Body = io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))
	_, err := Read(r, account)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func BenchmarkRead(b *testing.B) {
	for name, r := range map[string]*http.Request{
		"GetObject":   signed("s3", "GET http://localhost:4566/bucket/key?x-id=GetObject", ""),
		"SendMessage": inJSON("sqs", "SendMessage", `{"QueueUrl": "http://localhost/`+account+`/q", "MessageBody": "hi"}`),
		"Publish":     inForm("sns", "Publish", "TopicArn=arn:aws:sns:eu-west-1:"+account+":t&Message=hi"),
	} {
		b.Run(name, func(b *testing.B) {
			body, err := io.ReadAll(r.Body)
			require.NoError(b, err)
			for b.Loop() {
				r.Body = io.NopCloser(bytes.NewReader(body))
				if call, err := Read(r, account); err != nil || call.Operation != name {
					b.Fatal(call, err)
				}
			}
		})
	}
}
