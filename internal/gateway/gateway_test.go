package gateway_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/gateway"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
)

// The tests of verdicts are with the emulator's, since they need its policies.

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func front(t *testing.T, emulator string) (string, *trace.Memory) {
	target, err := url.Parse(emulator)
	require.NoError(t, err)
	calls := trace.NewMemory()
	return serve(t, gateway.New(gateway.Options{Emulator: target, KeepHost: true, Mode: iam.Enforce, Record: calls.Add})), calls
}

func signed(t *testing.T, key, method, address string, body io.Reader) *http.Request {
	r, err := http.NewRequest(method, address, body)
	require.NoError(t, err)
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential="+key+"/20270101/us-east-1/s3/aws4_request, SignedHeaders=host, Signature=0")
	return r
}

func send(t *testing.T, r *http.Request) (int, string) {
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func TestARequestAndItsAnswerPassUnchanged(t *testing.T) {
	address, _ := front(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Header().Set("X-Amz-Meta-Owner", "Ann")
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprintf(w, "<html> %s %s [%s]", r.Host, r.RequestURI, r.Header.Get("Accept-Encoding"))
	})))
	connection, err := net.Dial("tcp", strings.TrimPrefix(address, "http://"))
	require.NoError(t, err)
	defer connection.Close()
	r := signed(t, "test", "GET", "http://lab/files/a//b/../c%2Fd?prefix=a;b", nil)
	r.Close = true
	require.NoError(t, r.Write(connection))
	raw, err := io.ReadAll(connection)
	require.NoError(t, err)
	assert.Contains(t, string(raw), "<html> lab /files/a//b/../c%2Fd?prefix=a;b []")
	assert.Contains(t, string(raw), "x-amz-meta-owner: Ann")
	assert.Contains(t, string(raw), "Content-Encoding: gzip")
	assert.NotContains(t, string(raw), "Content-Type")
}

func TestBodiesStreamBothWays(t *testing.T) {
	arrived, read := make(chan string), make(chan struct{})
	address, _ := front(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lines := bufio.NewReader(r.Body)
		first, _ := lines.ReadString('\n')
		arrived <- first
		_, _ = io.Copy(io.Discard, lines)
		fmt.Fprintln(w, "start of the answer")
		w.(http.Flusher).Flush()
		<-read
	})))
	body, upload := io.Pipe()
	go func() {
		fmt.Fprintln(upload, "start of the upload")
		assert.Equal(t, "start of the upload\n", <-arrived)
		upload.Close()
	}()
	response, err := http.DefaultClient.Do(signed(t, "test", "PUT", address+"/files/large", body))
	require.NoError(t, err)
	defer response.Body.Close()
	first, err := bufio.NewReader(response.Body).ReadString('\n')
	close(read)
	require.NoError(t, err)
	assert.Equal(t, "start of the answer\n", first)
}

func TestAFailurePassesWholeAndOnlyItsCodeIsRecordedOnce(t *testing.T) {
	failure := "<Error><Code>InvalidArgument</Code><Message>" + strings.Repeat("private ", 20_000) + "</Message></Error>"
	inner, inCluster := front(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, failure)
	})))
	outer, local := front(t, inner)
	status, body := send(t, signed(t, "test", "GET", outer+"/files/key", nil))
	assert.Equal(t, []any{400, failure}, []any{status, body})
	calls := local.After(0).Calls
	require.Len(t, calls, 1)
	assert.Equal(t, "InvalidArgument", calls[0].Error)
	assert.NotContains(t, fmt.Sprint(calls), "private")
	assert.Empty(t, inCluster.After(0).Calls, "the second gateway leaves the call to the first")
}

func TestTheProviderIsKnownOnlyFromInsideTheCluster(t *testing.T) {
	address, calls := front(t, serve(t, http.NotFoundHandler()))
	r := signed(t, "test", "GET", address+"/files?acl", nil)
	r.Header.Set("User-Agent", "APN/1.0 HashiCorp/1.0 terraform-provider-aws/6.0.0")
	send(t, r)
	r.Header.Set("X-Forwarded-For", "10.0.0.1")
	send(t, r)
	seen := calls.After(0).Calls
	require.Len(t, seen, 2)
	assert.Equal(t, []string{trace.Provider, trace.Administrator}, []string{seen[0].Caller, seen[1].Caller})
	assert.Equal(t, []string{"us-east-1"}, seen[0].Checks[0].Context["aws:RequestedRegion"])
	assert.Nil(t, seen[1].Checks[0].Context)
}

func TestACallIsNotLetThroughIfItsPoliciesCannotBeRead(t *testing.T) {
	address, _ := front(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/", r.URL.Path, "only IAM is asked")
		w.WriteHeader(http.StatusServiceUnavailable)
	})))
	status, body := send(t, signed(t, "role.reader", "GET", address+"/files/key", nil))
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, body, "cannot read the policies")
}
