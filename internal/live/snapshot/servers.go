package snapshot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// restoring is on the emulator's Deployment from a restore's first change to its last.
// It has the epoch of the last reset, so another reset makes it void.
const restoring = "k8s-lab.local/restoring"

// emulator is the Deployment of LocalStack, or of what stands in for it.
type emulator struct {
	*appsv1.Deployment
	container corev1.Container
	claim     string
}

func (l *Lab) findEmulator(ctx context.Context) (*emulator, error) {
	deployments := l.Client.AppsV1().Deployments(kube.LocalStackNamespace)
	deployment, err := deployments.Get(ctx, kube.LocalStackService, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot find the lab's LocalStack: %w; run `awslab up`", err)
	}
	pod := deployment.Spec.Template.Spec
	container := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == deployment.Name })
	data := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil })
	if container < 0 || data < 0 {
		return nil, errors.New("the lab's LocalStack has lost its container or volume; run `awslab up --refresh`")
	}
	return &emulator{deployment, pod.Containers[container], pod.Volumes[data].PersistentVolumeClaim.ClaimName}, nil
}

func (e *emulator) mark() string { return "since " + e.Spec.Template.Annotations[kube.ResetEpoch] }

// halfRestored reports whether a restore had begun and not ended when the emulator was found.
func (e *emulator) halfRestored() bool { return e.Annotations[restoring] == e.mark() }

// annotateEmulator sets annotations of its Deployment, and removes those that are nil.
func (l *Lab) annotateEmulator(ctx context.Context, values map[string]*string) error {
	api := l.Client.Dynamic.Resource(appsv1.SchemeGroupVersion.WithResource("deployments"))
	return kube.AnnotateAll(ctx, api.Namespace(kube.LocalStackNamespace), kube.LocalStackService, values)
}

// scale sets the number of pods of a Deployment or StatefulSet. The catalog leaves that field alone.
func (l *Lab) scale(ctx context.Context, resource, namespace, name string, pods int) error {
	api := l.Client.Dynamic.Resource(appsv1.SchemeGroupVersion.WithResource(resource)).Namespace(namespace)
	patch := fmt.Appendf(nil, `{"spec": {"replicas": %d}}`, pods)
	_, err := api.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: kube.FieldManager})
	if err != nil {
		return fmt.Errorf("cannot scale %s/%s to %d pods: %w", namespace, name, pods, err)
	}
	return nil
}

func (l *Lab) scaleEmulator(ctx context.Context, pods int) error {
	return l.scale(ctx, "deployments", kube.LocalStackNamespace, kube.LocalStackService, pods)
}

// scaleServers scales all databases and caches.
func (l *Lab) scaleServers(ctx context.Context, pods int) error {
	volumes, err := l.Client.Volumes(ctx)
	if err != nil {
		return err
	}
	return kube.Each(volumes, func(v kube.Volume) error {
		// A retained volume has no server.
		return kube.IgnoreNotFound(l.scale(ctx, "statefulsets", v.Namespace, v.Server, pods))
	})
}

// scaleAll tries the servers even if the emulator fails.
func (l *Lab) scaleAll(ctx context.Context, pods int) error {
	return errors.Join(l.scaleEmulator(ctx, pods), l.scaleServers(ctx, pods))
}

// stop returns when nothing can write to a volume, and each program has saved what it had in memory.
func (l *Lab) stop(ctx context.Context, e *emulator) error {
	if err := l.scaleAll(ctx, 0); err != nil {
		return err
	}
	if err := l.waitForPodsToEnd(ctx, e.Namespace, metav1.FormatLabelSelector(e.Spec.Selector)); err != nil {
		return err
	}
	volumes, err := l.Client.Volumes(ctx)
	if err != nil {
		return err
	}
	return kube.Each(volumes, func(v kube.Volume) error {
		return l.waitForPodsToEnd(ctx, v.Namespace, kube.ServerLabel+"="+v.Server)
	})
}

func (l *Lab) waitForPodsToEnd(ctx context.Context, namespace, selector string) error {
	return kube.Poll(ctx, l.Timeout, func(ctx context.Context) error {
		pods, err := l.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			// A Deployment leaves an evicted pod lying. A StatefulSet holds on to its volume until the pod has gone.
			ended := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
			if !ended || pod.Labels[kube.ServerLabel] != "" {
				return fmt.Errorf("pod %s/%s has not ended", pod.Namespace, pod.Name)
			}
		}
		return nil
	})
}

func (l *Lab) waitForEmulator(ctx context.Context, step string) error {
	return kube.Poll(ctx, l.Timeout, func(ctx context.Context) error {
		var seen health.Snapshot
		if err := seen.ReadWorkloads(ctx, l.Client, kube.LocalStackNamespace); err != nil {
			return err
		}
		item := seen.Workload(health.LocalStack)
		l.Out.Waiting(step, item.Name+": "+item.Cause)
		return item.Err()
	})
}
