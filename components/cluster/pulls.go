package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// pullPatience is the most that pulls can stretch a wait to, in timeouts.
const pullPatience = 6

// mayAwaitImages reports whether a wait has run out of time with nothing known to be wrong.
func mayAwaitImages(err error) bool {
	_, late := errors.AsType[*kube.TimeoutError](err)
	fault, diagnosed := errors.AsType[*health.Fault](err)
	return late && (!diagnosed || fault.State != health.Failed)
}

// lastPull is when a node was last pulling an image for a pod in the components' namespaces.
// It is the zero time if that is not known.
func lastPull(ctx context.Context, client *Client) (last time.Time) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	ours, err := client.AppsV1().Deployments("").List(ctx, metav1.ListOptions{LabelSelector: kube.PartLabel})
	if err != nil {
		return last
	}
	namespaces := map[string]bool{}
	for _, deployment := range ours.Items {
		namespaces[deployment.Namespace] = true
	}
	for namespace := range namespaces {
		events, err := client.CoreV1().Events(namespace).List(ctx, metav1.ListOptions{FieldSelector: "involvedObject.kind=Pod"})
		if err != nil {
			continue
		}
		for _, event := range events.Items {
			if event.Reason == "Pulling" && stillPulling(ctx, client, event.InvolvedObject) {
				return time.Now()
			}
			// The kubelet gives the same reason for an image that it has already.
			arrived := event.Reason == "Pulled" && strings.HasPrefix(event.Message, "Successfully pulled")
			if arrived && event.LastTimestamp.After(last) {
				last = event.LastTimestamp.Time
			}
		}
	}
	return last
}

// stillPulling reports whether a container whose pull has begun has neither started nor failed.
func stillPulling(ctx context.Context, client *Client, container corev1.ObjectReference) bool {
	pod, err := client.CoreV1().Pods(container.Namespace).Get(ctx, container.Name, metav1.GetOptions{})
	if err != nil || pod.UID != container.UID {
		return false
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting != nil && strings.HasSuffix(container.FieldPath, "{"+status.Name+"}") {
			return waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing"
		}
	}
	return false
}
