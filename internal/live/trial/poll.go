package trial

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s-lab.local/awslab/internal/kube"
)

// longestRestart is how long the lab may refuse connections before it is taken to have been stopped.
const longestRestart = 2 * time.Minute

// outage is the time for which the lab has refused every connection. It is safe for concurrent use.
type outage struct {
	mu    sync.Mutex
	since time.Time
}

// note takes the result of a call, and returns how long the outage has lasted.
func (o *outage) note(err error) time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !kube.Unreachable(err) {
		o.since = time.Time{}
		return 0
	}
	if o.since.IsZero() {
		o.since = time.Now()
	}
	return time.Since(o.since)
}

// poll is kube.Poll until the context ends or the lab has stopped. It then returns the check's last error.
func (t *Trial) poll(ctx context.Context, check func(context.Context) error) error {
	var last error
	err := kube.Poll(ctx, 24*time.Hour, func(ctx context.Context) error {
		err := check(ctx)
		if ctx.Err() != nil {
			return err
		}
		if t.outage.note(err) > longestRestart {
			return kube.Final(fmt.Errorf("the lab has stopped; `awslab up` starts it: %w", err))
		}
		last = err
		if err != nil && t.Waiting != nil {
			t.Waiting(t.stepName, err.Error())
		}
		return err
	})
	if err != nil && ctx.Err() != nil && last != nil {
		return last
	}
	return err
}

// watch is poll for a check that lists every kind.
func (t *Trial) watch(ctx context.Context, check func(context.Context) error) error {
	return t.poll(ctx, kube.Paced(check))
}

func (t *Trial) step(name string, work func() error) error {
	t.stepName = name
	return t.Step(name, work)
}
