package request

import (
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func refusalOf(t *testing.T, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	read(t, r).Refuse(w, denial)
	return w
}

func TestARefusalInCBORHasItsCodeAndMessage(t *testing.T) {
	for contentType, r := range map[string]*http.Request{
		"application/x-amz-cbor-1.1": signed("kinesis", "POST /", "", "X-Amz-Target", "Kinesis_20131202.PutRecord",
			"Content-Type", "application/x-amz-cbor-1.1"),
		"application/cbor": signed("monitoring", "POST /service/G/operation/ListMetrics", "",
			"Smithy-Protocol", "rpc-v2-cbor"),
	} {
		w := refusalOf(t, r)
		var body map[string]string
		require.NoError(t, cbor.Unmarshal(w.Body.Bytes(), &body))
		assert.Equal(t, map[string]string{"__type": "AccessDeniedException", "message": denial}, body)
		assert.Equal(t, contentType, w.Header().Get("Content-Type"))
		assert.Equal(t, r.Header.Get("Smithy-Protocol"), w.Header().Get("Smithy-Protocol"))
		assert.Equal(t, "AccessDeniedException", ErrorCode(nil, w.Body.Bytes()))
	}
}

func TestEC2RefusesInItsOwnShape(t *testing.T) {
	var body struct {
		Error struct{ Code, Message string } `xml:"Errors>Error"`
	}
	require.NoError(t, xml.Unmarshal(refusalOf(t, inForm("ec2", "DescribeVpcs", "")).Body.Bytes(), &body))
	assert.Equal(t, "UnauthorizedOperation", body.Error.Code)
	assert.Equal(t, denial, body.Error.Message)
}

func TestARefusedHEADHasNoBody(t *testing.T) {
	w := refusalOf(t, signed("s3", "HEAD /b/k", ""))
	assert.Equal(t, http.StatusForbidden, w.Code)
	assert.Zero(t, w.Body.Len())
}

func TestAnErrorsCodeIsAnIdentifierFromItsHeadersOrBody(t *testing.T) {
	for body, want := range map[string]string{
		`<?xml version="1.0"?><Error><Code>NoSuchKey</Code><Key>k`:            "NoSuchKey",
		`<Response><Errors><Error><Code>InvalidVpcID.NotFound</Code>`:         "InvalidVpcID.NotFound",
		`{"__type": "com.amazonaws.dynamodb#ResourceNotFoundException", "mes`: "ResourceNotFoundException",
		`{"Item": {"__type": "Private"}, "code": "Conflict"}`:                 "Conflict",
		`{"message": "\"__type\": \"Private\""}`:                              "",
		`<Error><Code>the password is private</Code>`:                         "",
		`<Error><Code>Cut`: "",
		`{"__type": "` + strings.Repeat("A", 100) + `"}`:            "",
		"<" + strings.Repeat(" ", errorStart) + "<Code>Late</Code>": "",
		"Internal Server Error":                                     "",
		"":                                                          "",
	} {
		assert.Equal(t, want, ErrorCode(http.Header{}, []byte(body)), body)
	}
	header := http.Header{"X-Amzn-Errortype": {"QueueDoesNotExist:http://internal.amazon.com/"}}
	assert.Equal(t, "QueueDoesNotExist", ErrorCode(header, nil))
	header.Set("X-Amzn-Query-Error", "AWS.SimpleQueueService.NonExistentQueue;Sender")
	assert.Equal(t, "AWS.SimpleQueueService.NonExistentQueue", ErrorCode(header, nil))
}
