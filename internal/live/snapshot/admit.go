package snapshot

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/kube"
)

// admit makes the missing namespaces, and asks the API server whether it would take the objects.
// If it would not, the new namespaces go again.
func (r *restoration) admit(ctx context.Context) error {
	made, err := r.makeNamespaces(ctx)
	if err == nil {
		err = kube.Each(r.wanted.sorted(), func(o *unstructured.Unstructured) error { return r.try(ctx, o) })
	}
	if err == nil {
		return nil
	}
	last, cancel := cleanupContext(ctx)
	defer cancel()
	for _, name := range made {
		err = errors.Join(err, r.Client.CoreV1().Namespaces().Delete(last, name, metav1.DeleteOptions{}))
	}
	return err
}

func (r *restoration) makeNamespaces(ctx context.Context) (made []string, _ error) {
	api := r.Client.CoreV1().Namespaces()
	for _, n := range r.archive.Namespaces {
		err := kube.Poll(ctx, retryLimit, func(ctx context.Context) error {
			found, err := api.Get(ctx, n.Name, metav1.GetOptions{})
			if err == nil && found.DeletionTimestamp != nil {
				return fmt.Errorf("namespace %s is being deleted; restore when it has gone", n.Name)
			}
			if !apierrors.IsNotFound(err) {
				return err
			}
			fresh := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: n.Labels}}
			if _, err := api.Create(ctx, fresh, metav1.CreateOptions{}); err != nil {
				return kube.Final(err)
			}
			made = append(made, n.Name)
			return nil
		})
		if err != nil {
			return made, err
		}
	}
	return made, nil
}

func (r *restoration) try(ctx context.Context, saved *unstructured.Unstructured) error {
	options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	_, err := r.api(saved).Create(ctx, fresh(saved), options)
	if err == nil || apierrors.IsAlreadyExists(err) {
		return nil
	}
	// These refusals are about objects that the lab has now, and that the restore removes first.
	for _, sign := range []string{"exceeded quota", "awslab-catalog-names-", "port is already allocated"} {
		if strings.Contains(err.Error(), sign) {
			return nil
		}
	}
	return fmt.Errorf("this lab refuses %s: %w", keyOf(saved), err)
}
