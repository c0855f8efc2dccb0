package kube

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CopierLabel marks a pod with which `awslab snapshot` reads or writes a volume.
const CopierLabel = "k8s-lab.local/copier"

// ServerLabel is on the claims that such a pod may have, other than the emulator's.
const ServerLabel = serverLabel

// DeleteCopiers removes all such pods. A volume cannot be deleted while it has one.
func DeleteCopiers(ctx context.Context, c *Client) error {
	pods, err := c.CoreV1().Pods("").List(ctx, metav1.ListOptions{LabelSelector: CopierLabel})
	if err != nil {
		return fmt.Errorf("cannot list the pods that copy volumes: %w", err)
	}
	for _, pod := range pods.Items {
		err := c.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{})
		if IgnoreNotFound(err) != nil {
			return fmt.Errorf("cannot delete pod %s/%s: %w", pod.Namespace, pod.Name, err)
		}
	}
	return nil
}
