//go:build disruptive

package disruptive

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestUpgradesRollBackAndRecreateNothing(t *testing.T) {
	l := ownLab(t, config{"services": "[iam, s3, sqs]", "timeout": "3m"})
	more := func(version string) config {
		return config{"services": "[dynamodb, iam, s3, sqs]", "provider": "{version: " + version + "}"}
	}
	l.set(t, config{"provider": "{version: v99.0.0}"})
	for range 2 {
		_, log, err := l.awslab("up", "--cluster", "embedded")
		require.Error(t, err)
		assert.Regexp(t, `provider-\S+:v99\.0\.0 cannot be pulled: .*MANIFEST_UNKNOWN`, log)
	}
	l.up(t, nil)
	alive := l.apply(t, "default", kit.Workload("alive", "Delete", "files: {engine: s3}")+kit.Resource("iam", "Role", "alive", kit.RoleFields))
	l.Wait(t, alive...)
	bucket := l.Variables(t, alive[0])["FILES_BUCKET_NAME"]
	l.Put(t, bucket, "key", "data")
	role := kit.Must(l.IAM.GetRole(t.Context(), &iam.GetRoleInput{RoleName: new("alive")}))(t).Role.RoleId

	// serving shows that an edit is carried out, and that nothing was made again.
	serving := func() {
		t.Helper()
		description := labtest.Name("edit")
		kit.Patch(t, alive[1], `{"spec": {"forProvider": {"description": "`+description+`"}}}`)
		l.Eventually(t, func(ctx context.Context) error {
			now := kit.Must(l.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: new("alive")}))(t).Role
			require.Equal(t, role, now.RoleId)
			return kit.Want("whether the edit is in AWS", now.Description != nil && *now.Description == description, true)
		})
		l.Wait(t, alive...)
		assert.Equal(t, "data", l.Get(t, bucket, "key"))
	}
	runs := func(version string, services int) {
		t.Helper()
		providers := kit.Must(l.Dynamic.Resource(kube.Providers).List(t.Context(), metav1.ListOptions{}))(t).Items
		require.Len(t, providers, services+1, "one family")
		for _, p := range providers {
			assert.True(t, strings.HasSuffix(p.Object["spec"].(map[string]any)["package"].(string), ":"+version), p.GetName())
		}
		serving()
		l.waitHealthy(t)
	}
	// exercise creates, edits and deletes one resource of each engine.
	exercise := func() {
		manifest := kit.Workload("each", "Delete", "files: {engine: s3}, jobs: {engine: sqs}, rows: {engine: dynamodb}")
		l.Wait(t, l.apply(t, "default", manifest)...)
		edited := l.apply(t, "default", strings.Replace(manifest, "each", "each, labels: {cost-center: edited}", 1))
		l.Eventually(t, func(context.Context) error {
			return kit.Want("the tag", kit.Find(t, l.Parts(t, edited[0]), "Queue").Text("status.atProvider.tags.cost-center"), "edited")
		})
		l.Delete(t, edited...)
	}
	runs(versions.Provider, 3)
	l.up(t, more(versions.Provider))
	runs(versions.Provider, 4)
	exercise()

	l.up(t, more(images.NextVersion))
	runs(images.NextVersion, 4)
	assert.Contains(t, l.must(t, "status"), fmt.Sprintf("provider-aws-s3  %s inactive, %s active", versions.Provider, images.NextVersion))
	exercise()
	l.up(t, more(versions.Provider))
	runs(versions.Provider, 4)

	assert.Contains(t, l.failingUp(t, more("v99.0.0")), versions.Provider+" keeps serving")
	l.diagnosed(t, "package-pull", "package-pull crossplane-contrib", "package-pull", "package-pull", "package-pull", "package-pull")
	serving()
	assert.Contains(t, l.failingUp(t, more(images.CrashingVersion)), "reconciliation of its resources is paused")
	l.up(t, more(versions.Provider))
	runs(versions.Provider, 4)

	// The cluster's DNS logs every name that is not its own.
	l.InPod(t, "default", "import socket\ntry: socket.gethostbyname('control.example.com')\nexcept OSError: pass", corev1.PodSpec{}, corev1.Container{})
	lookups := labtest.ReadFile(t, l.path("node/logs/coredns.log"))
	assert.Contains(t, lookups, "control.example.com")
	assert.NotRegexp(t, `amazonaws|\.aws\b`, lookups)
}
