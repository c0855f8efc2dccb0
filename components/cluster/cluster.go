// Package cluster names the Kubernetes cluster that components are installed
// in. It gives them a Pulumi provider, guards that refuse a harmful update, and
// waits that say why something is not ready.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube/network"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// Args name a cluster in one of three ways: by Context in a kubeconfig file, by
// KubeconfigContent, or by Provider.
type Args struct {
	// Kubeconfig is a path. Empty means KUBECONFIG, else the default file.
	Kubeconfig string
	// Context is required with a file, whose current context is never used.
	// With KubeconfigContent it defaults to the content's current context.
	Context string
	// KubeconfigContent is a kubeconfig as YAML or JSON, such as the output of an
	// EKS cluster in the same program. It is stored as a secret.
	KubeconfigContent pulumi.StringInput
	// Provider is a Kubernetes provider of your own. It only says where the cluster is:
	// a provider with the same settings, which knows the cluster by its ID, applies the objects.
	Provider *kubernetes.Provider

	// Confirm is the ID of a cluster that an installed stack may move to.
	Confirm string
	// StackID marks the stack's objects, and defaults to a random ID that the state keeps.
	// Set it only to take over an installation whose state is lost.
	StackID string
	// PlanOnly previews without contacting any cluster.
	PlanOnly bool
	// Timeout bounds each wait. It defaults to ten minutes.
	Timeout time.Duration
	// RegistryMirror takes the place of the registry host of every image.
	RegistryMirror string
	// Network has the proxy and the certificates of the pods that call out of the cluster.
	Network Network
	// Digests pins Crossplane packages. It has a digest such as "sha256:…" for a package that is named with its tag.
	Digests map[string]string
	// Production protects the objects whose deletion would lose AWS resources,
	// and lets an unschedulable pod wait for new nodes.
	Production bool
	// Pods applies to every pod. A component's own Pods overrides it field by field.
	Pods *Pods
	// Observer, if set, is told of waits and warnings.
	Observer Observer
	// Translate, if set, rewords the errors and warnings of guards and waits. See arg.Rename.
	Translate func(error) error
	// ConnectUnderMocks runs guards and waits in a test with pulumi.WithMocks,
	// which otherwise contacts nothing. It is for tests with a fake API server.
	ConnectUnderMocks bool
}

// Network is the way out of a company's network: a Proxy, a NoProxy list and a CABundle.
type Network = network.Settings

// Observer follows an update. Its methods are called from many goroutines.
type Observer interface {
	Waiting(step, why string)
	Done(step string, took time.Duration)
	Failed(step string, err error)
	Warn(message string)
}

// Cluster is a connection that components share.
type Cluster struct {
	Args
	Provider *kubernetes.Provider
	// UID is that of the kube-system namespace. It is empty with PlanOnly and under mocks.
	UID pulumi.StringOutput
	// ID is UID as a plain value. It is set only for a kubeconfig file.
	ID string

	ctx        *pulumi.Context
	connection *connection
	// applier applies the objects. It is Provider, or the twin of one that the caller gave.
	applier pulumi.ProviderResource
	// declared has the program's components so far.
	declared *declared
	// owner is <project>/<stack>. With stackID it marks this stack's objects.
	owner, stackID string
	state          state
	// moved is set if the state's objects are in another cluster.
	moved  *atomic.Bool
	guards *guards
	// prefix starts the Pulumi name of every object, and is empty for a program's first cluster.
	prefix string
	// waits is cancelled when a guard or wait fails, which ends all other waits.
	waits context.Context
	abort context.CancelCauseFunc
}

// New connects to a cluster, and refuses to move an installed stack to another.
// With a kubeconfig file it connects at once, and otherwise when Pulumi knows
// the kubeconfig.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Cluster, error) {
	if err := args.validate(ctx.DryRun()); err != nil {
		return nil, args.translate(err)
	}
	args.Timeout = cmp.Or(args.Timeout, defaults.Timeout)
	c := &Cluster{Args: args, ctx: ctx, owner: ctx.Project() + "/" + ctx.Stack(), guards: &guards{}}
	c.moved, c.declared = &atomic.Bool{}, &declared{}
	c.waits, c.abort = context.WithCancelCause(ctx.Context())
	var err error
	c.state, err = c.readState()
	if err != nil {
		return nil, err
	}
	c.prefix = c.state.prefixFor(ctx, name)

	if args.Provider != nil {
		err = c.useProvider(name, opts)
	} else {
		err = c.newProvider(name, opts)
	}
	if err != nil {
		return nil, err
	}
	if err := c.identify(name); err != nil {
		return nil, err
	}
	c.guardRemovals(name)
	return c, nil
}

func (a Args) validate(preview bool) error {
	switch {
	case a.Provider != nil && (a.Kubeconfig != "" || a.Context != "" || a.KubeconfigContent != nil || a.PlanOnly):
		return errors.New("cluster: Args.Provider has its own settings; " +
			"remove Kubeconfig, KubeconfigContent, Context and PlanOnly")
	case a.KubeconfigContent != nil && a.Kubeconfig != "":
		return errors.New("cluster: Args.Kubeconfig and Args.KubeconfigContent are both set; keep one")
	case a.PlanOnly && !preview:
		return arg.Errorf("%s is for previews; remove it to update", arg.PlanOnly)
	case a.Context == "" && a.KubeconfigContent == nil && a.Provider == nil && !a.PlanOnly:
		return errors.New("a kube context is required; set Args.Context, Args.KubeconfigContent or Args.Provider")
	case a.Timeout < 0:
		return fmt.Errorf("cluster: Args.Timeout is %s; set a positive time, or leave it out", a.Timeout)
	}
	return nil
}

// Image returns an image's name at the registry mirror.
func (c *Cluster) Image(image string) string { return versions.Mirrored(c.RegistryMirror, image) }

// Package returns a package's name, with its digest if Args.Digests has one.
func (c *Cluster) Package(source string) string {
	if c.Digests[source] != "" {
		return source + "@" + c.Digests[source]
	}
	return source
}

// Stored reports whether the stack's state had one of this cluster's resources before this update.
func (c *Cluster) Stored(resourceType, name string) bool {
	return c.state.resources[resourceType+"::"+c.prefix+name]
}

// Warn tells the user of something that does not stop the update.
func (c *Cluster) Warn(format string, values ...any) {
	message := c.translate(arg.Errorf(format, values...)).Error()
	if c.Observer != nil {
		c.Observer.Warn(message)
		return
	}
	_ = c.ctx.Log.Warn(ui.Text(message), nil)
}

// isolated is true when the program must contact neither a cluster nor Pulumi's state.
func (c *Cluster) isolated() bool { return c.ctx.RunningWithMocks() && !c.ConnectUnderMocks }
