package labtest

import (
	"context"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// EndGrace ends the half minute after a create in which the provider does not believe that a resource is absent.
// It takes Ready managed resources, and composites for their parts. Wait and Delete do this themselves, so it is for a
// test that removes a new resource in another way. On real AWS it does nothing.
func (l *Lab) EndGrace(t testing.TB, objects ...*Object) {
	t.Helper()
	l.each(t, objects, func(ctx context.Context, o *Object) error {
		if err := o.Refresh(ctx); err != nil {
			return kube.IgnoreNotFound(err)
		}
		// A part of a kind that is not served has made nothing.
		parts, err := l.parts(o)
		if err != nil && !meta.IsNoMatchError(err) {
			return err
		}
		for _, part := range parts {
			err := part.Refresh(ctx)
			if err == nil {
				err = l.endGrace(ctx, part)
			}
			if kube.IgnoreNotFound(err) != nil {
				return err
			}
		}
		return l.endGrace(ctx, o)
	})
}

// endGrace goes by the object as it was last read.
func (l *Lab) endGrace(ctx context.Context, o *Object) error {
	if !l.Lab {
		return nil
	}
	return health.EndGrace(ctx, o.API, health.View(o.Unstructured), l.ProviderConfigs)
}
