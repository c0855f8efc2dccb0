package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
)

// Change is the manifests after a change, and what that should do in AWS.
type Change struct {
	Documents []input.Document
	Render    Renderer
	Plan      *plan.Plan

	subjects []*subject
}

// prepareAll prepares the first documents and those of the change, before either is applied.
func (t *Trial) prepareAll(ctx context.Context, documents []input.Document) error {
	if t.Change == nil {
		if err := t.prepare(ctx, documents); err != nil {
			return err
		}
		return t.refuseStrayExpectations(t.subjects)
	}
	render := t.Render
	t.Render = t.Change.Render
	if err := t.prepare(ctx, t.Change.Documents); err != nil {
		return err
	}
	t.Change.subjects, t.subjects, t.Render = t.subjects, nil, render
	if err := t.prepare(ctx, documents); err != nil {
		return err
	}
	if len(t.subjects)+len(t.Change.subjects) == 0 {
		return errors.New("there is no object to test")
	}
	return t.refuseStrayExpectations(t.Change.subjects)
}

const (
	// reaction is how long Crossplane gets to do what the plan has not foreseen, and patience how long to do what it has.
	reaction = 5 * time.Second
	patience = 90 * time.Second
)

// proveChange applies the change, and compares what the lab then does with the plan.
func (t *Trial) proveChange(ctx context.Context, start time.Time) error {
	before, err := t.inAWS(ctx)
	if err != nil {
		return err
	}
	err = t.step("apply the change", func() error {
		// The change may delete any of them.
		for _, m := range before {
			if err := health.EndGrace(ctx, t.api(m), &m.Object, t.Stack.Configs); err != nil {
				return err
			}
		}
		if err := t.applyChange(ctx); err != nil {
			return err
		}
		applied := time.Now()
		return t.watch(ctx, func(ctx context.Context) error {
			after, err := t.inAWS(ctx)
			waited := time.Since(applied)
			if err == nil && (waited < reaction || (waited < patience && len(surprises(t.Change.Plan, before, after)) > 0)) {
				return errors.New("the lab has not done it yet")
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	if err := t.settle(ctx, start); err != nil {
		return err
	}
	return t.step("compare with the plan", func() error {
		after, err := t.inAWS(ctx)
		if found := surprises(t.Change.Plan, before, after); err == nil && len(found) > 0 {
			return errors.New("the lab did something other than the plan said:\n" + strings.Join(found, "\n"))
		}
		return err
	})
}

// applyChange edits, makes and deletes objects, as a sync with pruning does.
func (t *Trial) applyChange(ctx context.Context) error {
	old := map[string]*subject{}
	for _, s := range t.subjects {
		old[s.Name] = s
	}
	type edit struct{ was, now *subject }
	var edits []edit
	for _, s := range t.Change.subjects {
		if was := old[s.Name]; was != nil {
			edits = append(edits, edit{was, s})
		} else {
			t.subjects = append(t.subjects, s)
		}
		delete(old, s.Name)
	}
	slices.SortStableFunc(t.subjects, func(a, b *subject) int { return int(a.stage - b.stage) })
	for _, e := range edits {
		if e.was.uid == "" {
			continue
		}
		if err := t.poll(ctx, func(ctx context.Context) error { return t.update(ctx, e.was, e.now.Unstructured) }); err != nil {
			e.was.fail("%s", err)
			return errFailed
		}
	}
	if err := t.apply(ctx); err != nil {
		return err
	}
	for _, s := range old {
		if s.stage != resources || s.uid == "" {
			continue
		}
		err := s.api.Delete(ctx, s.GetName(), metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &s.uid}})
		if err != nil && !apierrors.IsNotFound(err) {
			s.fail("cannot be deleted: %s", err)
			return errFailed
		}
		s.removed, s.Detail = true, "removed by the change"
	}
	return nil
}

// update sends what differs between an object's two versions, as `kubectl apply` does.
func (t *Trial) update(ctx context.Context, s *subject, now *unstructured.Unstructured) error {
	now.SetAnnotations(labels.Merge(now.GetAnnotations(), labels.Set{kube.TestAnnotation: t.id}))
	was, _ := s.written.MarshalJSON()
	wanted, _ := now.MarshalJSON()
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(was, wanted, was)
	if err != nil || string(patch) == "{}" {
		return err
	}
	next := &subject{Document: input.Document{Unstructured: now}}
	mapper, err := t.mapper()
	if err != nil {
		return err
	}
	// The change may be to another version of the kind.
	if err := t.locate(mapper, next); err != nil {
		return err
	}
	_, err = next.api.Patch(ctx, s.GetName(), types.MergePatchType, patch,
		metav1.PatchOptions{FieldManager: kube.FieldManager, FieldValidation: metav1.FieldValidationStrict})
	if apierrors.IsBadRequest(err) && strings.Contains(err.Error(), "unknown field") && t.changesDefinitions() {
		// An XRD's new fields take a moment to be served.
		return err
	}
	if err != nil {
		return unlessPassing(err)
	}
	return nil
}

func (t *Trial) changesDefinitions() bool {
	return slices.ContainsFunc(t.Change.subjects, func(s *subject) bool { return s.stage == definitions })
}

// awsResource tells one resource in AWS from another.
type awsResource struct{ kind, region, name string }

// inAWS returns the managed resources that the trial has in the lab now.
func (t *Trial) inAWS(ctx context.Context) (map[awsResource]member, error) {
	snapshot, err := health.Collect(ctx, t.Client, t.Stack)
	if err != nil {
		return nil, err
	}
	t.note(snapshot)
	all := map[awsResource]member{}
	for _, o := range snapshot.Resources {
		m, ours := t.seen[o.UID]
		if !ours || !m.managed() || !m.owns() {
			continue
		}
		region, _ := m.Spec.ForProvider["region"].(string)
		// One that AWS has not named yet is known by its object.
		all[awsResource{m.service() + " " + m.Kind, region, cmp.Or(m.Annotations[awsapi.ExternalName], m.Ref())}] = m
	}
	return all, nil
}

// deed is what is done to the resources of one kind.
type deed struct {
	action plan.Action
	kind   string
}

// ofRole has the kinds of a Workload's role. A plan shows them as moving with an entry, though they are made anew.
var ofRole = []string{"iam Role", "iam RolePolicy", "eks PodIdentityAssociation"}

// surprises compares, kind by kind, the counts of a plan with what has happened between two sights of the lab.
func surprises(p *plan.Plan, before, after map[awsResource]member) (found []string) {
	planned, done, touched := map[deed]int{}, map[deed]int{}, map[deed]int{}
	// A lab makes what it lacks of an entry that is moved or adopted, and may edit what it has.
	arriving := map[string]int{}
	for _, c := range p.Changes {
		service, ok := awsapi.ServiceOf(schema.FromAPIVersionAndKind(c.APIVersion, c.Kind).Group)
		switch {
		case !ok:
		case c.Action == plan.Move || c.Action == plan.Adopt:
			arriving[service+" "+c.Kind]++
		default:
			planned[deed{c.Action, service + " " + c.Kind}]++
		}
	}
	for key, now := range after {
		was, existed := before[key]
		switch {
		case !existed:
			done[deed{plan.Create, key.kind}]++
		case was.UID == now.UID && !reflect.DeepEqual(was.Spec.ForProvider, now.Spec.ForProvider):
			done[deed{plan.Update, key.kind}]++
		case was.UID != now.UID || was.Generation != now.Generation || !maps.Equal(was.Labels, now.Labels):
			// Only the object has changed, which a plan may or may not count.
			touched[deed{plan.Update, key.kind}]++
		}
	}
	for key, was := range before {
		if _, stays := after[key]; !stays && was.may(managed.Delete) {
			done[deed{plan.Delete, key.kind}]++
		} else if !stays {
			done[deed{plan.Retain, key.kind}]++
		}
	}
	for _, d := range slices.AppendSeq(slices.Collect(maps.Keys(planned)), maps.Keys(done)) {
		if p.Count(plan.Move) > 0 && slices.Contains(ofRole, d.kind) {
			continue
		}
		most := planned[d]
		if d.action == plan.Create || d.action == plan.Update {
			most += arriving[d.kind]
		}
		if most < done[d] || planned[d] > done[d]+touched[d] {
			found = append(found, fmt.Sprintf("%s %s: %d in the plan, %d in the lab", d.action, d.kind, planned[d], done[d]))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
