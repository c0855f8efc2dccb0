package teardown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
	"k8s-lab.local/awslab/internal/ui"
)

const s3 = "apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket"

// object is one in the namespace shop whose UID is its name.
func object(kind, name, metadata, rest string) string {
	return fmt.Sprintf("{%s, metadata: {name: %s, uid: %[2]s, namespace: shop, %s}, %s}", kind, name, metadata, rest)
}

func bucket(name, metadata, spec string) string {
	return object(s3, name, "finalizers: [provider], "+metadata, "spec: {"+spec+"}, status: {atProvider: {id: "+name+"}}")
}

func store(name, spec string) string {
	return object("apiVersion: example.org/v1, kind: Store", name, "", "spec: {"+spec+"}")
}

func partOf(store string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: example.org/v1, kind: Store, name: %s, uid: %[1]s, controller: true}]",
		store)
}

// usageOf protects one bucket for the sake of another. If there is no other, it protects it for good.
func usageOf(name, by string) string {
	return object("apiVersion: protection.crossplane.io/v1beta1, kind: Usage", "keeps-"+name, "",
		fmt.Sprintf("spec: {of: {%s, resourceRef: {name: %s}}, by: {%[1]s, resourceRef: {name: %[3]q}}}", s3, name, by))
}

const volume = "{apiVersion: v1, kind: PersistentVolumeClaim, " +
	"metadata: {name: data, namespace: shop, labels: {platform.io/server: db}}}"

// stack is a cluster whose provider deletes any bucket, but one that is called full only once LocalStack is empty.
type stack struct {
	*fakecluster.Cluster
	down Teardown
	log  strings.Builder
}

// inStack runs a test on a clock of its own, which jumps whenever the teardown waits.
func inStack(t *testing.T, objects []string, test func(*testing.T, *stack)) {
	synctest.Test(t, func(t *testing.T) {
		s := &stack{Cluster: fakecluster.New(t, objects...)}
		s.Control = s.provide
		s.down = Teardown{Client: s.Client, Out: ui.New(&s.log), Timeout: time.Minute, Configs: kube.ConfigNames(true)}
		test(t, s)
		// The printer's goroutine ends at its next tick.
		time.Sleep(time.Second)
	})
}

func (s *stack) provide(o *fakecluster.Object) {
	switch {
	case o.GetKind() != "Bucket" || !meta.WasDeleted(o) || meta.ExternalCreateIncomplete(o):
	case meta.ExternalCreateSucceededDuring(o, 30*time.Second):
	case o.GetName() == "full" && !s.wiped():
		fakecluster.SetStatus(o, false, "delete failed: BucketNotEmpty")
	default:
		o.SetFinalizers(nil)
	}
}

func (s *stack) wiped() bool {
	localStack := s.Find("Deployment", kube.LocalStackService)
	if localStack == nil {
		return false
	}
	annotations, _, _ := unstructured.NestedStringMap(localStack.Object, "spec", "template", "metadata", "annotations")
	return annotations[kube.ResetEpoch] != ""
}

func TestUsagesGoFirstAndThenOnlyWhatNothingWouldMakeAgain(t *testing.T) {
	inStack(t, []string{
		object("apiVersion: example.org/v1, kind: StoreClaim", "claim", "finalizers: [crossplane]", ""),
		store("claimed", "claimRef: {apiVersion: example.org/v1, kind: StoreClaim, name: claim, namespace: shop}"),
		bucket("part", partOf("claimed"), ""), bucket("plain", "", ""), usageOf("plain", "part"),
		store("makes-nothing-in-aws", ""), volume,
	}, func(t *testing.T, s *stack) {
		s.Control = func(o *fakecluster.Object) {
			s.provide(o)
			if o.GetKind() == "StoreClaim" && meta.WasDeleted(o) {
				fakecluster.Delete(s.Find("Store", "claimed"))
				o.SetFinalizers(nil)
			}
		}
		require.NoError(t, s.down.Resources(t.Context()))
		assert.Equal(t, "delete Usage keeps-plain", s.Writes[0])
		assert.Subset(t, s.Writes, []string{"delete StoreClaim claim", "delete Bucket plain"})
		assert.NotContains(t, s.Writes, "delete Store claimed")
		assert.Equal(t, []string{"Store makes-nothing-in-aws", "PersistentVolumeClaim data"},
			s.Names("StoreClaim", "Store", "Bucket", "Usage", "PersistentVolumeClaim"))
	})
}

