package teardown

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applyapps "k8s.io/client-go/applyconfigurations/apps/v1"
	applycore "k8s.io/client-go/applyconfigurations/core/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// wipe restarts LocalStack on an empty volume. One write does it, so the cluster goes on if this process dies.
// The Deployment's strategy, Recreate, lets the old pod save and end before the new one empties the volume.
func (t Teardown) wipe(ctx context.Context) error {
	deployments := t.Client.AppsV1().Deployments(kube.LocalStackNamespace)
	deployment, err := deployments.Get(ctx, health.LocalStack.Name, metav1.GetOptions{})
	if err != nil {
		return kube.IgnoreNotFound(err)
	}
	epoch := time.Now().Format(time.RFC3339Nano)
	if readsMarker(deployment) {
		marker := applycore.ConfigMap(kube.ResetMarker, kube.LocalStackNamespace).WithData(map[string]string{"epoch": epoch})
		options := metav1.ApplyOptions{FieldManager: kube.FieldManager, Force: true}
		if _, err := t.Client.CoreV1().ConfigMaps(kube.LocalStackNamespace).Apply(ctx, marker, options); err != nil {
			return err
		}
	}
	pod := applycore.PodTemplateSpec().WithAnnotations(map[string]string{kube.ResetEpoch: epoch})
	spec := applyapps.DeploymentSpec().WithReplicas(1).WithTemplate(pod)
	patch, err := json.Marshal(applyapps.DeploymentApplyConfiguration{Spec: spec})
	if err != nil {
		return err
	}
	options := metav1.PatchOptions{FieldManager: kube.FieldManager}
	if _, err := deployments.Patch(ctx, deployment.Name, types.MergePatchType, patch, options); err != nil {
		return err
	}
	return kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
		var s health.Snapshot
		if err := s.ReadWorkloads(ctx, t.Client, kube.LocalStackNamespace); err != nil {
			return err
		}
		item := s.Workload(health.LocalStack)
		t.Out.Waiting(step, "LocalStack starts again, empty: "+item.Cause)
		return item.Err()
	})
}

// readsMarker is true in a lab that has had no `up` since its pod took the epoch from a ConfigMap.
func readsMarker(d *appsv1.Deployment) bool {
	return slices.ContainsFunc(d.Spec.Template.Spec.InitContainers, func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Env, func(env corev1.EnvVar) bool {
			from := env.ValueFrom
			return from != nil && from.ConfigMapKeyRef != nil && from.ConfigMapKeyRef.Name == kube.ResetMarker
		})
	})
}
