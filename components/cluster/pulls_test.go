package cluster

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
)

type quiet struct{ Observer }

func (quiet) Waiting(string, string)     {}
func (quiet) Done(string, time.Duration) {}
func (quiet) Failed(string, error)       {}

func TestAWaitGoesOnWhileAnImageIsPulledAndStillEnds(t *testing.T) {
	const pulled = "Successfully pulled image"
	starting, crashed := health.Waiting("s3", "starting"), health.Item{State: health.Failed}
	for name, c := range map[string]struct {
		namespace, waits, event, message string
		state                            health.Item
		ends                             time.Duration
	}{
		"a pull that never ends":  {"ours", "ContainerCreating", "Pulling", "", starting, time.Hour},
		"one that ended at 8 min": {"ours", "", "Pulled", pulled, starting, 18 * time.Minute},
		"one that failed":         {"ours", "ImagePullBackOff", "Pulling", "", starting, 10 * time.Minute},
		"an image that was there": {"ours", "", "Pulled", "Container image already present", starting, 10 * time.Minute},
		"someone else's pull":     {"theirs", "ContainerCreating", "Pulling", "", starting, 10 * time.Minute},
		"a fault beside a pull":   {"ours", "ContainerCreating", "Pulling", "", crashed, 10 * time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			api := fakecluster.New(t,
				"{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: ours, name: d, labels: {"+kube.PartLabel+": p}}}",
				fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: p, uid: u}, "+
					"status: {containerStatuses: [{name: c, state: {waiting: {reason: %q}}}]}}", c.namespace, c.waits),
				fmt.Sprintf("{apiVersion: v1, kind: Event, metadata: {namespace: %s, name: e}, reason: %s, message: %q, "+
					"lastTimestamp: %q, involvedObject: {kind: Pod, namespace: %[1]s, name: p, uid: u, "+
					"fieldPath: 'spec.containers{c}'}}",
					c.namespace, c.event, c.message, start.Add(8*time.Minute).Format(time.RFC3339)))
			wait := func(check Check) error {
				cluster := &Cluster{Args: Args{Timeout: 10 * time.Minute, Observer: quiet{}}}
				cluster.waits, cluster.abort = context.WithCancelCause(t.Context())
				return (&Part{cluster: cluster}).retry("pods", true, api.Client, check)
			}
			assert.ErrorContains(t, wait(func(context.Context, *Client) error { return c.state.Err() }), "not ready", name)
			assert.Equal(t, c.ends, time.Since(start), name)

			if c.ends == time.Hour {
				ready := time.Now().Add(25 * time.Minute)
				assert.NoError(t, wait(func(context.Context, *Client) error {
					if time.Now().Before(ready) {
						return c.state.Err()
					}
					return nil
				}))
			}
		})
	}
}
