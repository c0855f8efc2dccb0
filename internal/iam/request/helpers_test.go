package request

import (
	"cmp"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const account = "111122223333"

// short writes the ARNs of the tests' region and account as SERVICE:RESOURCE, and those of S3 as s3:BUCKET/KEY.
var short = strings.NewReplacer("arn:aws:s3:::", "s3:", "arn:aws:iam::"+account+":", "iam:",
	":eu-west-1:"+account+":", ":", "arn:aws:", "")

// everywhere are keys that nearly every call to their service has. They have tests of their own.
var everywhere = []string{
	"s3:ResourceAccount", "s3:authType", "s3:signatureversion", "s3:x-amz-content-sha256", "s3:ObjectCreationOperation",
	"kms:CallerAccount",
}

// lines has a line for each need: its action, its resource or "?", and its condition keys.
func lines(needs ...Need) (all []string) {
	for _, need := range needs {
		line := need.Action + " " + cmp.Or(need.Resource, "?")
		for _, key := range slices.Sorted(maps.Keys(need.Context)) {
			if !slices.Contains(everywhere, key) {
				line += " " + key + "=" + strings.Join(need.Context[key], ",")
			}
		}
		all = append(all, short.Replace(line))
	}
	return all
}

// unsigned builds a request from "METHOD TARGET", a body, and the names and values of headers.
func unsigned(line, body string, headers ...string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	return r
}

func signed(service, line, body string, headers ...string) *http.Request {
	r := unsigned(line, body, headers...)
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=KEY/20260101/eu-west-1/"+service+
		"/aws4_request, SignedHeaders=host, Signature=00")
	return r
}

func inJSON(service, operation, body string) *http.Request {
	return signed(service, "POST /", body, "X-Amz-Target", "Any."+operation, "Content-Type", "application/x-amz-json-1.1")
}

const formType = "application/x-www-form-urlencoded; charset=utf-8"

func inForm(service, operation, form string) *http.Request {
	return signed(service, "POST /", "Action="+operation+"&"+form, "Content-Type", formType)
}

func read(t *testing.T, r *http.Request) Call {
	t.Helper()
	call, err := Read(r, account)
	require.NoError(t, err)
	return call
}

func needs(t *testing.T, r *http.Request, want ...string) Call {
	t.Helper()
	call := read(t, r)
	assert.Equal(t, want, lines(call.Needs...), call.Operation)
	return call
}
