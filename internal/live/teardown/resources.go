package teardown

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

const step = "delete resources"

// Resources deletes every resource, and returns when the last has gone.
func (t Teardown) Resources(ctx context.Context) error {
	r := &removal{Teardown: t}
	return t.Out.Step(step, func() error { return r.run(ctx) })
}

// removal is one run of Resources.
type removal struct {
	Teardown
	// left has the objects that the last sweep has seen.
	left []health.Object
}

func (r *removal) run(ctx context.Context) error {
	if r.Lab {
		if err := r.emptyEmulator(ctx); err != nil {
			return err
		}
	}
	err := r.sweepUntilGone(ctx)
	if err == nil {
		err = r.waitForKeeper(ctx)
	}
	if r.Lab && (err == nil || r.Force) {
		err = errors.Join(err, r.deleteVolumes(ctx))
	}
	if err == nil || !r.Force || ctx.Err() != nil {
		return err
	}
	r.Out.Warn(fmt.Sprintf("stripping the finalizers of %d objects; what they stand for may still exist", len(r.left)))
	err = each(r.left, func(o *health.Object) error { return kube.StripFinalizers(ctx, r.resource(o), o.Name) })
	if err != nil {
		return err
	}
	return r.sweepUntilGone(ctx)
}

// emptyEmulator wipes LocalStack once no object is left that would fill it again.
func (r *removal) emptyEmulator(ctx context.Context) error {
	err := r.sweepUntil(ctx, func(o health.Object) bool { return o.DeletionTimestamp != nil || ofKeeper(&o) })
	if err != nil && !r.Force {
		return err
	}
	err = r.wipe(ctx)
	if err != nil && !r.Force {
		return err
	}
	// A change ends the backoff of a delete that has been failing.
	now := time.Now().Format(time.RFC3339Nano)
	return each(r.left, func(o *health.Object) error {
		return kube.Annotate(ctx, r.resource(o), o.Name, kube.RetryAnnotation, &now)
	})
}

func (r *removal) sweepUntilGone(ctx context.Context) error {
	return r.sweepUntil(ctx, func(health.Object) bool { return false })
}

// sweepUntil sweeps again and again, until each object has gone or is done.
func (r *removal) sweepUntil(ctx context.Context, done func(health.Object) bool) error {
	return kube.Poll(ctx, r.Timeout, func(ctx context.Context) error {
		objects, err := r.sweep(ctx)
		if err != nil {
			return err
		}
		r.left = objects
		awaited := slices.DeleteFunc(slices.Clone(objects), done)
		if len(awaited) == 0 {
			return nil
		}
		r.Out.Waiting(step, waitingFor(awaited))
		return stuck(objects)
	})
}

// sweep deletes each object whose turn it is, and returns all that it has seen.
func (t Teardown) sweep(ctx context.Context) ([]health.Object, error) {
	objects, err := t.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	if err := t.releaseUsages(ctx, objects); err != nil {
		return nil, err
	}
	parents := health.Parents(objects)
	return objects, each(objects, func(o *health.Object) error {
		if o.DeletionTimestamp != nil && o.Interrupted() {
			return t.resume(ctx, o)
		}
		if o.DeletionTimestamp != nil && t.Lab {
			return health.EndGrace(ctx, t.resource(o), o, t.Configs)
		}
		// A part goes with its composite, and a composite with its claim, which would otherwise make it again.
		if o.DeletionTimestamp != nil || parents[o.UID] != "" || ofKeeper(o) {
			return nil
		}
		return t.resource(o).Delete(ctx, o.Name, metav1.DeleteOptions{})
	})
}

func (t Teardown) resource(o *health.Object) dynamic.ResourceInterface {
	return t.Client.Dynamic.Resource(o.GVR()).Namespace(o.Namespace)
}

func each(objects []health.Object, do func(*health.Object) error) error {
	return kube.Each(objects, func(o health.Object) error { return kube.IgnoreNotFound(do(&o)) })
}

// resume lets the provider delete an object whose create was interrupted. Until then it does not touch that object.
func (t Teardown) resume(ctx context.Context, o *health.Object) error {
	// A lab's AWS is emptied anyway.
	if !t.Lab && o.Annotations[awsapi.ExternalName] == "" {
		t.Out.Warn(fmt.Sprintf("the create of %s was interrupted before its id was stored, so the provider cannot "+
			"find it; if it exists, AWS has it with the tag crossplane-name=%s", o.Ref(), o.Name))
	}
	return health.Resume(ctx, t.Client, o)
}

// waitingFor counts some objects, and names the one that most needs attention.
func waitingFor(objects []health.Object) string {
	var items []health.Item
	// Composites come first, and only wait for their parts.
	for _, o := range slices.Backward(objects) {
		items = append(items, health.Resource(&o))
	}
	worst := health.Worst(items...)
	return fmt.Sprintf("%d left, such as %s: %s", len(objects), worst.Name, cmp.Or(worst.Cause, "its owner goes first"))
}

func stuck(objects []health.Object) error {
	lines := []string{fmt.Sprintf("%d resources are left, and the rest of the stack is untouched:", len(objects))}
	for i := range objects[:min(len(objects), 10)] {
		if err := health.Resource(&objects[i]).Err(); err != nil {
			lines = append(lines, err.Error())
		}
	}
	return errors.New(strings.Join(append(lines,
		"Remove the cause and try again. --force strips their finalizers instead, which leaves them in AWS."), "\n"))
}
