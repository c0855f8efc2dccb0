package trace_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
)

func TestTheProvidersPollsPushOutOnlyTheirOwn(t *testing.T) {
	memory := trace.NewMemory()
	server := httptest.NewServer(memory)
	defer server.Close()
	start, err := trace.Fetch(t.Context(), server.URL, trace.Now)
	require.NoError(t, err)
	assert.Equal(t, trace.Page{Last: start.Last}, start)

	memory.Add(trace.Call{Caller: trace.Provider})
	memory.Add(trace.Call{Caller: "app"})
	page, err := trace.Fetch(t.Context(), server.URL, start.Last)
	require.NoError(t, err)
	assert.Equal(t, trace.Page{Calls: []trace.Call{{Caller: trace.Provider}, {Caller: "app"}}, Last: start.Last + 2}, page)
	assert.Empty(t, memory.After(page.Last).Calls)

	for range 50_000 {
		memory.Add(trace.Call{Caller: trace.Provider})
	}
	page = memory.After(start.Last)
	assert.True(t, page.Lost)
	assert.Len(t, page.Calls, 20_001)
	assert.Equal(t, "app", page.Calls[0].Caller)
	assert.False(t, memory.After(page.Last-100).Lost)
	assert.True(t, trace.NewMemory().After(start.Last).Lost, "a restart loses all")
}

func TestAnEmulatorAloneIsNoGateway(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := trace.Fetch(t.Context(), server.URL, 0)
	assert.ErrorIs(t, err, trace.ErrNoGateway)
}

func TestAFolderIsBoundedAndItsReaderGetsEachCallOnce(t *testing.T) {
	folder := trace.Folder(filepath.Join(t.TempDir(), "calls"))
	reader := trace.Reader{Folder: folder}
	var want, got []int
	for i := range 300 {
		require.NoError(t, folder.Add(trace.Call{Time: time.Unix(int64(i), 0), Status: i, Caller: strings.Repeat("x", 50_000)}))
		want = append(want, i)
		if i%23 == 0 {
			calls, err := reader.Next()
			require.NoError(t, err)
			for _, call := range calls {
				got = append(got, call.Status)
			}
		}
	}
	assert.Equal(t, want, got)
	kept, err := (&trace.Reader{Folder: folder}).Next()
	require.NoError(t, err)
	assert.Less(t, len(kept), 170)
	assert.Equal(t, 299, kept[len(kept)-1].Status)
	require.NoError(t, folder.Remove())
	_, err = os.Stat(string(folder))
	assert.ErrorIs(t, err, os.ErrNotExist)
}

const queue = "arn:aws:sqs:us-east-1:000000000000:jobs"

var seen = []trace.Check{
	{Action: "s3:GetObject", Resource: "arn:aws:s3:::files/in/2027/a"},
	{Action: "s3:GetObject", Resource: "arn:aws:s3:::files/in/20/b"},
	{Action: "s3:PutObject", Resource: "arn:aws:s3:::files/*${x}/c"},
	{Action: "sqs:ReceiveMessage", Resource: queue},
	{Action: "sqs:DeleteMessage", Resource: queue},
	{Action: "sqs:DeleteMessage", Resource: queue},
	{Action: "ec2:DescribeVpcs"},
	{Action: "s3:ListAllMyBuckets", Resource: "arn:aws:s3:::*"},
}

func TestThePolicyAllowsWhatWasSeenAndLittleElse(t *testing.T) {
	policy := trace.Policy(seen)
	assert.Equal(t, []iam.Statement{
		{Effect: "Allow", Action: []string{"ec2:DescribeVpcs"}, Resource: []string{"*"}},
		{Effect: "Allow", Action: []string{"s3:GetObject"}, Resource: []string{"arn:aws:s3:::files/in/*"}},
		{Effect: "Allow", Action: []string{"s3:ListAllMyBuckets"}, Resource: []string{"arn:aws:s3:::*"}},
		{Effect: "Allow", Action: []string{"s3:PutObject"}, Resource: []string{"arn:aws:s3:::files/${*}${$}{x}/*"}},
		{Effect: "Allow", Action: []string{"sqs:DeleteMessage", "sqs:ReceiveMessage"}, Resource: []string{queue}},
	}, policy.Statement)
	for _, check := range seen {
		asked := iam.Request{Principal: iam.Principal{ARN: "arn:aws:iam::000000000000:role/app"}, Action: check.Action, Resource: check.Resource}
		assert.Equal(t, iam.Allowed, iam.Decide(asked, iam.Policies{Identity: []iam.Policy{policy}}), check)
	}
}

func TestUnusedGrantsAreListedByResource(t *testing.T) {
	policy := iam.Policy{Statement: []iam.Statement{
		{Effect: "Allow", Action: []string{"s3:Get*", "s3:ListBucket"}, Resource: []string{
			"arn:aws:s3:::files", "arn:aws:s3:::files/*", "arn:aws:s3:::other", "arn:aws:s3:::other/*",
		}},
		{Effect: "Allow", Action: []string{"sqs:ReceiveMessage", "rds-db:connect"}, Resource: []string{queue}},
		{Effect: "Deny", Action: []string{"iam:*"}, Resource: []string{"*"}},
	}}
	assert.Equal(t, []trace.Grant{
		{Resource: "arn:aws:s3:::files", Actions: []string{"s3:ListBucket"}},
		{Resource: "arn:aws:s3:::other", Actions: []string{"s3:Get*", "s3:ListBucket"}},
	}, trace.Unused([]iam.Policy{policy}, seen))
}
