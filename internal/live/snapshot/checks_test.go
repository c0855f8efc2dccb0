package snapshot

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/platform/outputs"
)

func TestAForeignSnapshotIsRefused(t *testing.T) {
	l := &Lab{Stack: outputs.Outputs{Region: "us-east-1", AccountID: "0", NamePrefix: "lab"}}
	on := func(image string) header {
		h := l.describe(&emulator{Deployment: &appsv1.Deployment{}, container: corev1.Container{Image: image}})
		h.StoreFormat = 3
		return h
	}
	own := on("gresau/localstack-persist:4.14.0@sha256:abc")
	mirrored := on("mirror.example:5000/hub/gresau/localstack-persist:4.14.0")
	mirrored.StoreFormat = 2
	require.NoError(t, mirrored.refuseForeign(own))
	for message, edit := range map[string]func(*header){
		`awslab:region is "eu-west-1" in the snapshot and "us-east-1" in this lab`: func(h *header) { h.Region = "eu-west-1" },
		"awslab:namePrefix is":                       func(h *header) { h.NamePrefix = "other" },
		"the account is":                             func(h *header) { h.Account = "1" },
		"awslab:localstack.image is":                 func(h *header) { *h = on("gresau/localstack-persist:4.13.0") },
		"is of the real LocalStack":                  func(h *header) { h.StoreFormat = 0 },
		"store format 4, and this lab reads up to 3": func(h *header) { h.StoreFormat = 4 },
	} {
		saved := own
		edit(&saved)
		assert.ErrorContains(t, saved.refuseForeign(own), message)
	}
	real := own
	real.StoreFormat = 0
	assert.ErrorContains(t, own.refuseForeign(real), "this lab has the real LocalStack")
}

func TestObjectsThatTheLabCannotTakeAreRefusedWithNoWrite(t *testing.T) {
	fake, c := fakeLab(t, object(secret, "seed", "labels: {"+kube.PartLabel+": catalog}", ""))
	for message, text := range map[string]string{
		"lacks: sqs; make sure that awslab:services":             object("apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue", "q", "", ""),
		"app.example.org/a -n shop, whose kind this lab":         object("apiVersion: example.org/v1, kind: App", "a", "", ""),
		"deployment.apps/d -n shop is no resource":               object("apiVersion: apps/v1, kind: Deployment", "d", "", ""),
		"secret/seed -n shop, which in this lab is the stack's":  object(secret, "seed", "", ""),
		`uses the provider config "other", which this lab lacks`: object(s3, "b", "", "spec: {providerConfigRef: {kind: ClusterProviderConfig, name: other}}"),
	} {
		assert.ErrorContains(t, restorationOf(c, parse(t, text)).check(t.Context()), message)
	}
	r := restorationOf(c, nil)
	r.wanted = parse(t, object("apiVersion: example.org/v1, kind: Store", "s", "", "spec: {crossplane: {compositionRef: {name: mine}}}"))
	require.ErrorContains(t, r.refuseMissingCompositions(t.Context()), "needs the Composition mine")
	assert.Empty(t, fake.Writes)
}

func TestANameThatFollowsFromAUIDIsRefused(t *testing.T) {
	family := store("a")
	require.NoError(t, refuseNamesFromUIDs(parse(t, family...)))
	family[1] = strings.Replace(family[1], "external-name: id-of-a-part", "external-name: files-uid-of-a", 1)
	assert.ErrorContains(t, refuseNamesFromUIDs(parse(t, family...)), "has the UID of store.example.org/a -n shop")
}

func TestOwnersInACircleAreRefused(t *testing.T) {
	_, err := parse(t, bucket("a", "ownerReferences: [{uid: uid-of-b}]"), bucket("b", "ownerReferences: [{uid: uid-of-a}]")).arrange()
	assert.ErrorContains(t, err, "go round in a circle")
}

func TestRealAWSAndAnEmulatorThatKeepsNothingAreRefused(t *testing.T) {
	fake, c := fakeLab(t)
	require.ErrorContains(t, c.Save(t.Context(), "a.zip"), "keeps no data on its volume")
	c.Stack.Lab = false
	require.ErrorContains(t, c.Save(t.Context(), "a.zip"), "uses real AWS")
	_, err := c.Restore(t.Context(), "a.zip")
	require.ErrorContains(t, err, "uses real AWS")
	assert.Empty(t, fake.Writes)
}
