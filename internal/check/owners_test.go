package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

// owning is a Workload of "<namespace>/<name>" with an entry on each line from the seventh.
func owning(name string, entries ...string) string {
	namespace, name, _ := strings.Cut(name, "/")
	return fmt.Sprintf("---\napiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: %s, namespace: %s}\n"+
		"spec:\n  resources:\n    %s\n", name, namespace, strings.Join(entries, "\n    "))
}

func adopter(t *testing.T) check.Checker {
	c := checker(t)
	c.Config = testutil.Config(t, "lab",
		"teams: {shop: {namespaces: [a, b], allowedEngines: [s3, dynamodb, postgres], adoptable: [acme-*]}}")
	return c
}

const (
	uploads  = "up: {engine: s3, existing: acme-up}"
	fromFile = "new: {engine: s3, movedFrom: {resource: old, workload: one}}"
)

func TestNoResourceGetsTwoOwners(t *testing.T) {
	const database, table = "db: {engine: postgres, access: readwrite, existing: acme-db}", "t: {engine: dynamodb, existing: acme-t"
	byHand := named("acme-up", mr("s3", "Bucket", east))
	wantFindings(t, adopter(t), map[string]string{
		owning("a/one", uploads) + owning("b/two", uploads):                        `:14: spec.resources.up.existing: entry up of Workload a/one \(.*:7\) has this resource too`,
		owning("a/one", database) + owning("b/two", database):                      "entry db of Workload a/one .* has this resource too",
		owning("a/one", table+"}") + owning("b/two", table+", region: eu-west-1}"): "",
		owning("a/two", fromFile) + owning("a/one", "old: {engine: s3}"):           `:7: spec.resources.new.movedFrom: entry old of Workload a/one \(.*:14\) is still there`,
		owning("a/two", fromFile) + owning("a/three", fromFile):                    "entry new of Workload a/two .* is moved from the same entry",
		owning("a/two", fromFile) + owning("a/one", "other: {engine: s3}"):         "",
		owning("a/one", uploads) + byHand:                                          `:7: spec.resources.up.existing: Bucket acme-up \(.*\) manages this resource`,
		owning("a/one", uploads) + byHand + "  managementPolicies: [Observe]\n":    "",
		owning("a/one", uploads) + named("v", mr("s3", "BucketVersioning", east, "bucket: acme-up",
			"versioningConfiguration: {status: Enabled}")): "BucketVersioning v .* or a setting of it",
	})
}

func TestOneEnvironmentMayMoveAnEntryBeforeAnother(t *testing.T) {
	root := t.TempDir()
	for folder, text := range map[string]string{
		"prod":    owning("a/one", "old: {engine: s3}", uploads),
		"staging": owning("a/one", uploads) + owning("a/two", fromFile),
	} {
		require.NoError(t, os.Mkdir(filepath.Join(root, folder), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, folder, "apps.yaml"), []byte(text), 0o600))
	}
	assert.Empty(t, run(t, adopter(t), "", root).Findings)
}
