package crossplane

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

// refuseForeign stops where someone else has installed Crossplane: two would
// fight over every package.
func refuseForeign(ctx context.Context, c *cluster.Cluster) error {
	if c.Client() == nil {
		return nil
	}
	found, err := c.Client().AppsV1().Deployments("").List(ctx, metav1.ListOptions{LabelSelector: "app=crossplane,!" + kube.PartLabel})
	if err != nil {
		return fmt.Errorf("cannot look for an existing Crossplane: %w", err)
	}
	if len(found.Items) > 0 {
		return fmt.Errorf("namespace %s has a Crossplane that awslab did not install; remove it, or use another cluster", found.Items[0].Namespace)
	}
	return nil
}

// clearInterrupted drops the Helm records that a killed update left, which
// would block every later one. The objects stay, and Helm adopts them again.
func clearInterrupted(inState bool) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		secrets := client.CoreV1().Secrets(Namespace)
		records, err := secrets.List(ctx, metav1.ListOptions{LabelSelector: "owner=helm,name=" + release})
		if err != nil {
			return err
		}
		for _, record := range records.Items {
			if inState && !strings.HasPrefix(record.Labels["status"], "pending") {
				continue
			}
			if err := secrets.Delete(ctx, record.Name, metav1.DeleteOptions{}); kube.IgnoreNotFound(err) != nil {
				return err
			}
		}
		return nil
	}
}
