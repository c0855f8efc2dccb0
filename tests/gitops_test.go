//go:build live

package tests

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestCommitsBecomeResourcesInOrderAndGitWins(t *testing.T) {
	s := connect(t)
	dir := os.Getenv("AWSLAB_TEST_REPOSITORY")
	if s.Namespaces.ArgoCD == "" || dir == "" {
		t.Skip("this test commits, so it needs a lab whose --gitops-dir is a scratch repository, named in AWSLAB_TEST_REPOSITORY")
	}
	needFunctions(t, s)
	name, app := labtest.Name("gitops"), s.Application(t)
	files := func(pairs ...string) map[string]string {
		all := map[string]string{}
		for _, file := range []string{"role.yaml", "function.yaml", "workload.yaml"} {
			all[file] = kit.Example(t, "gitops/base/"+file, append(pairs, "gitops-hello", name, "gitops-shop\nspec:", name+"\nspec:\n  deletionPolicy: Delete")...)
		}
		return all
	}
	t.Cleanup(func() {
		s.Eventually(t, kit.Settled(app, kit.Commit(t, dir, map[string]string{"role.yaml": "", "function.yaml": "", "workload.yaml": ""})))
	})
	role := s.Ref(t, "iam.aws.m.upbound.io/v1beta1", "Role", "default", name)
	function := s.Ref(t, "lambda.aws.m.upbound.io/v1beta1", "Function", "default", name)
	workload := s.Ref(t, "platform.io/v1alpha1", "Workload", "default", name)

	commit, start := kit.Commit(t, dir, files()), time.Now()
	s.Eventually(t, role.Refresh)
	t.Logf("from commit to applied: %s", time.Since(start).Round(100*time.Millisecond))
	s.Eventually(t, function.Refresh)
	require.NoError(t, errors.Join(role.Ready(t.Context()), workload.Ready(t.Context())), "the function's wave waits for the first")
	s.Eventually(t, kit.Settled(app, commit))
	configuration := func() (memory int32, arn string) {
		c := kit.Must(s.Lambda.GetFunction(t.Context(), &lambda.GetFunctionInput{FunctionName: &name}))(t).Configuration
		return *c.MemorySize, *c.Role
	}
	_, arn := configuration()
	assert.Equal(t, *kit.Must(s.IAM.GetRole(t.Context(), &iam.GetRoleInput{RoleName: &name}))(t).Role.Arn, arn)
	bucket := s.Variables(t, workload)["UPLOADS_BUCKET_NAME"]
	s.Put(t, bucket, "key", "data")

	uid := function.GetUID()
	s.Wait(t, function)
	commit = kit.Commit(t, dir, files("timeout: 30", "timeout: 30\n    memorySize: 256"))
	s.Eventually(t, func(ctx context.Context) error {
		require.NoError(t, function.Refresh(ctx))
		require.NotEmpty(t, function.Text("status.atProvider.arn"), "the status survives a sync")
		memory, _ := configuration()
		return errors.Join(kit.Settled(app, commit)(ctx), kit.Want("the memory", memory, 256))
	})
	kit.Patch(t, function, `{"spec": {"forProvider": {"handler": "by.hand"}}}`)
	s.Eventually(t, func(ctx context.Context) error {
		return errors.Join(function.Ready(ctx), kit.Want("the handler", function.Text("spec.forProvider.handler"), "index.handler"))
	})

	s.Eventually(t, kit.Settled(app, kit.Commit(t, dir, map[string]string{"workload.yaml": ""})))
	s.Eventually(t, func(ctx context.Context) error {
		_, err := s.S3.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket})
		return kit.Want("whether the bucket has gone", err != nil && strings.Contains(err.Error(), "NotFound"), true)
	})
	s.Wait(t, role, function)
	assert.Equal(t, uid, function.GetUID())
}
