package logs

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/fakestack"
	"k8s-lab.local/awslab/internal/ui"
)

func TestAComponentsLogsAreThoseOfEachOfItsPods(t *testing.T) {
	const pods = "/api/v1/namespaces/crossplane-system/pods"
	pod := func(name string) string {
		return `{"metadata": {"name": "` + name + `", "namespace": "crossplane-system"},
			"spec": {"containers": [{"name": "main"}]}}`
	}
	s, _ := fakestack.New(t, testutil.Config(t, "lab"), fakestack.Answers{
		pods:                                     `{"items": []}`,
		pods + "?labelSelector=app%3Dcrossplane": `{"items": [` + pod("a") + "," + pod("b") + `]}`,
		pods + "/a/log?container=main&tailLines=1": "first\n",
		pods + "/b/log?container=main&tailLines=1": "second\n",
	})
	var out strings.Builder
	require.NoError(t, Print(t.Context(), s, &out, "crossplane", Options{Tail: 1}))
	assert.Equal(t, "first\nsecond\n", out.String())

	assert.ErrorContains(t, Print(t.Context(), s, &out, "s3", Options{}), "s3 has no pod")
	assert.ErrorContains(t, Print(t.Context(), s, &out, "crosplane", Options{}), `did you mean "crossplane"?`)
}

func TestAFunctionsLogsComeFromItsRegionOldestFirst(t *testing.T) {
	emulator := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Contains(t, r.Header.Get("Authorization"), "/eu-west-1/")
		fmt.Fprint(w, `{"events": [{"eventId": "3", "timestamp": 3000, "message": "three\n"},
			{"eventId": "1", "timestamp": 1000, "message": "one"}, {"eventId": "2", "timestamp": 2000, "message": "two"}]}`)
	}))
	defer emulator.Close()
	kind, _ := awsapi.FindKind("lambda", "Function")
	functions := kind.GVR(true)
	cfg := testutil.Config(t, "lab", "localstack: {ingress: {url: '"+emulator.URL+"'}}")
	s, _ := fakestack.New(t, cfg, fakestack.Answers{
		"/apis/" + functions.GroupVersion().String() + "/functions": `{"items": [
			{"metadata": {"name": "resize"}, "spec": {"forProvider": {"region": "eu-west-1"}}}]}`,
	})
	var out strings.Builder
	require.NoError(t, Print(t.Context(), s, &out, "lambda/resize", Options{Tail: 2}))
	assert.Regexp(t, `^\S+ two\n\S+ three\n$`, out.String())
}

func TestLogsKeepACharacterThatArrivesInPieces(t *testing.T) {
	var out strings.Builder
	require.NoError(t, copyLines(ui.NewWriter(&out), iotest.OneByteReader(strings.NewReader("é\r\n::error::\x1b"))))
	assert.Equal(t, "é\n"+`:\u003aerror::\u001b`, out.String())
}
