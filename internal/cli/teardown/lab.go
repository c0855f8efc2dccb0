package teardown

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// wipe restarts LocalStack on an empty volume.
func (t Teardown) wipe(ctx context.Context) error {
	api := t.Client.CoreV1()
	if _, err := t.Client.AppsV1().Deployments(kube.LocalStackNamespace).Get(ctx,
		health.LocalStack.Name, metav1.GetOptions{}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	marker := corev1.ConfigMap(kube.ResetMarker, kube.LocalStackNamespace).
		WithData(map[string]string{"epoch": time.Now().Format(time.RFC3339Nano)})
	if _, err := api.ConfigMaps(kube.LocalStackNamespace).Apply(ctx, marker,
		metav1.ApplyOptions{FieldManager: kube.FieldManager, Force: true}); err != nil {
		return err
	}
	own := metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=" + health.LocalStack.Name}
	// The old pod must not save its state after the new one has emptied the
	// volume, so none runs in between.
	scale := func(replicas int32) error {
		deployments := t.Client.AppsV1().Deployments(kube.LocalStackNamespace)
		s, err := deployments.GetScale(context.WithoutCancel(ctx), health.LocalStack.Name, metav1.GetOptions{})
		if err == nil {
			s.Spec.Replicas, s.ResourceVersion = replicas, ""
			_, err = deployments.UpdateScale(context.WithoutCancel(ctx), health.LocalStack.Name, s, metav1.UpdateOptions{})
		}
		return err
	}
	if err := scale(0); err != nil {
		return err
	}
	err := kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
		pods, err := api.Pods(kube.LocalStackNamespace).List(ctx, own)
		if err == nil && len(pods.Items) > 0 {
			return errors.New("LocalStack has not stopped")
		}
		return err
	})
	if err := errors.Join(err, scale(1)); err != nil {
		return err
	}
	return kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
		var s health.Snapshot
		if err := s.ReadWorkloads(ctx, t.Client, kube.LocalStackNamespace); err != nil {
			return err
		}
		return s.Workload(health.LocalStack).Err()
	})
}

// deleteVolumes removes the data of the catalog's databases and caches, which may outlive their objects.
func (t Teardown) deleteVolumes(ctx context.Context) error {
	return kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
		volumes, err := t.Client.Volumes(ctx)
		if err != nil {
			return err
		}
		var left []error
		for _, v := range volumes {
			err := t.Client.CoreV1().PersistentVolumeClaims(v.Namespace).Delete(ctx, v.Claim, metav1.DeleteOptions{})
			left = append(left, kube.IgnoreNotFound(cmp.Or(err, fmt.Errorf("claim %s/%s has not gone", v.Namespace, v.Claim))))
		}
		return errors.Join(left...)
	})
}

// RefuseOthers fails if the cluster's installation is not the one that the
// stack file describes: it may be another stack's, on real AWS.
// ours judges the installation's stack ID, which the first release left empty.
func (t Teardown) RefuseOthers(ctx context.Context, stack string, ours func(id string) error) error {
	config, err := t.Client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return kube.IgnoreNotFound(err)
	}
	if owner := config.GetAnnotations()[kube.StackAnnotation]; path.Base(owner) != stack {
		return fmt.Errorf("the provider config in context %s belongs to %q, not to stack %s; nothing was removed",
			t.Client.Context, owner, stack)
	}
	if kube.LeadsToEmulator(config) != t.Lab {
		return fmt.Errorf("awslab:aws: the stack file and context %s disagree on whether this is a lab; nothing was removed",
			t.Client.Context)
	}
	return ours(config.GetAnnotations()[kube.StackIDAnnotation])
}
