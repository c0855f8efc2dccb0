package node

import (
	"context"
	"log"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/driver"
)

// renewPods replaces the pods of the last run. It makes the platform's again itself, so that they are on the node
// before the kubelet starts. A kubelet that learns of a pod as it is scheduled is often refused the pod's Secrets,
// and waits seconds to ask again.
func renewPods(ctx context.Context, client *kube.Client) error {
	earlier, err := client.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	// No container has survived the stop, so none needs time to end.
	if err := driver.ReplacePods(ctx, client, new(int64(0))); err != nil {
		return err
	}
	// A webhook of the user's could hold up each call, since nothing serves it yet.
	creating, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for _, pod := range earlier.Items {
		if !ranForThePlatform(pod) {
			continue
		}
		_, err := client.CoreV1().Pods(pod.Namespace).Create(creating, successor(pod), metav1.CreateOptions{})
		if err != nil {
			log.Printf("leaving the successor of pod %s to its controller: %s", pod.Name, err)
		}
	}
	return nil
}

func ranForThePlatform(pod corev1.Pod) bool {
	namespaces := []string{kube.CrossplaneNamespace, kube.LocalStackNamespace, kube.IngressNamespace}
	owner := metav1.GetControllerOf(&pod)
	ran := pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
	return ran && owner != nil && owner.Kind == "ReplicaSet" && slices.Contains(namespaces, pod.Namespace)
}

// successor is a new pod in the place of one that ran.
func successor(pod corev1.Pod) *corev1.Pod {
	return &corev1.Pod{Spec: pod.Spec, ObjectMeta: metav1.ObjectMeta{
		GenerateName: pod.GenerateName, OwnerReferences: pod.OwnerReferences,
		Labels: pod.Labels, Annotations: pod.Annotations,
	}}
}
