package kube

import (
	"context"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// startCluster serves an echo on a new port, and writes that port into a kubeconfig.
func startCluster(t *testing.T, kubeconfig, endOfAuthority string) *httptest.Server {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.Copy(w, r.Body)
	}))
	server.Config.SetKeepAlivesEnabled(false)
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	require.NoError(t, clientcmd.WriteToFile(api.Config{
		Clusters: map[string]*api.Cluster{
			"lab": {Server: server.URL, CertificateAuthorityData: append(authority, endOfAuthority...)},
		},
		Contexts: map[string]*api.Context{"lab": {Cluster: "lab"}},
	}, kubeconfig))
	return server
}

func TestAClientFollowsItsClusterToANewPortAndNoOtherCluster(t *testing.T) {
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	first := startCluster(t, kubeconfig, "")
	client, err := Connect(kubeconfig, "lab")
	require.NoError(t, err)
	write := func(ctx context.Context) error {
		object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Echo", "text": "whole"}}
		echo, err := client.Dynamic.Resource(Providers).Create(ctx, object, metav1.CreateOptions{})
		if err == nil {
			assert.Equal(t, object, echo)
		}
		return err
	}
	require.NoError(t, write(t.Context()))

	first.Close()
	require.Error(t, write(t.Context()))
	second := startCluster(t, kubeconfig, "")
	require.NoError(t, write(t.Context()))

	second.Close()
	startCluster(t, kubeconfig, "another")
	assert.ErrorIs(t, Poll(t.Context(), time.Hour, write), ErrReplaced)
}
