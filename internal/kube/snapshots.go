package kube

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// RestoredFrom is on LocalStack's Deployment. It lists the IDs of the stacks that made the data of the last snapshot
// that was restored, which the tags of its resources still name.
const RestoredFrom = "k8s-lab.local/restored-from"

// EarlierStacks reads that list.
func EarlierStacks(ctx context.Context, c *Client) ([]string, error) {
	deployment, err := c.AppsV1().Deployments(LocalStackNamespace).Get(ctx, LocalStackService, metav1.GetOptions{})
	if err != nil {
		return nil, IgnoreNotFound(err)
	}
	return strings.Fields(deployment.Annotations[RestoredFrom]), nil
}

// CopierLabel marks a pod with which `awslab snapshot` reads or writes a volume.
const CopierLabel = "k8s-lab.local/copier"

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
