package request

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	streams "github.com/aws/aws-sdk-go-v2/service/kinesis/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	topics "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	denial   = `User: <a> & "b" is not authorized`
	aRole    = "arn:aws:iam::" + account + ":role/r"
	aTopic   = "arn:aws:sns:eu-west-1:" + account + ":t"
	passedTo = "iam:PassRole iam:role/r iam:PassedToService="
	tagged   = " aws:RequestTag/k=v aws:TagKeys=k"
)

// refuser is a server that reads each call and refuses it.
type refuser struct {
	t      *testing.T
	config aws.Config
	calls  chan Call
}

// apiError is what the SDK's errors have in common.
type apiError interface {
	ErrorCode() string
	ErrorMessage() string
}

func newRefuser(t *testing.T, key string) refuser {
	calls := make(chan Call, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call, err := Read(r, account)
		assert.NoError(t, err)
		calls <- call
		if call.AccessKey == "KEY" {
			call.Refuse(w, denial)
		} else {
			call.RefuseKey(w)
		}
	}))
	t.Cleanup(server.Close)
	// Every host name leads to the server.
	transport := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}}
	return refuser{t, aws.Config{
		Region: "eu-west-1", BaseEndpoint: &server.URL, HTTPClient: &http.Client{Transport: transport},
		Credentials: credentials.NewStaticCredentialsProvider(key, "secret", ""), RetryMaxAttempts: 1,
	}, calls}
}

// refused is a call, and the error that the SDK made of the answer.
type refused struct {
	t    *testing.T
	call Call
	err  error
}

// did takes the results of a client's method.
func (s refuser) did(_ any, err error) refused {
	s.t.Helper()
	require.Len(s.t, s.calls, 1, err)
	call := <-s.calls
	return refused{s.t, call, err}
}

func (r refused) needs(want ...string) refused {
	r.t.Helper()
	assert.Equal(r.t, want, lines(r.call.Needs...))
	if r.call.Service != "apigateway" {
		assert.ErrorContains(r.t, r.err, ": "+r.call.Operation+",", "the SDK names the operation otherwise")
	}
	return r
}

func (r refused) is(status int, code string) apiError {
	r.t.Helper()
	var answer interface{ HTTPStatusCode() int }
	require.ErrorAs(r.t, r.err, &answer)
	assert.Equal(r.t, status, answer.HTTPStatusCode(), r.call.Service)
	var failure apiError
	require.ErrorAs(r.t, r.err, &failure)
	assert.Equal(r.t, code, failure.ErrorCode(), r.call.Service)
	return failure
}

func TestTheSDKReadsEachRefusalAsItDoesThoseOfAWS(t *testing.T) {
	ctx := t.Context()
	for _, c := range []struct {
		call            func(aws.Config) (any, error)
		status          int
		denied, invalid string
		typed           any
	}{
		{func(c aws.Config) (any, error) {
			return s3.NewFromConfig(c).ListBuckets(ctx, nil)
		}, 403, "AccessDenied", "InvalidAccessKeyId", nil},
		{func(c aws.Config) (any, error) {
			return sqs.NewFromConfig(c).ListQueues(ctx, nil)
		}, 403, "AccessDenied", "InvalidClientTokenId", nil},
		{func(c aws.Config) (any, error) {
			return sns.NewFromConfig(c).ListTopics(ctx, nil)
		}, 403, "AuthorizationError", "InvalidClientTokenId", new(*topics.AuthorizationErrorException)},
		{func(c aws.Config) (any, error) {
			return dynamodb.NewFromConfig(c).ListTables(ctx, nil)
		}, 400, "AccessDeniedException", "UnrecognizedClientException", nil},
		{func(c aws.Config) (any, error) {
			return kinesis.NewFromConfig(c).ListShards(ctx, &kinesis.ListShardsInput{StreamName: new("s")})
		}, 400, "AccessDeniedException", "UnrecognizedClientException", new(*streams.AccessDeniedException)},
		{func(c aws.Config) (any, error) {
			return lambda.NewFromConfig(c).ListFunctions(ctx, nil)
		}, 403, "AccessDeniedException", "UnrecognizedClientException", nil},
		{func(c aws.Config) (any, error) {
			return apigateway.NewFromConfig(c).GetRestApis(ctx, nil)
		}, 403, "AccessDeniedException", "UnrecognizedClientException", nil},
		{func(c aws.Config) (any, error) {
			return iam.NewFromConfig(c).ListRoles(ctx, nil)
		}, 403, "AccessDenied", "InvalidClientTokenId", nil},
		{func(c aws.Config) (any, error) {
			return sts.NewFromConfig(c).GetCallerIdentity(ctx, nil)
		}, 403, "AccessDenied", "InvalidClientTokenId", nil},
	} {
		known, stranger := newRefuser(t, "KEY"), newRefuser(t, "OTHER")
		answer := known.did(c.call(known.config))
		assert.Equal(t, denial, answer.is(c.status, c.denied).ErrorMessage())
		if c.typed != nil {
			assert.ErrorAs(t, answer.err, c.typed)
		}
		stranger.did(c.call(stranger.config)).is(c.status, c.invalid)
	}
}
