package cluster

import (
	"context"
	"fmt"
	"path"
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
)

// Guard runs check once, in previews too, as soon as the cluster can be read.
// If it fails, no child or step that is declared after it changes anything.
func (p *Part) Guard(check Check) {
	passed := p.pass(check)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.guarded = Join(p.guarded, passed)
}

func (p *Part) guards() pulumi.ResourceArrayOutput {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.guarded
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

// guardOwner holds a child back if an object of its name belongs to someone else.
// As a transformation, it learns the kind and name from the constructor's call.
func (p *Part) guardOwner(child *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	// A type token has the form kubernetes:<group>/<version>:<Kind>.
	apiVersion, kind, _ := strings.Cut(strings.TrimPrefix(child.Type, "kubernetes:"), ":")
	gvk := schema.FromAPIVersionAndKind(strings.TrimPrefix(apiVersion, "core/"), kind)
	name := strings.TrimPrefix(child.Name, p.cluster.prefix)
	ours := p.pass(func(ctx context.Context, client *Client) error {
		owner, exists, err := ownerOf(ctx, client, gvk, name)
		if exists && owner != p.cluster.owner {
			return fmt.Errorf("%s %s already exists and does not belong to this stack (owner: %q); "+
				"awslab takes over nothing, so remove it or use another cluster", kind, name, owner)
		}
		return err
	})
	return &pulumi.ResourceTransformationResult{Props: child.Props, Opts: append(child.Opts, pulumi.DependsOnInputs(ours))}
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
