package cluster

import (
	"context"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/internal/ui"
)

// Guard runs check once, in previews too, at the time that Read describes.
// If it fails, no child or step that is declared after it changes anything.
func (p *Part) Guard(check Check) { p.guards.add(p.pass(check)) }

// Guard runs check once, in previews too. If it fails, no component that is
// declared after it changes anything. With a kubeconfig file it runs at once,
// and the error is the check's. Otherwise it runs when the kubeconfig is known.
func (c *Cluster) Guard(ctx context.Context, check Check) error {
	run := func() error {
		client := c.connection.clients().reader
		if client == nil {
			return nil
		}
		err := check(ctx, client)
		if err != nil {
			c.declared.refused.Store(true)
		}
		return ui.Error(c.translate(err))
	}
	if c.connection == nil || c.connection.immediate {
		return run()
	}
	passed := c.connection.settled.ApplyT(func(pulumi.URN) ([]pulumi.Resource, error) { return nil, run() })
	c.guards.add(passed.(pulumi.ResourceArrayOutput))
	return nil
}

// Together calls declare, and holds back every write of the components that it declares until
// it has returned nil. With a kubeconfig file all their guards have passed by then, so the
// refusal of a later component comes before any change by an earlier one.
func (c *Cluster) Together(declare func() error) error {
	gate, open, refuse := c.ctx.NewOutput()
	c.guards.add(gate.ApplyT(func(any) []pulumi.Resource { return nil }).(pulumi.ResourceArrayOutput))
	if err := declare(); err != nil {
		c.declared.refused.Store(true)
		refuse(err)
		return err
	}
	open(true)
	return nil
}

// guards collects the results of guards. Each resolves to no resources, or fails.
type guards struct {
	mu     sync.Mutex
	joined pulumi.ResourceArrayOutput
}

func (g *guards) add(passed pulumi.ResourceArrayOutput) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.joined = Join(g.joined, passed)
}

// passed resolves when every guard so far has passed.
func (g *guards) passed() pulumi.ResourceArrayOutput {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Join(g.joined)
}

// afterGuards is a dependency on a component's guards. The SDK evaluates it after it
// has run a child's transformations, so it includes the guard that guardOwner adds.
type afterGuards struct {
	pulumi.ResourceArray
	component *Part
}

// ToResourceArrayOutput implements pulumi.ResourceArrayInput.
func (a afterGuards) ToResourceArrayOutput() pulumi.ResourceArrayOutput {
	passed := func(pulumi.URN) pulumi.ResourceArrayOutput { return a.component.guards.passed() }
	return a.component.readable.ApplyT(passed).(pulumi.ResourceArrayOutput)
}

// pass resolves, to no resources, if check holds or there is no cluster to read.
func (p *Part) pass(check Check) pulumi.ResourceArrayOutput {
	return Read(p, func(ctx context.Context, client *Client) ([]pulumi.Resource, error) {
		if client == nil {
			return nil, nil
		}
		return nil, check(ctx, client)
	}).(pulumi.ResourceArrayOutput)
}
