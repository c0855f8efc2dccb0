package status

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/fakestack"
)

func TestAnEmptyClusterIsNotHealthyHoweverLongItIsWatched(t *testing.T) {
	// It has no API group of Crossplane's, and every other list is empty.
	empty := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "crossplane.io") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, "{}")
	})
	s, progress := fakestack.New(t, testutil.Config(t, "lab", "standIns: [LocalStack]"), empty)
	report, err := Report(t.Context(), s, Options{})
	require.NoError(t, err)
	assert.False(t, report.Healthy)
	assert.Equal(t, "stand-ins: LocalStack\n", progress.String())

	progress.Reset()
	last, err := Report(t.Context(), s, Options{Watch: true, Timeout: time.Millisecond})
	require.NoError(t, err, "the end of the time is a verdict, not a failure to get one")
	assert.False(t, last.Healthy)
	assert.Equal(t, "stand-ins: LocalStack\n"+report.Tree(false), progress.String())
}
