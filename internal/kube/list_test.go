package kube

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

func TestALongListComesFromTheCacheOnlyOnceThatIsCurrent(t *testing.T) {
	type item struct{ From string }
	for name, c := range map[string]struct {
		more         string
		cacheIsStuck bool
		want         string
		requests     int
	}{
		"a short list":         {want: "first page", requests: 1},
		"a long list":          {more: "token", want: "cache at 7", requests: 2},
		"a cache that is late": {more: "token", cacheIsStuck: true, want: "etcd", requests: 3},
	} {
		requests := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests++
			query := r.URL.Query()
			assert.Equal(t, "team=a", query.Get("labelSelector"), name)
			from, more := "etcd", ""
			switch {
			case query.Has("limit"):
				from, more = "first page", c.more
			case query.Has("resourceVersion") && c.cacheIsStuck:
				w.Header().Set("Retry-After", "1")
				w.WriteHeader(http.StatusGatewayTimeout)
				return
			case query.Get("resourceVersionMatch") == "NotOlderThan":
				from = "cache at " + query.Get("resourceVersion")
			}
			fmt.Fprintf(w, `{"metadata": {"resourceVersion": "7", "continue": %q}, "items": [{"from": %q}]}`, more, from)
		}))
		t.Cleanup(server.Close)
		client, err := newClient(&rest.Config{Host: server.URL}, "test")
		require.NoError(t, err)

		got, err := List[item](t.Context(), client, Providers, "team=a")
		require.NoError(t, err, name)
		assert.Equal(t, []item{{c.want}}, got, name)
		assert.Equal(t, c.requests, requests, name)
	}
}
