// Package teardown removes a stack's resources while their providers still work.
package teardown

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/ui"
)

const step = "delete resources"

// Teardown empties one stack.
type Teardown struct {
	Client  *kube.Client
	Out     *ui.Printer
	Timeout time.Duration
	// Lab also empties LocalStack, so that a full bucket cannot hold things up.
	Lab bool
	// Configs are the names of the stack's own provider configs.
	Configs []string
	// Force strips the finalizers of what is left at the timeout.
	Force bool
}

// Inventory lists the AWS resources and the composites and claims that stand for them.
func (t Teardown) Inventory(ctx context.Context) ([]health.Object, error) {
	var s health.Snapshot
	if err := s.ReadResources(ctx, t.Client); err != nil {
		return nil, err
	}
	for kind, problem := range s.Unreadable {
		return nil, fmt.Errorf("cannot list %s: %s; `awslab status` says why", kind, problem)
	}
	// A composite of someone else's that makes no AWS resource is none of our business.
	parents, ours := health.Parents(slices.Concat(s.Composites, s.Resources)), map[types.UID]bool{}
	for _, o := range slices.Concat(s.Composites, s.Resources) {
		_, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
		composesAWS := slices.ContainsFunc(o.Parts(), func(part corev1.ObjectReference) bool {
			_, managed := awsapi.ServiceOf(part.GroupVersionKind().Group)
			return managed
		})
		for uid := o.UID; (managed || composesAWS || o.Catalog()) && uid != "" && !ours[uid]; uid = parents[uid] {
			ours[uid] = true
		}
	}
	return append(slices.DeleteFunc(s.Composites, func(o health.Object) bool { return !ours[o.UID] }), s.Resources...), nil
}

// RefuseForeign fails if a resource uses a config of someone else's, which may
// lead to a real account.
func (t Teardown) RefuseForeign(objects []health.Object) error {
	var foreign []string
	for _, o := range objects {
		if ref := o.Spec.ProviderConfigRef; ref.Name != "" &&
			(ref.Kind == awsapi.ConfigKind || !slices.Contains(t.Configs, ref.Name)) && o.Status.AtProvider.ID != "" {
			foreign = append(foreign, o.Ref())
		}
	}
	if len(foreign) > 0 {
		return fmt.Errorf("these resources use a provider config that awslab did not make, so nothing was removed; "+
			"delete them yourself first:\n  %s", strings.Join(foreign, "\n  "))
	}
	return nil
}

func (t Teardown) resource(o *health.Object) dynamic.ResourceInterface {
	return t.Client.Dynamic.Resource(o.GVR()).Namespace(o.Namespace)
}

func each(objects []health.Object, do func(*health.Object) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for i := range objects {
		group.Go(func() error { return kube.IgnoreNotFound(do(&objects[i])) })
	}
	return group.Wait()
}

// Resources deletes every resource, and returns when the last has gone.
func (t Teardown) Resources(ctx context.Context) error {
	sweep := func(ctx context.Context) ([]health.Object, error) {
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
			// A part goes with its composite, and a composite with its claim, which would otherwise make it again.
			if o.DeletionTimestamp != nil || parents[o.UID] != "" || ofKeeper(o) {
				return nil
			}
			return t.resource(o).Delete(ctx, o.Name, metav1.DeleteOptions{})
		})
	}
	// Nothing may be left that would fill the emulator again.
	var left []health.Object
	wait := func(done func(health.Object) bool) error {
		return kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
			objects, err := sweep(ctx)
			if err != nil {
				return err
			}
			left = objects
			awaited := slices.DeleteFunc(slices.Clone(left), done)
			if len(awaited) == 0 {
				return nil
			}
			t.Out.Waiting(step, waitingFor(awaited))
			return stuck(left)
		})
	}
	return t.Out.Step(step, func() error {
		if t.Lab {
			if err := wait(func(o health.Object) bool { return o.DeletionTimestamp != nil || ofKeeper(&o) }); err != nil && !t.Force {
				return err
			}
			if err := t.wipe(ctx); err != nil && !t.Force {
				return err
			}
			// A change ends the backoff of a delete that has been failing.
			now := time.Now().Format(time.RFC3339Nano)
			if err := each(left, func(o *health.Object) error {
				return kube.Annotate(ctx, t.resource(o), o.Name, kube.RetryAnnotation, &now)
			}); err != nil {
				return err
			}
		}
		err := wait(func(health.Object) bool { return false })
		if err == nil {
			err = t.waitForKeeper(ctx)
		}
		if t.Lab && (err == nil || t.Force) {
			err = cmp.Or(t.deleteVolumes(ctx), err)
		}
		if err == nil || !t.Force || ctx.Err() != nil {
			return err
		}
		t.Out.Warn(fmt.Sprintf("stripping the finalizers of %d objects; what they stand for may still exist", len(left)))
		if err := each(left, func(o *health.Object) error {
			return kube.StripFinalizers(ctx, t.resource(o), o.Name)
		}); err != nil {
			return err
		}
		return wait(func(health.Object) bool { return false })
	})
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
