package labtest

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery/cached/memory"
	discoveryfake "k8s.io/client-go/discovery/fake"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/restmapper"
	clienttesting "k8s.io/client-go/testing"
)

// withWorkload is a cluster without a garbage collector. It has a Bucket, and a Workload that names one part.
func withWorkload(t *testing.T, partKind string) (l *Lab, workload, bucket *Object) {
	t.Helper()
	discovery := &discoveryfake.FakeDiscovery{Fake: &clienttesting.Fake{Resources: []*metav1.APIResourceList{
		{GroupVersion: "platform.io/v1alpha1", APIResources: []metav1.APIResource{{Name: "workloads", Kind: "Workload", Namespaced: true}}},
		{GroupVersion: "s3.aws.m.upbound.io/v1beta1", APIResources: []metav1.APIResource{{Name: "buckets", Kind: "Bucket", Namespaced: true}}},
	}}}
	l = &Lab{
		Dynamic: dynamicfake.NewSimpleDynamicClient(runtime.NewScheme()), Timeout: time.Minute,
		mapper: restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(discovery)),
	}
	objects, err := l.Objects("default", `
apiVersion: platform.io/v1alpha1
kind: Workload
metadata: {name: shop}
spec: {crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: `+partKind+`, name: files}]}}
---
{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: files}}
`)
	require.NoError(t, err)
	for _, o := range objects {
		_, err := o.API.Create(t.Context(), o.Unstructured, metav1.CreateOptions{})
		require.NoError(t, err)
	}
	return l, objects[0], objects[1]
}

func TestDeleteWaitsForAPartThatOutlivesItsOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, workload, bucket := withWorkload(t, "Bucket")
		time.AfterFunc(30*time.Second, func() {
			assert.NoError(t, bucket.API.Delete(t.Context(), "files", metav1.DeleteOptions{}))
		})
		l.Delete(t, workload)
		assert.True(t, apierrors.IsNotFound(bucket.Refresh(t.Context())))
	})
}

func TestDeleteRemovesAnObjectWhosePartIsNotServed(t *testing.T) {
	l, workload, _ := withWorkload(t, "BucketPolicy")
	l.Delete(t, workload)
	assert.True(t, apierrors.IsNotFound(workload.Refresh(t.Context())))
	// A test's cleanup deletes it again.
	l.Delete(t, workload)
}

func TestTheGracePeriodOfAPartEndsOnlyInALab(t *testing.T) {
	for _, inLab := range []bool{true, false} {
		l, workload, bucket := withWorkload(t, "Bucket")
		l.Lab = inLab
		meta.SetExternalCreatePending(bucket, time.Now())
		meta.SetExternalCreateSucceeded(bucket, time.Now())
		bucket.Object["status"] = map[string]any{"atProvider": map[string]any{"id": "files"}}
		_, err := bucket.API.Update(t.Context(), bucket.Unstructured, metav1.UpdateOptions{})
		require.NoError(t, err)

		l.EndGrace(t, workload)
		require.NoError(t, bucket.Refresh(t.Context()))
		assert.Equal(t, !inLab, meta.ExternalCreateSucceededDuring(bucket, time.Hour))
	}
}
