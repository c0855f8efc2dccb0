//go:build live

package tests

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestAnExistingBucketIsTestedOnlyWhereItIsMissingAndIsListedOnceRetained(t *testing.T) {
	s := connect(t)
	bucket := labtest.Name("legacy")
	workload := kit.Workload(labtest.Name("adopts"), "Retain", "files: {engine: s3, existing: "+bucket+"}")
	path := file(t, workload)
	assert.Contains(t, kit.Must(awslab(t, "", "test", path))(t), "which the test then removed")

	kit.Must(s.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &bucket}))(t)
	t.Cleanup(func() {
		_, err := s.S3.DeleteBucket(context.WithoutCancel(t.Context()), &s3.DeleteBucketInput{Bucket: &bucket})
		assert.NoError(t, err)
	})
	_, err := awslab(t, "", "test", path)
	require.ErrorContains(t, err, "nothing was applied")
	assert.ErrorContains(t, err, "AWS already has the Bucket "+bucket)

	listed := func() string { return kit.Must(awslab(t, "", "status", "--retained"))(t) }
	adopter := s.ApplyAndWait(t, "default", workload)[0]
	assert.NotContains(t, listed(), bucket)
	s.Delete(t, adopter)
	s.Eventually(t, func(context.Context) error {
		return kit.Want("whether it is listed", strings.Contains(listed(), "existing: "+bucket), true)
	})
}

func TestTestProvesAMoveToAnotherWorkloadAndRemovesTheResource(t *testing.T) {
	connect(t)
	old, now := labtest.Name("old"), labtest.Name("new")
	folder := func(manifest string) string {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "app.yaml"), []byte(manifest), 0o600))
		return dir
	}
	base := folder(kit.Workload(old, "Retain", "files: {engine: s3}"))
	moved := folder(kit.Workload(now, "Retain", "uploads: {engine: s3, movedFrom: {workload: "+old+", resource: files}}"))
	out := kit.Must(awslab(t, "", "test", "--base", base, moved))(t)
	assert.Equal(t, 1, strings.Count(out, "which the test then removed"))
}
