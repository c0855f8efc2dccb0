package trial

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// note remembers the resources and composites of a snapshot that belong to the subjects.
func (t *Trial) note(snapshot *health.Snapshot) {
	t.noteAll(snapshot)
	all := slices.Concat(snapshot.Composites, snapshot.Resources)
	parents, subjects := health.Parents(all), map[types.UID]*subject{}
	for _, s := range t.subjects {
		subjects[s.uid] = s
	}
	for uid, m := range t.seen {
		subjects[uid] = m.subject
	}
	for _, o := range all {
		owner := metav1.GetControllerOf(&o)
		if owner != nil {
			// A composite may have gone before its part is first seen.
			parents[o.UID] = owner.UID
		}
	}
	for _, o := range all {
		for uid, depth := o.UID, 0; uid != "" && depth <= len(all); uid, depth = parents[uid], depth+1 {
			s := subjects[uid]
			if s != nil {
				t.seen[o.UID] = t.trace(t.member(&o, s))
				break
			}
		}
	}
}

// members lists what has been seen, in a fixed order.
func (t *Trial) members() []member {
	return slices.SortedFunc(maps.Values(t.seen), func(a, b member) int { return strings.Compare(a.Ref(), b.Ref()) })
}

// look diagnoses the lab. It returns the item of each subject that has a state to wait for, and the whole sight.
func (t *Trial) look(ctx context.Context) (map[*subject]health.Item, sight, error) {
	seen := sight{now: time.Now(), objects: map[string]*health.Object{}, configs: t.Stack.Configs}
	snapshot, err := health.Collect(ctx, t.Client, t.Stack)
	if err != nil {
		return nil, seen, err
	}
	t.note(snapshot)
	seen.unseenWork = t.hasUnseenWork()
	for _, m := range t.seen {
		if problem, unread := snapshot.Unreadable[m.GVR().GroupResource().String()]; unread {
			return nil, seen, fmt.Errorf("cannot list %s: %s", m.Kind, problem)
		}
		// The part of an entry that has moved has the name of the one before it.
		other := seen.objects[m.Ref()]
		if other == nil || other.CreationTimestamp.Before(&m.CreationTimestamp) {
			seen.objects[m.Ref()] = &m.Object
		}
	}
	byName := map[string]health.Item{}
	for _, item := range health.Diagnose(snapshot, t.Stack).Resources {
		byName[item.Name] = item
	}
	items := map[*subject]health.Item{}
	for _, s := range t.subjects {
		item, found := byName[s.Name]
		if s.uid == "" || s.removed || (!found && s.stage != resources) {
			continue
		}
		if !found {
			item, seen.objects[s.Name], err = t.other(ctx, s)
		}
		if err != nil {
			return nil, seen, err
		}
		items[s], seen.items = item, append(seen.items, item)
	}
	return items, seen, nil
}

// hasUnseenWork reports whether the trial has made a workload, or anything else that neither the provider nor
// Crossplane reports on. The catalog reports on all of its parts.
func (t *Trial) hasUnseenWork() bool {
	reported := map[schema.GroupKind]bool{{Kind: "Secret"}: true, {Kind: "ConfigMap"}: true}
	for _, m := range t.seen {
		reported[m.GroupVersionKind().GroupKind()] = true
	}
	for _, s := range t.subjects {
		mayWork := s.stage == resources || s.GetKind() == "Pod"
		if s.uid != "" && mayWork && !reported[s.GroupVersionKind().GroupKind()] {
			return true
		}
	}
	for _, m := range t.seen {
		for _, part := range m.Parts() {
			if !m.Catalog() && !reported[part.GroupVersionKind().GroupKind()] {
				return true
			}
		}
	}
	return false
}

// other diagnoses an object that the report lacks, such as a Deployment or another provider's resource.
func (t *Trial) other(ctx context.Context, s *subject) (health.Item, *health.Object, error) {
	live, err := s.api.Get(ctx, s.GetName(), metav1.GetOptions{})
	_, inAWS := t.seen[s.uid]
	switch {
	case apierrors.IsNotFound(err) && !inAWS && s.Took > 0:
		// A Job may remove itself.
		return health.Item{Name: s.Name, State: health.Healthy}, nil, nil
	case apierrors.IsNotFound(err):
		return health.Item{}, nil, kube.Final(fmt.Errorf("something else has deleted %s", s.Name))
	case err != nil:
		return health.Item{}, nil, err
	}
	o := health.View(live)
	o.Resource = s.resource
	if o.Spec.ForProvider != nil || o.Parts() != nil || o.Condition("Synced").Type != "" {
		return health.Resource(o), o, nil
	}
	return health.Item{Name: s.Name, State: health.Healthy}, o, nil
}

