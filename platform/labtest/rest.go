package labtest

import (
	"context"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/ui"
)

// AtRest fails the test unless the provider has stopped updating the objects and their parts.
// A resource can be Ready and Synced while the provider rewrites it without end.
// It takes a few seconds, or half a minute after an update.
func (l *Lab) AtRest(t testing.TB, objects ...*Object) {
	t.Helper()
	if err := l.Rests(context.Background(), objects...); err != nil {
		t.Error(ui.Text(err.Error()))
	}
}

// Rests is AtRest with an error. It leaves out objects that are gone or not Ready.
func (l *Lab) Rests(ctx context.Context, objects ...*Object) error {
	managed := map[types.UID]string{}
	for objects = slices.Clone(objects); len(objects) > 0; objects = objects[1:] {
		o := objects[0]
		if o.Ready(ctx) != nil {
			continue
		}
		parts, err := l.parts(o)
		if err != nil {
			return err
		}
		objects = append(objects, parts...)
		if _, ok := awsapi.ServiceOf(o.GroupVersionKind().Group); ok {
			managed[o.GetUID()] = o.GetKind() + " " + o.GetName()
		}
	}
	return health.Rests(ctx, l.Kube, l.Timeout, managed)
}
