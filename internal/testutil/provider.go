// Package testutil has helpers that only tests import: golden files, sample
// stacks, an IAM policy evaluator and the real provider's files.
package testutil

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Env names a folder with the provider's crds, and perhaps examples. If it is
// set, a test fails rather than skips when the CRDs are missing.
const Env = "AWSLAB_PROVIDER_FILES"

// Root is the project's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Provider returns one folder of the provider's files, or skips the test.
func Provider(t testing.TB, folder string) string {
	t.Helper()
	dir, required := os.LookupEnv(Env)
	if !required {
		dir = filepath.Join(Root(), "..", "shared", "provider-aws")
	}
	dir = filepath.Join(dir, folder)
	if _, err := os.Stat(dir); err != nil && required && folder == "crds" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("the real provider's %s are not in %s; see CONTRIBUTING.md", folder, dir)
	}
	return dir
}
