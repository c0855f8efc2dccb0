package trial

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

func (t *Trial) apply(ctx context.Context) error {
	for _, s := range t.subjects {
		if s.Outcome == Skipped || s.uid != "" {
			continue
		}
		err := t.poll(ctx, func(ctx context.Context) error { return t.create(ctx, s) })
		if err == nil && s.stage == definitions {
			err = t.poll(ctx, func(ctx context.Context) error { return established(ctx, s) })
		}
		if err != nil {
			s.fail("%s", err)
			return errFailed
		}
		s.Detail = "applied"
		if s.stage != resources {
			s.Outcome = Passed
		}
	}
	return nil
}

// create never overwrites an object. A kind that has just been defined may take a moment to be served.
func (t *Trial) create(ctx context.Context, s *subject) error {
	if s.api == nil {
		mapper, err := t.mapper()
		if err != nil {
			return err
		}
		if err := t.locate(mapper, s); err != nil {
			return err
		}
	}
	annotations := labels.Merge(s.GetAnnotations(), labels.Set{kube.TestAnnotation: t.id})
	s.SetAnnotations(annotations)
	// An object that is made must be known, so that it is removed: Ctrl-C does not cut this call short.
	ctx = context.WithoutCancel(ctx)
	made, err := s.api.Create(ctx, s.Unstructured,
		metav1.CreateOptions{FieldManager: kube.FieldManager, FieldValidation: metav1.FieldValidationStrict})
	if apierrors.IsAlreadyExists(err) {
		// The answer to an earlier call may have been lost, as when the lab restarts.
		live, unread := s.api.Get(ctx, s.GetName(), metav1.GetOptions{})
		if unread != nil {
			return unread
		}
		if live.GetAnnotations()[kube.TestAnnotation] == t.id {
			made, err = live, nil
		}
	}
	if err != nil {
		return unlessPassing(err)
	}
	s.written = s.Unstructured
	s.uid, s.Unstructured, s.Name = made.GetUID(), made, health.View(made).Ref()
	return nil
}

// unlessPassing makes the error of a create final if it is the cluster's verdict on the object.
func unlessPassing(err error) error {
	_, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered || apierrors.IsNotFound(err) || apierrors.IsInternalError(err) || apierrors.IsServiceUnavailable(err) ||
		apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) || apierrors.IsTooManyRequests(err) {
		return err
	}
	return kube.Final(fmt.Errorf("the cluster refuses it: %w", err))
}

func established(ctx context.Context, s *subject) error {
	live, err := s.api.Get(ctx, s.GetName(), metav1.GetOptions{})
	if err != nil {
		return err
	}
	conditions := []string{"Established"}
	if text(live, "spec", "claimNames", "kind") != "" {
		conditions = append(conditions, "Offered")
	}
	if !health.View(live).Is(conditions...) {
		return fmt.Errorf("it is not established; `kubectl describe %s` says why", s.Name)
	}
	return nil
}
