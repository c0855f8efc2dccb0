package snapshot

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// inUseLabel makes Crossplane refuse the deletion of what a Usage protects.
const inUseLabel = "crossplane.io/in-use"

// remove deletes objects with no help from the provider, since their resources go with the emulator's data.
func (c *cluster) remove(ctx context.Context, objects set) error {
	if err := c.restartBusyProviders(ctx, objects); err != nil {
		return err
	}
	// A paused resource is never deleted in AWS, where the restored one may have its name.
	err := kube.Each(objects.sorted(), func(o *unstructured.Unstructured) error {
		if !c.kinds[keyOf(o).kind].Managed() {
			return nil
		}
		pause := fields{"metadata": fields{
			"annotations": fields{meta.AnnotationKeyReconciliationPaused: "true"}, "finalizers": nil,
			"labels": fields{inUseLabel: nil},
		}}
		return kube.Poll(ctx, retryLimit, func(ctx context.Context) error {
			return kube.IgnoreNotFound(c.patch(ctx, o, pause))
		})
	})
	if err != nil {
		return err
	}
	// A composite goes before its parts, which it would make again.
	levels, _, err := objects.levels()
	if err != nil {
		return err
	}
	for _, level := range levels {
		err := kube.Each(level, func(o *unstructured.Unstructured) error {
			return kube.Poll(ctx, c.Timeout, func(ctx context.Context) error { return c.delete(ctx, o) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// delete fails unless the object has gone.
func (c *cluster) delete(ctx context.Context, o *unstructured.Unstructured) error {
	k, api := keyOf(o), c.api(o)
	kind := c.kinds[k.kind]
	err := api.Delete(ctx, k.name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	if kube.IgnoreNotFound(err) != nil {
		// The catalog refuses by an object's status, and a Usage by its label. Neither protects data that goes anyway.
		if kind.Composite() {
			_ = c.patch(ctx, o, fields{"status": nil}, "status")
		}
		_ = c.patch(ctx, o, fields{"metadata": fields{"labels": fields{inUseLabel: nil}}})
		return fmt.Errorf("cannot delete %s: %w", k, err)
	}
	left, err := api.Get(ctx, k.name, metav1.GetOptions{})
	if err != nil {
		return kube.IgnoreNotFound(err)
	}
	// Crossplane must let go of a composite itself. If it were still composing one that had gone, its apply would make
	// that again. Any other controller has something outside the emulator to clean up.
	if kind.Managed() || (kind.Composite() && meta.IsPaused(left)) || slices.Contains(usageKinds, k.kind) {
		if err := kube.StripFinalizers(ctx, api, k.name); err != nil {
			return fmt.Errorf("cannot delete %s: %w", k, err)
		}
		_, err = api.Get(ctx, k.name, metav1.GetOptions{})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("%s has not gone; it has the finalizers %v", k, left.GetFinalizers())
}

// restartBusyProviders ends the work that a provider may be doing in the background for one of the objects.
// It would go on trying, and then make or delete something in the restored emulator. While that is stopped, a provider
// starts no new work.
func (c *cluster) restartBusyProviders(ctx context.Context, objects set) error {
	var services []string
	for k, o := range objects {
		service, managed := awsapi.ServiceOf(k.kind.Group)
		if managed && !slices.Contains(services, service) && isBusy(health.View(o)) {
			services = append(services, service)
		}
	}
	api := c.Client.CoreV1().Pods(kube.CrossplaneNamespace)
	return kube.Each(services, func(service string) error {
		pods, err := api.List(ctx, metav1.ListOptions{LabelSelector: kube.ProviderLabel + "=" + kube.ProviderName(service)})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			err := kube.Poll(ctx, c.Timeout, func(ctx context.Context) error {
				err := api.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(1))})
				if err == nil {
					return fmt.Errorf("pod %s/%s has not ended", pod.Namespace, pod.Name)
				}
				return kube.IgnoreNotFound(err)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// isBusy reports whether a resource is being made, changed or deleted. One that only could not be read is not.
func isBusy(o *health.Object) bool {
	if meta.IsPaused(o) {
		return false
	}
	edited := o.Condition("Synced").Status == ""
	return o.DeletionTimestamp != nil || !o.Is("Ready") || edited
}
