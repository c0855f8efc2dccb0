package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/ui"
)

// Action changes the cluster. It is called until it returns nil, so it must be safe to repeat.
type Action func(context.Context, *Client) error

// Wait resolves to the resources of after once check holds. A wait without a
// name is reported only if it fails. A preview waits for nothing.
//
// Pulumi's own waits run only when an object changes, name no cause and never
// give up early. This one runs on every update, shows the check's last error,
// and ends on a fault that cannot heal.
func (p *Part) Wait(name string, check Check, after ...pulumi.ResourceArrayInput) pulumi.ResourceArrayOutput {
	return p.then(after, func(c clients) error { return p.retry(name, true, c.reader, check) })
}

// Step is Wait for a write that no Pulumi resource can express. A step that
// succeeds at its first attempt is not reported.
func (p *Part) Step(name string, action Action, after ...pulumi.ResourceArrayInput) pulumi.ResourceArrayOutput {
	return p.then(after, func(c clients) error { return p.retry(name, false, c.writer, action) })
}

func (p *Part) then(after []pulumi.ResourceArrayInput, run func(clients) error) pulumi.ResourceArrayOutput {
	return Join(p.after(after), p.guards.passed()).ApplyT(func(resources []pulumi.Resource) ([]pulumi.Resource, error) {
		c := p.connection.clients()
		if c.reader != nil && !p.cluster.ctx.DryRun() {
			return resources, ui.Error(run(c))
		}
		return resources, nil
	}).(pulumi.ResourceArrayOutput)
}

func (p *Part) retry(name string, report bool, client *Client, try func(context.Context, *Client) error) error {
	c, start := p.cluster, time.Now()
	var shown string
	var hopelessSince time.Time
	attempt := func(ctx context.Context) error {
		err := c.translate(try(ctx, client))
		if err == nil || ctx.Err() != nil {
			return err
		}
		report = true
		if err.Error() != shown {
			shown = err.Error()
			p.progress(name, shown)
		}
		fault, _ := errors.AsType[*health.Fault](err)
		switch {
		case errors.Is(err, kube.ErrReadOnly):
			return kube.Final(err)
		case fault == nil || fault.Hopeless == 0 || (c.Production && fault.Code.Rule().HealsInProduction):
			hopelessSince = time.Time{}
		case hopelessSince.IsZero():
			hopelessSince = time.Now()
		case time.Since(hopelessSince) >= fault.Hopeless:
			return kube.Final(err)
		}
		return err
	}
	err := kube.Poll(c.waits, c.Timeout, attempt)
	// A node may pull one image at a time, so a wait for many pods goes on while more of them get ready.
	for ready := 0; readyAtTimeout(err) > ready; {
		ready = readyAtTimeout(err)
		err = kube.Poll(c.waits, c.Timeout, attempt)
	}
	// The clock starts when the last image has arrived, since a pull takes as long as the line makes it.
	for end := start.Add(pullPatience * c.Timeout); mayAwaitImages(err); {
		more := min(time.Until(lastPull(c.waits, client).Add(c.Timeout)), time.Until(end))
		if more <= 0 {
			break
		}
		err = kube.Poll(c.waits, more, attempt)
	}
	timeout, ok := errors.AsType[*kube.TimeoutError](err)
	if ok {
		err = c.timedOut(timeout.Last)
	}
	switch {
	case err != nil && c.waits.Err() != nil:
		return context.Cause(c.waits)
	case c.Observer == nil:
	case err != nil:
		c.Observer.Failed(name, err)
	case report:
		c.Observer.Done(name, time.Since(start))
	}
	if err != nil {
		c.abort(err)
	}
	return err
}

// timedOut is the error of a wait whose last attempt failed with last, which is translated already.
func (c *Cluster) timedOut(last error) error {
	limit := c.translate(arg.Errorf("not ready after %s (%s)", c.Timeout, arg.Timeout))
	return fmt.Errorf("%w: %w", limit, last)
}

// readyAtTimeout counts what was ready when a wait ran out of time with the rest still starting.
func readyAtTimeout(err error) int {
	_, late := errors.AsType[*kube.TimeoutError](err)
	fault, ok := errors.AsType[*health.Fault](err)
	if late && ok && fault.State == health.Progressing {
		return fault.ReadyPeers
	}
	return 0
}

func (p *Part) progress(name, why string) {
	if p.cluster.Observer != nil {
		p.cluster.Observer.Waiting(name, why)
		return
	}
	_ = p.cluster.ctx.Log.Info("waiting: "+ui.Line(why), &pulumi.LogArgs{Resource: p.resource, Ephemeral: true})
}
