// Package status reports on every component and resource of a running stack.
package status

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/gitops"
)

// Options say whether to wait for a stack to be healthy.
type Options struct {
	// Watch shows the first report and then its changes as progress, until all is healthy or Timeout has passed.
	Watch bool
	// Timeout is 0 for no limit.
	Timeout time.Duration
	// All lists every resource in that first report.
	All bool
	// Namespace, if set, limits the resources to those in it.
	Namespace string
}

// Report diagnoses the stack. With Watch, it returns the last report.
func Report(ctx context.Context, s *live.Stack, o Options) (health.Report, error) {
	report, err := diagnose(ctx, s, o.Namespace)
	if err != nil {
		return report, err
	}
	s.SayStandIns()
	gitops.Warn(ctx, s.Out, s.Lab)
	if !o.Watch || report.Healthy {
		return report, nil
	}
	s.Out.Say("%s", strings.TrimSuffix(report.Tree(o.All), "\n"))
	return watch(ctx, s, report, o)
}

func diagnose(ctx context.Context, s *live.Stack, namespace string) (health.Report, error) {
	want, err := s.Expected(ctx)
	if err != nil {
		return health.Report{}, err
	}
	snapshot, err := health.Collect(ctx, s.Client, want)
	if err != nil {
		return health.Report{}, err
	}
	report := health.Diagnose(snapshot, want)
	if namespace != "" {
		report = report.In(namespace)
	}
	for i := range report.Applications {
		gitops.Diagnose(ctx, s, &report.Applications[i])
	}
	return report, nil
}

func watch(ctx context.Context, s *live.Stack, report health.Report, o Options) (health.Report, error) {
	err := kube.Poll(ctx, cmp.Or(o.Timeout, math.MaxInt64), kube.Paced(func(ctx context.Context) error {
		next, err := diagnose(ctx, s, o.Namespace)
		if kube.TimeIsUp(ctx) {
			return errors.New("the time is up")
		}
		if err != nil {
			// The cluster may be restarting.
			s.Out.SayOnce("! " + err.Error())
			return err
		}
		for line := range strings.Lines(next.Changes(report)) {
			s.Out.Say("%s %s", time.Now().Format(time.TimeOnly), strings.TrimSuffix(line, "\n"))
		}
		report = next
		if !report.Healthy {
			return errors.New("not healthy yet")
		}
		return nil
	}))
	if errors.As(err, new(*kube.TimeoutError)) {
		return report, nil
	}
	return report, err
}
