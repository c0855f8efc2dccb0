package teardown

import (
	"context"
	"errors"
	"time"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// WhilePaused keeps Argo CD from making resources again while work runs, and returns
// how many Applications it has paused. If work succeeds, they stay paused until the next
// update. If it fails or is interrupted, they are left as they were.
func (t Teardown) WhilePaused(ctx context.Context, work func() error) (int, error) {
	all, err := kube.List[health.Application](ctx, t.Client, kube.Applications, kube.PartLabel)
	var ours []health.Application
	for _, a := range all {
		// One that a user has paused stays theirs to resume.
		if a.Annotations[kube.SkipReconcile] != "true" || a.Annotations[kube.PausedByReset] != "" {
			ours = append(ours, a)
		}
	}
	for i := 0; i < len(ours) && err == nil; i++ {
		err = kube.Pause(ctx, t.Client, ours[i].ObjectMeta, kube.Unfinished)
	}
	if err == nil {
		err = work()
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
	defer cancel()
	var marking error
	for _, a := range ours {
		mark := "true"
		if err != nil && a.Annotations[kube.PausedByReset] != mark {
			mark = ""
		}
		marking = errors.Join(marking, kube.Pause(last, t.Client, a.ObjectMeta, mark))
	}
	return len(ours), errors.Join(err, marking)
}
