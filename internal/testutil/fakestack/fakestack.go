// Package fakestack makes a running stack for tests, whose API server gives fixed answers.
package fakestack

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// Answers are the bodies for GET requests, by path and query or by path alone. Any other request is not found.
type Answers map[string]string

func (a Answers) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := a[r.URL.RequestURI()]
	if !ok {
		body, ok = a[r.URL.Path]
	}
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, body)
}

// New returns the stack "lab" on a cluster of the user's, and what it prints as progress.
func New(t *testing.T, cfg *config.Config, apiServer http.Handler) (*live.Stack, *strings.Builder) {
	server := httptest.NewServer(apiServer)
	t.Cleanup(server.Close)
	client, err := kube.ConnectWith(&api.Config{
		Contexts: map[string]*api.Context{"fake": {Cluster: "fake"}},
		Clusters: map[string]*api.Cluster{"fake": {Server: server.URL}},
	}, "fake")
	require.NoError(t, err)
	t.Setenv(lab.HomeEnv, t.TempDir())
	l, err := lab.Open("lab")
	require.NoError(t, err)
	l.Cluster = driver.Existing
	progress := &strings.Builder{}
	return &live.Stack{Name: "lab", Config: cfg, Lab: l, Client: client, Out: ui.New(progress)}, progress
}
