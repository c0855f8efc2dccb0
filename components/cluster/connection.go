package cluster

import (
	"context"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/ui"
)

// Client is a connection to the cluster. It embeds client-go's typed clientset,
// and has its Dynamic and Metadata clients and the rest.Config.
type Client = kube.Client

type clients struct{ reader, writer *Client }

// connection holds the clients of a cluster whose kubeconfig may be an Output.
type connection struct {
	// settled resolves when the clients are set, or when it is clear that there
	// will be none. It is made from a URN, which Pulumi knows even in a preview.
	settled pulumi.URNOutput
	// immediate is true if the connection was settled when New returned.
	immediate bool
	opened    atomic.Pointer[clients]
}

func (c *connection) clients() clients {
	if c == nil || c.opened.Load() == nil {
		return clients{}
	}
	return *c.opened.Load()
}

// open keeps a client, and returns the ID of its cluster.
func (c *connection) open(ctx context.Context, writer *Client) (string, error) {
	id, err := writer.ID(ctx)
	if err != nil {
		return "", err
	}
	reader, err := writer.ReadOnly()
	if err != nil {
		return "", err
	}
	c.opened.Store(&clients{reader, writer})
	return id, nil
}

// Read returns what read finds in the component's cluster, as the Output type that
// Pulumi has for T. With a kubeconfig file it calls read at once. Otherwise it
// does so when the kubeconfig is known and the component's dependencies exist.
//
// The client is read-only. It is nil with PlanOnly, under mocks and in a preview
// that does not know the kubeconfig, where read should answer as for an empty
// cluster. An error fails the component.
func Read[T any](p *Part, read func(context.Context, *Client) (T, error)) pulumi.Output {
	call := func() (T, error) {
		value, err := read(p.cluster.waits, p.connection.clients().reader)
		return value, ui.Error(p.fail(err))
	}
	if !p.connection.immediate {
		return p.readable.ApplyT(func(pulumi.URN) (T, error) { return call() })
	}
	value, err := call()
	return p.readable.ApplyT(func(pulumi.URN) (T, error) { return value, err })
}

// ReadsAtOnce reports whether Read calls its function before it returns.
func (p *Part) ReadsAtOnce() bool { return p.connection.immediate }
