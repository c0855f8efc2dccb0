package pods

import (
	"context"
	"time"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube/health"
)

// Running is a Check that workloads are rolled out and ready.
func Running(workloads ...health.Workload) cluster.Check {
	return func(ctx context.Context, client *cluster.Client) error {
		var s health.Snapshot
		var items []health.Item
		read := map[string]bool{}
		for _, w := range workloads {
			if !read[w.Namespace] {
				if err := s.ReadWorkloads(ctx, client, w.Namespace); err != nil {
					return err
				}
				read[w.Namespace] = true
			}
			item := s.Workload(w)
			if item.Code.Rule().NoPod {
				// Pulumi has just applied it, so someone else has removed it or scaled it down.
				item.Hopeless = 2 * time.Second
			}
			items = append(items, item)
		}
		return health.Worst(items...).Err()
	}
}
