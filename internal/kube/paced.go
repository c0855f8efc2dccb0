package kube

import (
	"context"
	"time"
)

// PauseAfter is how long to leave a cluster alone after a check of it that took this long.
func PauseAfter(took time.Duration) time.Duration { return min(8*took, 15*time.Second) }

// Paced is for a check that may cost the cluster much, such as one that lists every kind. Before each call but the
// first it pauses, so that a slow cluster keeps its CPU for what is waited for.
func Paced(check func(context.Context) error) func(context.Context) error {
	var pause, before time.Duration
	return func(ctx context.Context) error {
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
		start := time.Now()
		err := check(ctx)
		took := time.Since(start)
		// One slow call says little: the caller's own writes keep the cluster busy for a moment.
		pause, before = PauseAfter(min(took, before)), took
		return err
	}
}
