package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/ui"
)

// statusLag is how long a composite's status may trail its parts.
const statusLag = 20 * time.Second

// refuseStrayExpectations refuses an expectation about an object that is not among some subjects.
func (t *Trial) refuseStrayExpectations(subjects []*subject) error {
	var problems []error
	for _, e := range t.Expectations {
		if !slices.ContainsFunc(subjects, func(s *subject) bool { return s.Outcome != Skipped && e.Names(s.Unstructured) }) {
			problems = append(problems, errors.New(ui.Line(fmt.Sprintf("%s: object: the test applies no %s %q; correct the name",
				e.Place(), e.Object.GetKind(), e.Object.GetName()))))
		}
	}
	return errors.Join(problems...)
}

// checkExpectations holds each subject, as the lab has it, against what is expected of it.
func (t *Trial) checkExpectations(ctx context.Context) error {
	mapper, err := t.mapper()
	if err != nil {
		return err
	}
	deadline := time.Now().Add(statusLag)
	return t.poll(ctx, func(ctx context.Context) error {
		unmet := map[*subject]error{}
		for _, s := range t.subjects {
			faults, err := t.unmetBy(ctx, mapper, s)
			if err != nil {
				return err
			}
			if len(faults) > 0 {
				unmet[s] = finding.Faults(faults)
			}
		}
		switch {
		case len(unmet) == 0:
			return nil
		case time.Now().Before(deadline) && !endsWithin(ctx, statusLag):
			return errors.New("not all is as expected yet")
		}
		for s, why := range unmet {
			s.fail("%s", why)
		}
		return kube.Final(errFailed)
	})
}

func endsWithin(ctx context.Context, d time.Duration) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < d
}

func (t *Trial) unmetBy(ctx context.Context, mapper meta.RESTMapper, s *subject) (faults []finding.Finding, _ error) {
	for _, e := range t.Expectations {
		if s.uid == "" || s.removed || !e.Names(s.Unstructured) {
			continue
		}
		live, err := s.api.Get(ctx, s.GetName(), metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		seen := expect.Seen{Live: true, Parts: []*unstructured.Unstructured{live}}
		seen.Status, _ = live.Object["status"].(map[string]any)
		if !managed.Is(live) {
			seen.Parts, err = t.partsOf(ctx, mapper, live)
		}
		if err != nil {
			return nil, err
		}
		faults = append(faults, e.Unmet(seen)...)
	}
	return faults, nil
}

// partsOf reads all that a composite or claim has composed, at any depth.
func (t *Trial) partsOf(
	ctx context.Context, mapper meta.RESTMapper, o *unstructured.Unstructured,
) (all []*unstructured.Unstructured, _ error) {
	refs := health.View(o).Parts()
	composite, isClaim, _ := unstructured.NestedStringMap(o.Object, "spec", "resourceRef")
	if isClaim {
		refs = []corev1.ObjectReference{{APIVersion: composite["apiVersion"], Kind: composite["kind"], Name: composite["name"]}}
	}
	for _, ref := range refs {
		mapping, err := mapper.RESTMapping(ref.GroupVersionKind().GroupKind(), ref.GroupVersionKind().Version)
		if err != nil {
			return nil, err
		}
		namespace := ""
		if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
			namespace = cmp.Or(ref.Namespace, o.GetNamespace())
		}
		part, err := t.Client.Dynamic.Resource(mapping.Resource).Namespace(namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		below, err := t.partsOf(ctx, mapper, part)
		if err != nil {
			return nil, err
		}
		if !isClaim {
			all = append(all, part)
		}
		all = append(all, below...)
	}
	return all, nil
}
