package crossplane

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

// refuseForeign fails if someone else has installed Crossplane, because two
// would both reconcile every package.
func refuseForeign(ctx context.Context, client *cluster.Client) error {
	others := metav1.ListOptions{LabelSelector: "app=crossplane,!" + kube.PartLabel}
	found, err := client.AppsV1().Deployments("").List(ctx, others)
	if err != nil {
		return fmt.Errorf("cannot look for an existing Crossplane: %w", err)
	}
	if len(found.Items) > 0 {
		return fmt.Errorf("namespace %s has a Crossplane that awslab did not install; remove it, or use another cluster",
			found.Items[0].Namespace)
	}
	return nil
}

// clearInterrupted deletes the Helm records that a killed update left, which
// would block every later one. The objects stay, and Helm adopts them again.
func clearInterrupted(c *cluster.Cluster) cluster.Action {
	inState := c.Stored("kubernetes:helm.sh/v3:Release", releaseName)
	return func(ctx context.Context, client *cluster.Client) error {
		secrets := client.CoreV1().Secrets(Namespace)
		records, err := secrets.List(ctx, metav1.ListOptions{LabelSelector: "owner=helm,name=" + releaseName})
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
