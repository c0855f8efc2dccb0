package health_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/testutil"
)

// The disruptive tests provoke these faults, and store them with -capture.
func TestCapturedFaultsAreBlamedOnTheirRootAlone(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.json")
	require.NotEmpty(t, files)
	for _, file := range files {
		var captured struct {
			Faults   []string
			Expected health.Expected
			Snapshot health.Snapshot
		}
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &captured))
		report := health.Diagnose(&captured.Snapshot, captured.Expected)
		assert.False(t, report.Healthy, file)
		require.Len(t, report.Faults(), len(captured.Faults), file)
		for i, item := range report.Faults() {
			assert.True(t, strings.HasPrefix(string(item.Code)+" "+item.Name, captured.Faults[i]), "%s: %v", file, item)
			assert.NotEmpty(t, item.Next)
		}
		testutil.Golden(t, strings.TrimSuffix(file, "json")+"golden", report.Tree(false))
	}
}

func TestApplicationFaults(t *testing.T) {
	const argo = `deployments: [{metadata: {name: d, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}, spec: {replicas: 1, selector: {}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}}]
pods: [{metadata: {namespace: argocd}, status: {conditions: [{type: Ready, status: 'True'}]}}]
`
	for status, want := range map[string]string{
		"sync: {status: Synced}, health: {status: Healthy}":                                           "healthy ",
		"conditions: [{type: SharedResourceWarning, message: Bucket/a is part of applications x, y}]": "failed sync-conflict",
		"conditions: [{type: ComparisonError, message: 'rpc error: code = Unknown desc = a.yaml'}]":   "failed source-broken",
		"operationState: {phase: Failed, message: unknown field}":                                     "failed sync-refused",
		"resources: [{kind: Bucket, name: a, requiresPruning: true}]":                                 "failed not-pruned",
		"operationState: {phase: Running, message: waiting for healthy state}":                        "progressing ",
	} {
		var snapshot health.Snapshot
		require.NoError(t, yaml.Unmarshal([]byte(argo+"applications: [{metadata: {name: awslab}, status: {"+status+"}}]"), &snapshot))
		item := health.Diagnose(&snapshot, health.Expected{ArgoCDNamespace: "argocd"}).Applications[0]
		assert.Equal(t, want, string(item.State)+" "+string(item.Code), status)
		assert.NotContains(t, item.Cause, "rpc error")
	}
}
