//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// everyEngine has entries with the options that add parts.
const everyEngine = `a: {engine: s3, retentionDays: 3, cors: {enabled: true, allowedOrigins: ["*"]}, notify: [{to: b}]},
    b: {engine: sns, subscribers: [d]}, c: {engine: dynamodb, ttl: at, indexes: {byA: {partitionKey: a}}},
    d: {engine: sqs, deadLetter: {}}, e: {engine: kinesis}, f: {engine: postgres, access: readwrite},
    g: {engine: secret}, h: {engine: parameter, value: one}, i: {engine: redis, access: readwrite}`

func TestTheWholeCatalogPassesWithTheProvisionersPolicy(t *testing.T) {
	for _, name := range engine.Names() {
		require.True(t, strings.Contains(everyEngine, "engine: "+name), "add an entry for %s", name)
	}
	l := ownLab(t, config{"timeout": "5m", "services": "[dynamodb, iam, kinesis, kms, rds, s3, secretsmanager, sns, sqs, ssm]"})
	l.up(t, nil, "--cluster", "embedded")
	// The examples retain their resources, so these are for the deletions.
	const attached = "---\n{apiVersion: storage.platform.io/v1alpha1, kind: AppWorkloadBucket, metadata: {name: view}, " +
		"spec: {deletionPolicy: Delete, workloadRef: {name: all}}}"
	deleted := filepath.Join(t.TempDir(), "all.yaml")
	require.NoError(t, os.WriteFile(deleted, []byte(kit.Workload("all", "Delete", everyEngine)+attached), 0o600))

	for _, path := range []string{deleted, filepath.Join(testutil.Root(), "examples", "catalog")} {
		out := l.must(t, "test", "--provisioner", "--timeout", "15m", path)
		assert.Regexp(t, `✔ the provisioner's policy  allows all of the provider's \d{2,} different calls`, out)
		assert.NotContains(t, out, "by their action alone")
		t.Log(out)
	}
}
