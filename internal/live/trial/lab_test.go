package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
)

// lab is a cluster with a provider of buckets, and a composite, Store, that is made of one bucket.
// A bucket's name says how it fares: see provide.
type lab struct {
	*fakecluster.Cluster
	t     *testing.T
	trial *Trial
	// aws has the buckets that exist.
	aws map[string]bool
}

// inLab runs a test on a clock of its own, which jumps whenever the trial waits.
func inLab(t *testing.T, test func(*testing.T, *lab)) {
	synctest.Test(t, func(t *testing.T) {
		cluster := fakecluster.New(t, fakecluster.Running(kube.CrossplaneNamespace, "crossplane")...)
		l := &lab{Cluster: cluster, t: t, aws: map[string]bool{}}
		l.Control = l.control
		l.trial = &Trial{
			Client: l.Client, Namespace: "shop", Timeout: 2 * time.Minute, Render: l.render,
			Step: func(_ string, work func() error) error { return work() },
		}
		test(t, l)
	})
}

func bucket(name, spec string) string {
	return fmt.Sprintf("{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: %s, namespace: shop}, "+
		"spec: {forProvider: {region: us-east-1}, %s}}", name, spec)
}

func store(name string) string {
	return "{apiVersion: example.org/v1, kind: Store, metadata: {name: " + name + "}, spec: {}}"
}

func (l *lab) parse(manifests ...string) []input.Document {
	documents, faults := input.Parse("a.yaml", []byte(strings.Join(manifests, "\n---\n")))
	require.Empty(l.t, faults)
	return documents
}

// run returns the cases by the name of their object.
func (l *lab) run(ctx context.Context, manifests ...string) (map[string]Case, error) {
	cases, err := l.trial.Run(ctx, l.parse(manifests...))
	byName := map[string]Case{}
	for _, c := range cases {
		_, name, _ := strings.Cut(strings.TrimSuffix(c.Name, " -n shop"), "/")
		byName[name] = c
	}
	return byName, err
}

// ownWrites leaves out those of the observers.
func (l *lab) ownWrites() []string {
	return slices.DeleteFunc(slices.Clone(l.Writes), func(w string) bool { return strings.Contains(w, kube.ObserverPrefix) })
}

func (l *lab) left() []string { return l.Names("Namespace", "ConfigMap", "Store", "Bucket") }

func (l *lab) render(_ context.Context, d input.Document) ([]*unstructured.Unstructured, error) {
	return []*unstructured.Unstructured{l.parse(bucket(d.GetName()+"-part", ""))[0].Unstructured}, nil
}

func (l *lab) control(o *fakecluster.Object) {
	switch {
	case meta.IsPaused(o):
	case o.GetKind() == "Bucket":
		l.provide(o)
	case o.GetKind() == "Store" && !meta.WasDeleted(o):
		l.compose(o)
	}
}

func (l *lab) compose(o *fakecluster.Object) {
	name := o.GetName() + "-part"
	if l.Find("Bucket", name) == nil {
		l.Add(bucket(name, ""))
		meta.AddOwnerReference(l.Find("Bucket", name), meta.AsController(meta.TypedReferenceTo(o, o.GroupVersionKind())))
	}
	fakecluster.SetStatus(o, health.View(l.Find("Bucket", name)).Is("Ready"), "")
}

func (l *lab) provide(o *fakecluster.Object) {
	m := member{Object: *health.View(o)}
	name := cmp.Or(meta.GetExternalName(o), o.GetName())
	is := func(word string) bool { return strings.HasPrefix(name, word) }
	if meta.WasDeleted(o) && is("full") && m.may(managed.Delete) {
		fakecluster.SetStatus(o, false, "delete failed: BucketNotEmpty")
		return
	}
	if meta.WasDeleted(o) {
		if m.may(managed.Delete) && !is("leaks") {
			delete(l.aws, name)
		}
		if !meta.ExternalCreateIncomplete(o) && !meta.ExternalCreateSucceededDuring(o, 30*time.Second) {
			o.SetFinalizers(nil)
		}
		return
	}
	meta.AddFinalizer(o, "provider")
	meta.SetExternalName(o, name)
	if is("raced") && m.may(managed.Create) {
		// Someone else makes it after the trial has looked.
		l.aws[name] = true
	}
	switch {
	case is("racing") && m.Observer() && time.Since(m.CreationTimestamp.Time) < 3*time.Second:
		fakecluster.SetStatus(o, false, "connect failed: cannot track ProviderConfig usage: cannot create object: "+
			`providerconfigusages.aws.m.upbound.io "0649" already exists`)
	case is("uneven") && l.aws[name]:
		fakecluster.SetStatus(o, false, "observe failed: cannot compute the instance diff")
	case l.aws[name]:
		require.NoError(l.t, unstructured.SetNestedField(o.Object, name, "status", "atProvider", "id"))
		fakecluster.SetStatus(o, true, "")
	case !m.may(managed.Create):
		fakecluster.SetStatus(o, false, "observe failed: external resource does not exist")
	case is("slow"):
		fakecluster.SetStatus(o, false, "")
	case is("refused"):
		meta.SetExternalCreatePending(o, time.Now())
		meta.SetExternalCreateFailed(o, time.Now())
		fakecluster.SetStatus(o, false, "create failed: TooManyBuckets")
	default:
		meta.SetExternalCreatePending(o, time.Now())
		meta.SetExternalCreateSucceeded(o, time.Now())
		l.aws[name] = true
	}
	if is("loops") && l.aws[name] && l.Find("Event", name) == nil {
		l.Add(fmt.Sprintf("{apiVersion: v1, kind: Event, metadata: {name: %s}, involvedObject: {uid: %s}, count: %d}",
			name, o.GetUID(), health.EventBurst))
	}
}
