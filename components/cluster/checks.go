package cluster

import (
	"context"
	"fmt"
	"time"

	"k8s-lab.local/awslab/internal/kube/health"
)

// Check returns nil once something holds, and until then an error that says why
// not. It only reads: its client refuses every write.
type Check func(context.Context, *Client) error

// Workload names a Deployment or StatefulSet by its Namespace and Name. Messages
// call it by Part, and Key is the stack config key that their advice names.
type Workload = health.Workload

// Running is a Check that workloads are rolled out and ready.
func Running(workloads ...Workload) Check {
	return func(ctx context.Context, client *Client) error {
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
			if item.Code == "missing" || item.Code == "scaled-to-zero" {
				// Pulumi has just applied it, so someone else has removed it or scaled it down.
				item.Hopeless = 2 * time.Second
			}
			items = append(items, item)
		}
		return health.Worst(items...).Err()
	}
}

// Serving is a Check that the cluster serves kinds, each <plural>.<group>.
func Serving(names ...string) Check {
	return func(_ context.Context, client *Client) error {
		missing, err := client.Unserved(names...)
		if err == nil && len(missing) > 0 {
			return fmt.Errorf("%d kinds are not served yet, such as %s", len(missing), missing[0])
		}
		return err
	}
}

// All is a Check that each of checks holds.
func All(checks ...Check) Check {
	return func(ctx context.Context, client *Client) error {
		for _, check := range checks {
			if err := check(ctx, client); err != nil {
				return err
			}
		}
		return nil
	}
}
