package cluster

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
)

// Guard runs check once, in previews too, at the time that Read describes.
// If it fails, no child or step that is declared after it changes anything.
func (p *Part) Guard(check Check) { p.guards.add(p.pass(check)) }

// Guard runs check once, in previews too. If it fails, no component that is
// declared after it changes anything. With a kubeconfig file it runs at once,
// and the error is the check's. Otherwise it runs when the kubeconfig is known.
func (c *Cluster) Guard(ctx context.Context, check Check) error {
	run := func() error {
		if client := c.connection.clients().reader; client != nil {
			return check(ctx, client)
		}
		return nil
	}
	if c.connection == nil || c.connection.immediate {
		return run()
	}
	passed := c.connection.settled.ApplyT(func(pulumi.URN) ([]pulumi.Resource, error) { return nil, run() })
	c.guards.add(passed.(pulumi.ResourceArrayOutput))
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

// afterGuards is a dependency on a part's guards. The SDK evaluates it after it
// has run a child's transformations, so it includes the guard that guardOwner adds.
type afterGuards struct {
	pulumi.ResourceArray
	part *Part
}

// ToResourceArrayOutput implements pulumi.ResourceArrayInput.
func (a afterGuards) ToResourceArrayOutput() pulumi.ResourceArrayOutput {
	passed := func(pulumi.URN) pulumi.ResourceArrayOutput { return a.part.guards.passed() }
	return a.part.readable.ApplyT(passed).(pulumi.ResourceArrayOutput)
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

// guardOwner adds a guard that no one else owns an object of a child's name. It
// is a transformation only to learn the kind and name from the constructor's call.
// It changes nothing, since the SDK would drop its change for that of a later one.
func (p *Part) guardOwner(child *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	// A type token has the form kubernetes:<group>/<version>:<Kind>.
	apiVersion, kind, _ := strings.Cut(strings.TrimPrefix(child.Type, "kubernetes:"), ":")
	gvk := schema.FromAPIVersionAndKind(strings.TrimPrefix(apiVersion, "core/"), kind)
	name := strings.TrimPrefix(child.Name, p.cluster.prefix)
	p.Guard(func(ctx context.Context, client *Client) error {
		owner, exists, err := ownerOf(ctx, client, gvk, name)
		if exists && owner != p.cluster.owner {
			return fmt.Errorf("%s %s already exists and does not belong to this stack (owner: %q); "+
				"awslab takes over nothing, so remove it or use another cluster", kind, name, owner)
		}
		return err
	})
	return nil
}

// ownerOf returns the stack that owns an object, named [<namespace>/]<name>.
func ownerOf(ctx context.Context, c *Client, gvk schema.GroupVersionKind, name string) (string, bool, error) {
	if c == nil {
		return "", false, nil
	}
	gvr, _ := meta.UnsafeGuessKindToResource(gvk)
	namespace, name := path.Split(name)
	objects := c.Metadata.Resource(gvr).Namespace(strings.TrimSuffix(namespace, "/"))
	found, err := objects.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return "", false, kube.IgnoreNotFound(err)
	}
	return found.Annotations[kube.StackAnnotation], true, nil
}

// Namespace adds a namespace, and resolves when it exists. A namespace that no
// stack owns is used as it is, so that a destroy leaves it alone.
func (p *Part) Namespace(name string, opts ...pulumi.ResourceOption) pulumi.ResourceArrayOutput {
	return p.namespace(name, p.Start, opts)
}

func (p *Part) namespace(
	name string, after pulumi.ResourceArrayOutput, opts []pulumi.ResourceOption,
) pulumi.ResourceArrayOutput {
	opts = append(opts, p.Child(after))
	add := func(ctx context.Context, client *Client) (pulumi.ResourceArrayOutput, error) {
		owner, exists, err := ownerOf(ctx, client, schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}, name)
		if err != nil || (exists && owner == "") {
			return after, err
		}
		// Installed stacks have the empty spec in their state, and would show a change without it.
		args := &corev1.NamespaceArgs{Metadata: p.Meta("", name), Spec: corev1.NamespaceSpecArgs{}}
		namespace, err := corev1.NewNamespace(p.cluster.ctx, p.Name("", name), args, opts...)
		if err != nil {
			return after, err
		}
		return Created(namespace), nil
	}
	return Read(p, add).(pulumi.ResourceArrayOutput)
}
