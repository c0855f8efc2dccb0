package snapshot

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/outputs"
)

const (
	s3     = "apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket"
	secret = "apiVersion: v1, kind: Secret"
	ready  = "conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'True'}]"
)

// object is one in the namespace shop.
func object(kind, name, metadata, rest string) string {
	return fmt.Sprintf("{%s, metadata: {name: %s, uid: uid-of-%[2]s, namespace: shop, %s}, %s}", kind, name, metadata, rest)
}

func bucket(name, metadata string) string {
	return object(s3, name, "finalizers: [provider], annotations: {crossplane.io/external-name: id-of-"+name+"}, "+metadata,
		"spec: {forProvider: {}}, status: {atProvider: {id: id-of-"+name+"}, "+ready+"}")
}

// store is a composite with a bucket and a Secret.
func store(name string) []string {
	owner := fmt.Sprintf("ownerReferences: [{apiVersion: example.org/v1, kind: Store, name: %s, uid: uid-of-%[1]s, "+
		"controller: true}], managedFields: [{manager: crossplane, operation: Apply}]", name)
	parts := fmt.Sprintf("[{%s, name: %s-part}, {%s, name: %[2]s-password}]", s3, name, secret)
	return []string{
		object("apiVersion: example.org/v1, kind: Store", name, "finalizers: [crossplane]",
			"spec: {crossplane: {resourceRefs: "+parts+"}}, status: {chosen: blue, "+ready+"}"),
		bucket(name+"-part", owner), object(secret, name+"-password", owner, "data: {password: b2xk}"),
	}
}

func parse(t *testing.T, objects ...string) set {
	all := set{}
	for _, text := range objects {
		o := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(text), o))
		all[keyOf(o)] = o
	}
	return all
}

func names(objects set) (all []string) {
	for k := range objects {
		all = append(all, k.name)
	}
	return all
}

func fakeLab(t *testing.T, objects ...string) (*fakecluster.Cluster, *cluster) {
	fake := fakecluster.New(t, objects...)
	stack := outputs.Outputs{Lab: true, Services: []string{"s3"}, ProviderConfigs: kube.ConfigNames(true)}
	c, err := (&Lab{Client: fake.Client, Out: ui.New(io.Discard), Timeout: time.Minute, Stack: stack}).discover()
	require.NoError(t, err)
	return fake, c
}

func restorationOf(c *cluster, saved set) *restoration {
	return &restoration{cluster: c, archive: &archive{path: "a.zip", objects: saved}, emulator: &emulator{Deployment: &appsv1.Deployment{}}}
}

func TestASnapshotHasWhatResourcesLeadToAndNoSecretOfTheStacks(t *testing.T) {
	_, c := fakeLab(t, append(store("a"),
		object(s3, "plain", "", "spec: {writeConnectionSecretToRef: {name: written}, forProvider: {"+
			"rule: [{keySecretRef: {name: named}}], otherSecretRef: {name: seed}, thirdSecretRef: {name: missing}}}"),
		object(secret, "named", "", ""), object(secret, "written", "", ""), object(secret, "unrelated", "", ""),
		object(secret, "seed", "labels: {"+kube.PartLabel+": catalog}", ""),
		object("apiVersion: protection.crossplane.io/v1beta1, kind: Usage", "guard", "",
			"spec: {of: {"+s3+", resourceRef: {name: plain}}}"),
		object("apiVersion: apps/v1, kind: Deployment", "application", "", ""),
	)...)
	found, err := c.capture(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"a", "a-part", "a-password", "plain", "named", "written", "guard"}, names(found.objects))
}

func TestACreateThatBeginsWhileTheEmulatorIsStoppedChangesAnyKindButABucket(t *testing.T) {
	created := func(at string) set {
		metadata := fmt.Sprintf("annotations: {crossplane.io/external-name: a, %s: '%s', %s: '%[2]s'}",
			meta.AnnotationKeyExternalCreatePending, at, meta.AnnotationKeyExternalCreateSucceeded)
		return parse(t, object(s3, "bucket", metadata, ""),
			object("apiVersion: s3.aws.upbound.io/v1beta2, kind: Bucket", "older-group", metadata, ""),
			object("apiVersion: apigateway.aws.m.upbound.io/v1beta1, kind: RestAPI", "api", metadata, ""))
	}
	before, after, err := differences(created("2027-01-01T10:00:00Z"), created("2027-01-01T11:00:00Z"), true)
	require.NoError(t, err)
	assert.Equal(t, []string{"api"}, names(before))
	assert.Equal(t, []string{"api"}, names(after))
}

