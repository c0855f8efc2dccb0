package labtest

import (
	"context"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// endGrace spares a test in a lab the half minute for which the provider waits after a create.
// It goes by the object as it was last read.
func (l *Lab) endGrace(ctx context.Context, o *Object) error {
	if !l.Lab {
		return nil
	}
	return health.EndGrace(ctx, o.API, health.View(o.Unstructured), l.ProviderConfigs)
}

// endGraces reads the managed resources among some objects again, and calls endGrace for each.
func (l *Lab) endGraces(ctx context.Context, objects ...*Object) error {
	for _, o := range objects {
		_, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
		if !managed {
			continue
		}
		err := o.Refresh(ctx)
		if err == nil {
			err = l.endGrace(ctx, o)
		}
		if kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