func TestAPartIsLeftToItsComposite(t *testing.T) {
	held := object("apiVersion: example.org/v1, kind: Store", "app", "finalizers: [crossplane]", "")
	inStack(t, []string{held, bucket("part", partOf("app"), "")}, func(t *testing.T, s *stack) {
		require.ErrorContains(t, s.down.Resources(t.Context()), "2 resources are left")
		assert.Contains(t, s.log.String(), "2 left, such as bucket.s3.aws.m.upbound.io/part -n shop")
		assert.Equal(t, []string{"delete Store app"}, s.Writes)
	})
}

func TestALabIsWipedOnceAllIsDeletedAndLosesItsVolumesLast(t *testing.T) {
	localStack := fakecluster.Running(kube.LocalStackNamespace, kube.LocalStackService)
	inStack(t, append(localStack, bucket("full", "", ""), volume), func(t *testing.T, s *stack) {
		s.down.Lab = true
		require.NoError(t, unstructured.SetNestedField(s.Find("Deployment", "localstack").Object, int64(0), "spec", "replicas"))
		require.NoError(t, s.down.Resources(t.Context()))
		assert.Equal(t, []string{"delete Bucket full", "patch Deployment localstack", "delete PersistentVolumeClaim data"},
			s.Writes)
		replicas, _, _ := unstructured.NestedInt64(s.Find("Deployment", "localstack").Object, "spec", "replicas")
		assert.EqualValues(t, 1, replicas, "the one write also starts a LocalStack that was scaled down")
	})
}

func TestOnlyForceStripsTheFinalizersOfWhatIsStuck(t *testing.T) {
	inStack(t, []string{bucket("full", "", ""), bucket("plain", "", "")}, func(t *testing.T, s *stack) {
		err := s.down.Resources(t.Context())
		require.ErrorContains(t, err, "bucket.s3.aws.m.upbound.io/full -n shop: delete failed: BucketNotEmpty")
		require.ErrorContains(t, err, "--force")
		assert.Equal(t, []string{"Bucket full"}, s.Names("Bucket"))

		s.down.Force = true
		require.NoError(t, s.down.Resources(t.Context()))
		assert.Empty(t, s.Names("Bucket"))
		assert.Contains(t, s.log.String(), "stripping the finalizers of 1 objects")
	})
}

func TestForceStripsNothingThatGoesInTime(t *testing.T) {
	inStack(t, []string{bucket("plain", "", "")}, func(t *testing.T, s *stack) {
		s.down.Force = true
		require.NoError(t, s.down.Resources(t.Context()))
		assert.Equal(t, []string{"delete Bucket plain"}, s.Writes)
	})
}

func TestARetainedTableMustHaveStoppedExpiring(t *testing.T) {
	const keeper = "{apiVersion: catalog.k8s-lab.local/v1alpha1, kind: TableKeeper, metadata: {name: k}, " +
		"status: {tables: [{name: orders}]}}"
	inStack(t, []string{keeper}, func(t *testing.T, s *stack) {
		require.ErrorContains(t, s.down.Resources(t.Context()), "the expiry of the retained table orders is still on")
		delete(s.Find("TableKeeper", "k").Object, "status")
		require.NoError(t, s.down.Resources(t.Context()))
	})
}

func TestAnInterruptedCreateDoesNotHoldUpTheRemoval(t *testing.T) {
	interrupted := bucket("b", "annotations: {crossplane.io/external-create-pending: '1999-01-01T12:00:00Z'}", "")
	inStack(t, []string{interrupted}, func(t *testing.T, s *stack) {
		b := s.Find("Bucket", "b")
		require.NoError(t, s.down.Resources(t.Context()))
		assert.Contains(t, b.GetAnnotations(), kube.RetryAnnotation, "the provider must be woken")
		assert.Contains(t, s.log.String(), "if it exists, AWS has it with the tag crossplane-name=b")
	})
}

func TestOnlyALabSkipsTheProvidersGracePeriod(t *testing.T) {
	// The clock of a test starts at this time.
	const created = "annotations: {crossplane.io/external-create-pending: '2000-01-01T00:00:00Z', " +
		"crossplane.io/external-create-succeeded: '2000-01-01T00:00:00Z'}"
	for _, lab := range []bool{true, false} {
		inStack(t, []string{bucket("b", created, "")}, func(t *testing.T, s *stack) {
			start := time.Now()
			s.down.Lab = lab
			require.NoError(t, s.down.Resources(t.Context()))
			assert.Equal(t, lab, time.Since(start) < 30*time.Second)
			assert.Equal(t, lab, slices.Contains(s.Writes, "patch Bucket b"))
		})
	}
}

