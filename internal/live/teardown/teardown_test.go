package teardown

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/ui"
)

const (
	deploymentPath = "/apis/apps/v1/namespaces/localstack/deployments/localstack"
	s3             = "s3.aws.m.upbound.io/v1beta1"
	localStack     = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: localstack, namespace: localstack},
  spec: {replicas: 1, selector: {}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}}`
)

// cluster answers each path with its YAML, and any other with an empty object. It records the writes.
type cluster struct {
	mu      sync.Mutex
	answers map[string]string
	writes  []string
	// written may change the answers.
	written func(body string)
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	if r.Method != http.MethodGet {
		c.writes = append(c.writes, fmt.Sprintf("%s %s %s", r.Method, path.Base(r.URL.Path), body))
		c.written(string(body))
	}
	answer, known := c.answers[r.URL.Path]
	if !known {
		answer = "{}"
	}
	data, _ := yaml.YAMLToJSON([]byte(answer))
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data)
}

func (c *cluster) teardown(t *testing.T, log io.Writer) Teardown {
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	client, err := kube.ConnectWith(&api.Config{
		Clusters: map[string]*api.Cluster{"lab": {Server: server.URL}},
		Contexts: map[string]*api.Context{"lab": {Cluster: "lab"}},
	}, "lab")
	require.NoError(t, err)
	return Teardown{Client: client, Out: ui.New(log), Timeout: 10 * time.Second}
}

func TestTheWipeIsOneWriteThatLeavesLocalStackRunning(t *testing.T) {
	c := &cluster{written: func(string) {}, answers: map[string]string{
		deploymentPath:           localStack,
		path.Dir(deploymentPath): "{items: [" + localStack + "]}",
		"/api/v1/namespaces/localstack/pods": "{items: [{metadata: {namespace: localstack}, " +
			"status: {conditions: [{type: Ready, status: 'True'}]}}]}",
	}}
	require.NoError(t, c.teardown(t, io.Discard).wipe(t.Context()))
	require.Len(t, c.writes, 1)
	assert.Regexp(t, `^PATCH localstack {"spec":{"replicas":1,.*"k8s-lab.local/reset-epoch":"20`, c.writes[0])
}

func TestAnInterruptedCreateDoesNotHoldUpTheRemoval(t *testing.T) {
	const bucket = `{apiVersion: ` + s3 + `, kind: Bucket, metadata: {name: b, namespace: shop, uid: b,
  deletionTimestamp: "2030-01-01T12:01:00Z",
  annotations: {crossplane.io/external-create-pending: "2030-01-01T12:00:00Z"}}}`
	const groups = "{groups: [{name: s3.aws.m.upbound.io, versions: [{groupVersion: " + s3 + ", version: v1beta1}]}]}"
	const kinds = "{groupVersion: " + s3 + ", resources: [{name: buckets, kind: Bucket, namespaced: true}]}"
	c := &cluster{answers: map[string]string{
		"/apis":                    groups,
		"/apis/" + s3:              kinds,
		"/apis/" + s3 + "/buckets": "{items: [" + bucket + "]}",
		"/apis/" + s3 + "/namespaces/shop/buckets/b": bucket,
	}}
	c.written = func(body string) {
		// The provider goes on only once the create has a result, and another annotation wakes it.
		if strings.Contains(body, `external-create-failed":"2030-01-01T12:00:00Z"`) && strings.Contains(body, "/retry") {
			c.answers["/apis/"+s3+"/buckets"] = "{items: []}"
		}
	}
	var log strings.Builder
	down := c.teardown(t, &log)
	objects, err := down.Inventory(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "1 left, such as bucket.s3.aws.m.upbound.io/b -n shop: being deleted", waitingFor(objects))
	require.NoError(t, down.Resources(t.Context()))
	assert.Contains(t, log.String(), "if it exists, AWS has it with the tag crossplane-name=b")
}