func TestOnlyFamiliesThatDifferAreReplacedAndEachAsAWhole(t *testing.T) {
	saved := parse(t, append(append(store("same"), store("edited")...), bucket("deleted", ""))...)
	var live []string
	for _, text := range append(store("same"), store("edited")...) {
		// Another lab has other UIDs, and a status does not count.
		text = strings.NewReplacer("uid-of-", "other-", "blue", "red").Replace(text)
		if strings.Contains(text, "kind: Secret, metadata: {name: edited") {
			text = strings.Replace(text, "b2xk", "bmV3", 1)
		}
		live = append(live, text)
	}
	live = append(live, object(s3, "new", "", "spec: {forProvider: {keySecretRef: {name: theirs}}}"), object(secret, "theirs", "", ""))
	_, c := fakeLab(t, live...)
	r := restorationOf(c, saved)
	unwanted, wanted, err := r.plan(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"edited", "edited-part", "edited-password", "new"}, names(unwanted))
	assert.ElementsMatch(t, []string{"edited", "edited-part", "edited-password", "deleted"}, names(wanted))

	r.emulator.Annotations = map[string]string{restoring: r.emulator.mark()}
	_, wanted, err = r.plan(t.Context())
	require.NoError(t, err)
	assert.Len(t, wanted, len(saved), "an interrupted restore may have made these")
	r.emulator.Spec.Template.Annotations = map[string]string{kube.ResetEpoch: "later"}
	assert.False(t, r.emulator.halfRestored())
}

func TestAUsersSecretIsNamedBeforeItIsReplacedAndAControllersIsLeftAlone(t *testing.T) {
	const synced = "ownerReferences: [{apiVersion: other.io/v1, kind: ExternalSecret, name: x, uid: x}]"
	_, c := fakeLab(t, object(secret, "mine", "", "data: {a: bmV3}"), object(secret, "synced", synced, "data: {a: bmV3}"))
	r := restorationOf(c, parse(t, object(secret, "mine", "", ""), object(secret, "synced", synced, "")))
	unwanted, wanted, err := r.plan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"mine"}, names(unwanted))
	assert.Equal(t, []string{"mine"}, names(wanted))
	assert.Contains(t, r.question(), "also replaces your secret/mine -n shop.")
}

func TestAFamilyThatAnInterruptedRestoreHasNotTouchedStays(t *testing.T) {
	_, c := fakeLab(t, store("a")...)
	r := restorationOf(c, parse(t, store("a")...))
	r.emulator.Annotations = map[string]string{restoring: r.emulator.mark()}
	_, wanted, err := r.plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, wanted)
}

func TestACreateThroughAnothersConfigIsRefused(t *testing.T) {
	_, c := fakeLab(t, object(s3, "real", "annotations: {crossplane.io/external-create-pending: now}",
		"spec: {providerConfigRef: {kind: ProviderConfig, name: theirs}}"))
	_, err := c.capture(t.Context())
	assert.ErrorContains(t, err, "a provider config that awslab did not make")
}

func TestNoControllerSeesAnObjectThatIsHalfRemovedOrHalfMade(t *testing.T) {
	fake, c := fakeLab(t, store("a")...)
	found, err := c.capture(t.Context())
	require.NoError(t, err)
	requests := 0
	fake.Control = func(o *fakecluster.Object) {
		switch {
		case meta.IsPaused(o):
		case o.GetKind() == "Bucket":
			assert.False(t, meta.WasDeleted(o), "the provider would delete the bucket")
			assert.Equal(t, "id-of-a-part", health.View(o).Status.AtProvider.ID)
		case o.GetKind() == "Store" && meta.WasDeleted(o):
			assert.NotEmpty(t, o.GetFinalizers(), "Crossplane may still be composing it, and would make it again")
			if requests++; requests > 5 {
				o.SetFinalizers(nil)
			}
		case o.GetKind() == "Store":
			assert.Len(t, fake.Names("Bucket", "Secret"), 2, "Crossplane would make a part again")
			assert.Equal(t, "blue", text(o, "status", "chosen"))
		}
	}
	require.NoError(t, c.remove(t.Context(), found.objects))
	require.Empty(t, fake.Names("Store", "Bucket", "Secret"))
	require.NoError(t, c.create(t.Context(), found.objects))
	require.NoError(t, c.release(t.Context(), found.objects))

	composite, part := fake.Find("Store", "a"), fake.Find("Bucket", "a-part")
	assert.NotEqual(t, "uid-of-a", string(composite.GetUID()))
	assert.Equal(t, composite.GetUID(), metav1.GetControllerOf(part).UID)
	assert.Equal(t, "crossplane", part.GetManagedFields()[0].Manager)
	assert.Equal(t, []string{"provider"}, part.GetFinalizers())
	for _, o := range []*fakecluster.Object{composite, part} {
		assert.Equal(t, "not reconciled yet", health.Resource(health.View(o)).Cause, "its saved health proves nothing")
	}
	unwanted, wanted, err := restorationOf(c, found.objects).plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, unwanted)
	assert.Empty(t, wanted)
}

func TestWhatAClusterHasChosenIsLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		"kind: Service, spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1]}":                  "{}",
		"kind: Service, spec: {clusterIP: None}":                                              "{clusterIP: None}",
		"kind: X, spec: {crossplane: {compositionRevisionRef: {name: a}}}":                    "{crossplane: {}}",
		"kind: X, spec: {compositionUpdatePolicy: Manual, compositionRevisionRef: {name: a}}": "{compositionUpdatePolicy: Manual, compositionRevisionRef: {name: a}}",
		"kind: StatefulSet, spec: {replicas: 3}":                                              "{replicas: 3}",
	} {
		o := parse(t, "{apiVersion: v1, "+text+"}").sorted()[0]
		clean(o)
		spec, err := yaml.Marshal(o.Object["spec"])
		require.NoError(t, err)
		assert.YAMLEq(t, want, string(spec), text)
	}
}