func TestAUsageThatWouldOutliveTheTeardownRefusesIt(t *testing.T) {
	inStack(t, []string{
		bucket("precious", "", ""), bucket("used", "", ""),
		usageOf("precious", ""), usageOf("used", "precious"), usageOf("absent", ""),
	}, func(t *testing.T, s *stack) {
		objects, err := s.down.Inventory(t.Context())
		require.NoError(t, err)
		require.EqualError(t, s.down.RefuseProtected(t.Context(), objects),
			"some resources are protected from deletion, so nothing was removed; if they may go, delete their Usages first:\n"+
				"  kubectl delete usages.protection.crossplane.io/keeps-precious -n shop  # protects Bucket precious")

		require.NoError(t, s.down.releaseUsages(t.Context(), objects))
		assert.Equal(t, []string{"delete Usage keeps-used"}, s.Writes)
	})
}

func TestAResourceInAnAccountThatMayBeAnothersRefusesTheTeardown(t *testing.T) {
	const theirs = "providerConfigRef: {kind: ClusterProviderConfig, name: theirs}"
	inStack(t, []string{
		bucket("ours", "", "providerConfigRef: {kind: ClusterProviderConfig, name: default}"),
		bucket("other-name", "", theirs),
		bucket("other-scope", "", "providerConfigRef: {kind: ProviderConfig, name: default}"),
		object(s3, "never-made", "", "spec: {"+theirs+"}"),
	}, func(t *testing.T, s *stack) {
		objects, err := s.down.Inventory(t.Context())
		require.NoError(t, err)
		require.EqualError(t, s.down.RefuseForeign(objects),
			"these resources use a provider config that awslab did not make, so nothing was removed; "+
				"delete them yourself first:\n"+
				"  bucket.s3.aws.m.upbound.io/other-name -n shop\n  bucket.s3.aws.m.upbound.io/other-scope -n shop")
	})
}

func TestOnlyTheStacksOwnInstallationIsRemoved(t *testing.T) {
	const config = "{apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: default, annotations: " +
		"{k8s-lab.local/stack: organization/awslab/prod, k8s-lab.local/stack-id: one}}, spec: {}}"
	is := func(want string) func(string) error {
		return func(id string) error {
			if id != want {
				return errors.New("another ID")
			}
			return nil
		}
	}
	inStack(t, []string{config}, func(t *testing.T, s *stack) {
		require.NoError(t, s.down.RefuseOthers(t.Context(), "prod", is("one")))
		require.EqualError(t, s.down.RefuseOthers(t.Context(), "prod", is("two")), "another ID")
		require.ErrorContains(t, s.down.RefuseOthers(t.Context(), "lab", is("one")), "not to stack lab")
		s.down.Lab = true
		require.ErrorContains(t, s.down.RefuseOthers(t.Context(), "prod", is("one")), "whether this is a lab")
	})
}

func TestArgoCDStaysPausedOnlyAfterASuccess(t *testing.T) {
	application := func(name, annotations string) string {
		return object("apiVersion: argoproj.io/v1alpha1, kind: Application", name,
			"labels: {"+kube.PartLabel+": argocd}, annotations: {"+annotations+"}", "")
	}
	applications := []string{application("ours", ""), application("paused-by-hand", kube.SkipReconcile+": 'true'")}
	inStack(t, applications, func(t *testing.T, s *stack) {
		marks := s.Find("Application", "ours").GetAnnotations
		_, err := s.down.WhilePaused(t.Context(), func() error {
			assert.Equal(t, map[string]string{kube.SkipReconcile: "true", kube.PausedByReset: kube.Unfinished}, marks())
			return assert.AnError
		})
		require.ErrorIs(t, err, assert.AnError)
		assert.Empty(t, marks())

		paused, err := s.down.WhilePaused(t.Context(), func() error { return nil })
		require.NoError(t, err)
		assert.Equal(t, 1, paused)
		assert.Equal(t, map[string]string{kube.SkipReconcile: "true", kube.PausedByReset: "true"}, marks())
		assert.Equal(t, []string{"patch Application ours"}, slices.Compact(s.Writes))
	})
}