func (t *Trial) wait(ctx context.Context, start time.Time) error {
	var last map[*subject]health.Item
	known := newEvidence()
	err := t.watch(ctx, func(ctx context.Context) error {
		items, seen, err := t.look(ctx)
		if err != nil {
			return err
		}
		last = items
		for s, item := range items {
			if item.State == health.Healthy && s.Took == 0 {
				s.Took = time.Since(start)
			}
		}
		if t.refuseAdopted() {
			return kube.Final(errFailed)
		}
		worst := health.Worst(seen.items...).RootCause()
		if worst.State == health.Healthy {
			return nil
		}
		lost, retries := known.weigh(seen)
		if lost {
			return kube.Final(errFailed)
		}
		for _, r := range retries {
			if err := t.retry(ctx, r); err != nil {
				// A retry that was not asked for must not count.
				known.forget(r.Ref())
			}
		}
		return worst.Err()
	})
	timedOut := errors.Is(ctx.Err(), context.DeadlineExceeded)
	for s, item := range last {
		judge(s, item, timedOut)
	}
	return err
}

// retry ends the backoff of an object's controller, and the grace period after a create that was refused.
func (t *Trial) retry(ctx context.Context, r retry) error {
	api := t.api(member{Object: *r.Object})
	i := slices.IndexFunc(r.Status.Conditions, func(c metav1.Condition) bool { return c.Type == "Synced" })
	if r.forget && i >= 0 {
		patch := fmt.Appendf(nil, `[{"op": "test", "path": "/status/conditions/%d/type", "value": "Synced"}, `+
			`{"op": "remove", "path": "/status/conditions/%[1]d"}]`, i)
		if _, err := api.Patch(ctx, r.Name, types.JSONPatchType, patch, metav1.PatchOptions{}, "status"); err != nil {
			return err
		}
	}
	if r.CreateRefused() && r.GraceIsNeedless(time.Now(), t.Stack.Configs) {
		return health.EndGrace(ctx, api, r.Object, t.Stack.Configs)
	}
	if r.Interrupted() && r.Repeatable() {
		return health.Resume(ctx, t.Client, r.Object)
	}
	return kube.Annotate(ctx, api, r.Name, kube.RetryAnnotation, new(time.Now().Format(time.RFC3339Nano)))
}

func judge(s *subject, item health.Item, timedOut bool) {
	var faults []string
	for _, each := range flatten([]health.Item{item}) {
		root := each.RootCause()
		if root.State == health.Failed && !slices.Contains(faults, root.Name) {
			faults = append(faults, root.Name)
			s.fail("%s", describe(root, s))
		}
	}
	switch {
	case s.Outcome == Failed:
	case item.State == health.Healthy:
		// It passes once it has come to rest.
		s.Detail = "Ready"
	case timedOut:
		s.fail("not Ready in time: %s", describe(item.RootCause(), s))
	default:
		s.Detail = "not Ready yet: " + describe(item.RootCause(), s)
	}
}

// describe is an item as `awslab status` shows it.
func describe(item health.Item, s *subject) string {
	line := item.Cause
	if item.Code != "" {
		line = fmt.Sprintf("[%s] %s\nnext: %s", item.Code, item.Cause, item.Next)
	}
	if item.Name != s.Name {
		return item.Name + ": " + line
	}
	return line
}

// restlessEdits is more edits of a spec than late initialisation makes once a resource is Ready.
const restlessEdits = 3

// rest returns when the provider has stopped updating, and reports whether everything is still healthy then.
func (t *Trial) rest(ctx context.Context) (healthy bool, _ error) {
	names, before := map[types.UID]string{}, maps.Clone(t.seen)
	for uid, m := range t.seen {
		if m.managed() {
			names[uid] = m.Ref()
		}
	}
	err := health.Rests(ctx, t.Client, longestRestart, names)
	_, undecided := errors.AsType[*kube.TimeoutError](err)
	restless, ok := errors.AsType[*health.Restless](err)
	if ok && !undecided {
		m := t.seen[restless.UID]
		snapshot, unread := health.Collect(ctx, t.Client, t.Stack)
		if unread != nil {
			m.subject.fail("%s", restless)
			return false, errFailed
		}
		t.note(snapshot)
		m = t.seen[restless.UID]
		m.subject.fail("%s", describe(snapshot.Loop(&m.Object), m.subject))
		return false, errFailed
	}
	if errors.Is(err, kube.ErrReplaced) {
		return false, err
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	items, seen, unread := t.look(ctx)
	if err != nil || unread != nil || health.Worst(seen.items...).State != health.Healthy {
		return false, nil //nolint:nilerr // the wait finds out whether that lasts
	}
	for _, m := range t.members() {
		first, known := before[m.UID]
		if known && m.managed() && m.Generation >= first.Generation+restlessEdits {
			m.subject.fail("%s", describe(health.Fight(&m.Object), m.subject))
			return false, errFailed
		}
	}
	for s := range items {
		s.Outcome, s.Detail = Passed, "Ready and at rest"
		if _, waited := t.seen[s.uid]; !waited {
			s.Detail, s.Took = "applied", 0
		}
	}
	return true, nil
}
