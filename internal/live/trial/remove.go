package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// remove deletes what the trial made. Definitions and configs go last, since resources need them to go.
func (t *Trial) remove(ctx context.Context) error {
	if err := t.step("delete", func() error { return t.removeStage(ctx, resources) }); err != nil {
		return err
	}
	// What follows is the trial's own doing, and would not happen on AWS.
	t.stopRecording(ctx)
	if err := t.step("delete what its policies retained", func() error { return t.removeRetained(ctx) }); err != nil {
		return fmt.Errorf("%w: %w", ErrLeft, err)
	}
	found := t.step("check that AWS has nothing left", func() error { return t.checkAWS(ctx) })
	if !slices.ContainsFunc(t.subjects, func(s *subject) bool { return s.stage != resources && s.uid != "" }) {
		return found
	}
	err := t.step("delete the definitions, configs and namespaces", func() error {
		for s := resources - 1; s >= namespaces; s-- {
			if err := t.removeStage(ctx, s); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return found
}

func (t *Trial) removeStage(ctx context.Context, stage stage) error {
	var left map[*subject]error
	err := t.watch(ctx, func(ctx context.Context) error {
		now := map[*subject]error{}
		if stage == resources {
			if err := t.sweep(ctx, now); err != nil {
				return err
			}
		}
		for _, s := range t.subjects {
			if s.stage != stage || s.uid == "" {
				continue
			}
			// With the UID, an object that someone else has made in its place stays.
			err := s.api.Delete(ctx, s.GetName(), metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &s.uid}})
			if err == nil && now[s] == nil {
				now[s] = errors.New("it has not gone")
			} else if err != nil && !apierrors.IsNotFound(err) && !isOthers(err) {
				now[s] = err
			}
		}
		if ctx.Err() == nil {
			left = now
		}
		for _, s := range t.subjects {
			if now[s] != nil {
				return fmt.Errorf("%s: %w", s.Name, now[s])
			}
		}
		return nil
	})
	if err == nil {
		return nil
	}
	for s, why := range left {
		s.fail("cannot be deleted: %s", why)
	}
	if left == nil {
		return fmt.Errorf("%w: %w", ErrLeft, err)
	}
	return fmt.Errorf("%w; `awslab status` shows them, and `awslab reset` empties the lab", ErrLeft)
}

// isOthers tells the conflict of a failed precondition from that with which a Usage refuses a deletion.
func isOthers(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsConflict(err) && status.ErrStatus.Details != nil
}

// sweep notes the members that are still there, and steers each.
func (t *Trial) sweep(ctx context.Context, left map[*subject]error) error {
	var snapshot health.Snapshot
	if err := snapshot.ReadResources(ctx, t.Client); err != nil {
		return err
	}
	for _, m := range t.seen {
		// A kind that the trial has none of must not hold up its removal.
		if problem, unread := snapshot.Unreadable[m.GVR().GroupResource().String()]; unread {
			left[m.subject] = fmt.Errorf("cannot list %s: %s", m.Kind, problem)
		}
	}
	t.note(&snapshot)
	for _, o := range slices.Concat(snapshot.Composites, snapshot.Resources) {
		m, ours := t.seen[o.UID]
		if !ours {
			continue
		}
		item := health.Resource(&o)
		if left[m.subject] == nil || item.State == health.Failed {
			left[m.subject] = errors.New(describe(item, m.subject))
		}
		if err := kube.IgnoreNotFound(t.steer(ctx, m)); err != nil {
			return err
		}
	}
	return t.sweepOtherParts(ctx, left)
}

// steer lets the provider delete a member's resource if it has created that, and otherwise keeps it from doing so.
func (t *Trial) steer(ctx context.Context, m member) error {
	paused := meta.IsPaused(&m)
	switch {
	case m.Interrupted() && m.DeletionTimestamp != nil && !m.notCreated() && !paused:
		return health.Resume(ctx, t.Client, &m.Object)
	case m.notCreated() && !paused:
		return kube.Annotate(ctx, t.api(m), m.Name, meta.AnnotationKeyReconciliationPaused, new("true"))
	case m.notCreated() && m.DeletionTimestamp != nil:
		return kube.StripFinalizers(ctx, t.api(m), m.Name)
	case !m.notCreated() && paused:
		// Its creation began just before the pause, or its manifest pauses it.
		return kube.Annotate(ctx, t.api(m), m.Name, meta.AnnotationKeyReconciliationPaused, nil)
	}
	return health.EndGrace(ctx, t.api(m), &m.Object, t.Stack.Configs)
}

// sweepOtherParts notes the parts outside AWS that are still there, which the next run would refuse.
func (t *Trial) sweepOtherParts(ctx context.Context, left map[*subject]error) error {
	mapper, err := t.mapper()
	if err != nil {
		return err
	}
	for _, m := range t.members() {
		for _, ref := range m.Parts() {
			gvk := ref.GroupVersionKind()
			mapping, err := mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
			if left[m.subject] != nil || err != nil || ref.Name == "" {
				continue
			}
			namespace := ""
			if mapping.Scope.Name() == apimeta.RESTScopeNameNamespace {
				namespace = cmp.Or(ref.Namespace, m.Namespace)
			}
			api := t.Client.Metadata.Resource(mapping.Resource).Namespace(namespace)
			part, err := api.Get(ctx, ref.Name, metav1.GetOptions{})
			if kube.IgnoreNotFound(err) != nil {
				return err
			}
			if err == nil && metav1.IsControlledBy(part, &m.Object) {
				left[m.subject] = fmt.Errorf("its %s %s has not gone", ref.Kind, ref.Name)
			}
		}
	}
	return nil
}
