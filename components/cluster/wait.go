package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// Check returns nil once something holds, and why not until then.
type Check func(context.Context, *kube.Client) error

// Pulumi's own waits run only when an object changes, know nothing of causes
// and never give up early. These run on every update.
func (c *Cluster) wait(step string, about pulumi.Resource, check Check) error {
	start := time.Now()
	ctx, cancel := context.WithTimeout(c.waits, c.Timeout)
	defer cancel()
	var last error
	var hopelessSince time.Time
	for {
		err := check(ctx, c.client)
		if err == nil {
			if c.Observer != nil {
				c.Observer.Done(step, time.Since(start))
			}
			return nil
		}
		// A call that the deadline cut short says less than the one before it.
		if last == nil || (ctx.Err() == nil && err.Error() != last.Error()) {
			last = err
			c.progress(step, about, err)
		}
		fault, _ := errors.AsType[*health.Fault](err)
		switch {
		case fault == nil || fault.Hopeless == 0 || (c.Production && fault.Code == "unschedulable"):
			hopelessSince = time.Time{}
		case hopelessSince.IsZero():
			hopelessSince = time.Now()
		case time.Since(hopelessSince) >= fault.Hopeless:
			return c.fail(step, err)
		}
		select {
		case <-ctx.Done():
			if c.waits.Err() != nil {
				return context.Cause(c.waits)
			}
			return c.fail(step, fmt.Errorf("not ready after %s (awslab:timeout): %w", c.Timeout, last))
		case <-time.After(min(200*time.Millisecond+time.Since(start)/20, 2*time.Second)):
		}
	}
}

func (c *Cluster) progress(step string, about pulumi.Resource, why error) {
	if c.Observer != nil {
		c.Observer.Waiting(step, why.Error())
		return
	}
	_ = c.ctx.Log.Info("waiting: "+why.Error(), &pulumi.LogArgs{Resource: about, Ephemeral: true})
}

func (c *Cluster) fail(step string, err error) error {
	if c.Observer != nil && c.waits.Err() == nil {
		c.Observer.Failed(step, err)
	}
	c.abort(err)
	return err
}

// Running is a Check that workloads are rolled out and ready.
func Running(workloads ...health.Workload) Check {
	return func(ctx context.Context, client *kube.Client) error {
		var s health.Snapshot
		if err := s.ReadWorkloads(ctx, client, workloads[0].Namespace); err != nil {
			return err
		}
		var items []health.Item
		for _, w := range workloads {
			item := s.Workload(w)
			if item.Code == "missing" || item.Code == "scaled-to-zero" {
				// Pulumi has just applied it, so someone else undid that.
				item.Hopeless = 2 * time.Second
			}
			items = append(items, item)
		}
		return health.Worst(items...).Err()
	}
}

// Serving is a Check that the cluster serves kinds, each <plural>.<group>.
func Serving(names ...string) Check {
	return func(_ context.Context, client *kube.Client) error {
		missing, err := client.Unserved(names...)
		if err == nil && len(missing) > 0 {
			return fmt.Errorf("%d kinds are not served yet, such as %s", len(missing), missing[0])
		}
		return err
	}
}

// All is a Check that each of checks holds.
func All(checks ...Check) Check {
	return func(ctx context.Context, client *kube.Client) error {
		for _, check := range checks {
			if err := check(ctx, client); err != nil {
				return err
			}
		}
		return nil
	}
}
