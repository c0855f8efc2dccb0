package health_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
)

func TestTheGracePeriodEndsOnlyOnceTheEmulatorHasAnswered(t *testing.T) {
	const found = "atProvider: {id: b}"
	failedWith := func(message string) string {
		return "conditions: [{type: LastAsyncOperation, status: 'False', reason: AsyncCreateFailure, message: " + message + "}]"
	}
	ago := func(seconds time.Duration) time.Time { return time.Now().Add(-seconds * time.Second) }
	for name, c := range map[string]struct {
		status, config             string
		pending, succeeded, failed time.Time
		ends                       bool
	}{
		"it exists":              {status: found, pending: ago(5), succeeded: ago(4), ends: true},
		"it was refused":         {status: failedWith("NoSuchKey"), pending: ago(5), succeeded: ago(4), ends: true},
		"a later create failed":  {status: found, pending: ago(2), succeeded: ago(4), failed: ago(1), ends: true},
		"it is being created":    {pending: ago(5), succeeded: ago(4)},
		"it has had no answer":   {status: failedWith("i/o timeout"), pending: ago(5), succeeded: ago(4)},
		"a create is beginning":  {status: failedWith("NoSuchKey"), pending: ago(1), succeeded: ago(4)},
		"the period is over":     {status: found, pending: ago(40), succeeded: ago(40)},
		"it may be in real AWS":  {status: found, config: "theirs", pending: ago(5), succeeded: ago(4)},
		"it was never made here": {status: found},
	} {
		cluster := fakecluster.New(t, fmt.Sprintf("{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, "+
			"metadata: {name: b}, spec: {providerConfigRef: {name: %s}}, status: {%s}}", cmp.Or(c.config, "default"), c.status))
		bucket := cluster.Find("Bucket", "b")
		meta.SetExternalCreatePending(bucket, c.pending)
		meta.SetExternalCreateSucceeded(bucket, c.succeeded)
		meta.SetExternalCreateFailed(bucket, c.failed)
		began := meta.GetExternalCreatePending(bucket)
		api := cluster.Client.Dynamic.Resource(
			schema.GroupVersionResource{Group: "s3.aws.m.upbound.io", Version: "v1beta1", Resource: "buckets"})

		require.NoError(t, health.EndGrace(t.Context(), api, health.View(bucket), nil), name)
		if !c.ends {
			assert.Empty(t, cluster.Writes, name)
			continue
		}
		assert.False(t, meta.ExternalCreateSucceededDuring(bucket, time.Hour), name)
		assert.False(t, meta.ExternalCreateIncomplete(bucket), name)
		assert.Equal(t, began, meta.GetExternalCreatePending(bucket), name)
	}
}
