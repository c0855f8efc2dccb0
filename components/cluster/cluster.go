// Package cluster is what every component is installed through: one explicit
// Kubernetes provider, and waits that explain themselves.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

// Args name a cluster.
type Args struct {
	// Kubeconfig is a path. Empty means KUBECONFIG, else the default file.
	Kubeconfig string
	// Context is required: the current context is never used.
	Context string
	// Confirm is the ID of a cluster that an installed stack may move to.
	Confirm string
	// PlanOnly previews without contacting any cluster.
	PlanOnly bool
	// Timeout bounds each wait. It defaults to ten minutes.
	Timeout time.Duration
	// RegistryMirror takes the place of the registry host of every image.
	RegistryMirror string
	// Production protects what would take resources with it, and lets an
	// unschedulable pod wait for new nodes.
	Production bool
	// Observer, if set, is told of waits and warnings.
	Observer Observer
}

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
	// ID is the UID of kube-system. It is empty in a plan and under mocks.
	ID string

	client *kube.Client
	ctx    *pulumi.Context
	owner  string
	// stored has the type and name of each resource in the stack's state.
	stored map[string]bool
	// waits ends every wait as soon as one fails.
	waits context.Context
	abort context.CancelCauseFunc
}

// New connects to a cluster, and refuses to move an installed stack to another.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Cluster, error) {
	args.Timeout = cmp.Or(args.Timeout, 10*time.Minute)
	c := &Cluster{Args: args, ctx: ctx, owner: ctx.Project() + "/" + ctx.Stack(), stored: map[string]bool{}}
	c.waits, c.abort = context.WithCancelCause(ctx.Context())
	provider := &kubernetes.ProviderArgs{
		// Always set: left out, the SDK copies KUBECONFIG, which may be a list.
		Kubeconfig:             pulumi.String(args.Kubeconfig),
		Context:                pulumi.String(args.Context),
		EnableConfigMapMutable: pulumi.Bool(true),
		EnableSecretMutable:    pulumi.Bool(true),
		// An interrupted update leaves objects that the state lacks. Builder
		// has checked that any object it finds is ours.
		UpsertExistingObjects: pulumi.Bool(true),
	}
	switch {
	case args.PlanOnly && !ctx.DryRun():
		return nil, errors.New("awslab:planOnly is for previews; remove it to update")
	case args.PlanOnly:
		// A provider with unknown settings contacts nothing.
		provider.Kubeconfig = pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" }).(pulumi.StringOutput)
	case args.Context == "":
		return nil, errors.New("a kube context is required")
	case !ctx.RunningWithMocks():
		if err := c.connect(name); err != nil {
			return nil, err
		}
		provider.ClusterIdentifier = pulumi.String(c.ID)
	}
	var err error
	c.Provider, err = kubernetes.NewProvider(ctx, name, provider, opts...)
	return c, err
}

func (c *Cluster) connect(name string) (err error) {
	if c.client, err = kube.Connect(c.Kubeconfig, c.Context); err != nil {
		return err
	}
	if c.ID, err = c.client.ID(c.waits); err != nil {
		return err
	}
	_ = c.ctx.Log.Info("using context "+c.Context, nil)

	request := struct {
		StackName string `pulumi:"stackName"`
	}{c.ctx.Stack()}
	var state struct {
		Outputs map[string]struct {
			Type    string         `pulumi:"type"`
			Outputs map[string]any `pulumi:"outputs"`
		} `pulumi:"outputs"`
	}
	if org := c.ctx.Organization(); org != "" {
		request.StackName = org + "/" + c.owner
	}
	if _, err := c.ctx.InvokePackageRaw("pulumi:pulumi:readStackResourceOutputs", request, &state, ""); err != nil {
		return fmt.Errorf("cannot read the stack's state: %w", err)
	}
	for urn, resource := range state.Outputs {
		key := resource.Type + "::" + urn[strings.LastIndex(urn, "::")+2:]
		c.stored[key] = true
		was, _ := resource.Outputs["clusterIdentifier"].(string)
		if key == "pulumi:providers:kubernetes::"+name && was != "" && was != c.ID && c.Confirm != c.ID {
			return fmt.Errorf("this stack is installed in cluster %s, but context %q leads to cluster %s; point it back, or confirm the move, which reinstalls everything, with `pulumi config set awslab:confirmCluster %s`", was, c.Context, c.ID, c.ID)
		}
	}
	return nil
}

// Client reads the cluster. It is nil in a plan and under mocks.
func (c *Cluster) Client() *kube.Client { return c.client }

// Image returns an image's name at the registry mirror.
func (c *Cluster) Image(image string) string { return versions.Mirrored(c.RegistryMirror, image) }

// Stored reports whether the stack's state had a resource before this update.
func (c *Cluster) Stored(resourceType, name string) bool { return c.stored[resourceType+"::"+name] }

// Warn tells the user of something that does not stop the update.
func (c *Cluster) Warn(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if c.Observer != nil {
		c.Observer.Warn(message)
		return
	}
	_ = c.ctx.Log.Warn(message, nil)
}
