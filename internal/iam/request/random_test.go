package request

import (
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// scraps are put together into values, paths and bodies.
var scraps = strings.Fields(`a / : . % %2F %zz | & = ? ; , " ' { } [ ] < > 1 .member.1 arn: arn:aws:x:r:a: :function:
	alias/ SELECT FROM UPDATE null <Delete> <Object> <Key> </Key> </Object> --b Action= Tags ` + "\x00 \xff \xa1")

var fieldNames = strings.Fields(`Name Names Tags tags TagKeys TableName RequestItems TransactItems Put Statement
	QueueUrl KeyId EncryptionContext Entries ShardIterator SubscriptionArn Endpoint FunctionName logGroupName
	patchOperations`)

type generator struct{ *rand.Rand }

func (g generator) pick(all []string) string { return all[g.IntN(len(all))] }

func (g generator) text() (text string) {
	for range g.IntN(6) {
		text += g.pick(scraps)
	}
	return text
}

func (g generator) json(depth int) string {
	switch kind := g.IntN(5); {
	case depth == 0 || depth < 4 && kind == 0:
		return `{"` + g.pick(fieldNames) + `":` + g.json(depth+1) + `,"` + g.pick(fieldNames) + `":` + g.json(depth+1) + "}"
	case depth < 4 && kind == 1:
		return "[" + g.json(depth+1) + "]"
	case kind == 2:
		return g.pick([]string{"null", "true", "1", "[]", "{}"})
	}
	return `"` + g.text() + `"`
}

// request is one that reaches some rule, with anything in its fields.
func (g generator) request() (r *http.Request, body string) {
	service := g.pick(append(slices.Sorted(maps.Keys(services)), "s3", "s3", "s3", "apigateway"))
	operation := g.pick(append(slices.Sorted(maps.Keys(services[service])), g.text()))
	body = g.pick([]string{g.json(0), g.json(0), g.text(), g.pick(fieldNames) + g.text() + "=" + g.text()})
	r = signed(service, "POST /", body)
	switch service {
	case "s3", "apigateway":
		all := slices.Concat(bucketOperations, objectOperations)
		o := all[g.IntN(len(all))]
		r.Method, r.URL.RawQuery = o.method, strings.ReplaceAll(o.parameters, " ", "&")
		r.URL.Path = g.pick([]string{"/b", "/b/k", "/tags/", s3ControlPath + "tags/", "/"}) + g.text()
		r.Header.Set(g.pick([]string{"X-Amz-Copy-Source", "X-Amz-Tagging", "X-Amz-Account-Id"}), g.text())
		r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	case "lambda", "eks":
		all := slices.Concat(lambdaRoutes, eksRoutes)
		r.Method = g.pick([]string{get, put, post, remove})
		r.URL.Path = strings.ReplaceAll("/"+strings.Join(all[g.IntN(len(all))].segments, "/"), "{FunctionName}", g.text())
	default:
		r.URL.RawQuery = "Action=" + operation
		r.Header.Set("Content-Type", g.pick([]string{formType, "application/x-amz-cbor-1.1", "", ""}))
		if r.Header.Get("Content-Type") != formType {
			r.Header.Set("X-Amz-Target", operation)
		}
	}
	if g.IntN(10) == 0 {
		r.Host = g.text() + g.pick([]string{".localhost", ".s3."})
		r.Header.Set("Authorization", g.pick([]string{"", "AWS ", "AWS4-HMAC-SHA256 Credential="})+g.text())
	}
	return r, body
}

func TestNoRequestMakesReadPanicOrChangeItsBody(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	located := 0
	for range 10000 {
		r, body := g.request()
		call, err := Read(r, account)
		require.NoError(t, err)
		after, err := io.ReadAll(r.Body)
		require.NoError(t, err)
		require.Equal(t, body, string(after))
		require.NotEmpty(t, call.Service)
		for _, need := range call.Needs {
			require.Regexp(t, `^[\w.-]+:([\w.-]+|\*)$`, need.Action)
			require.NotNil(t, need.Context)
			if need.Resource != unknown {
				located++
			}
		}
		call.Refuse(httptest.NewRecorder(), body)
		require.NotContains(t, ErrorCode(nil, []byte(body)), " ")
	}
	require.Greater(t, located, 2000, "too few requests got as far as a resource")
}
