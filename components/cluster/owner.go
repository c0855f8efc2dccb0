package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"strings"
	"sync"
	"weak"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/internal/kube"
)

// newIDs has the stack ID that each running program has drawn, so that all its clusters share one.
var newIDs sync.Map

// identify settles the stack's ID, and records it in the state before any object carries it.
// A stack's name is not enough, since everyone's lab is called awslab/lab.
func (c *Cluster) identify(name string) error {
	drawn, _ := newIDs.LoadOrStore(weak.Make(c.ctx), strings.ToLower(rand.Text()))
	c.stackID = cmp.Or(c.StackID, c.state.stackID, drawn.(string))
	var record pulumi.ResourceState
	if err := c.ctx.RegisterComponentResource(kube.OwnerType, c.recordName(name), &record); err != nil {
		return err
	}
	return c.ctx.RegisterResourceOutputs(&record, pulumi.Map{kube.OwnerOutput: pulumi.String(c.stackID)})
}

// Owner returns the annotations that mark an object as this stack's.
func (c *Cluster) Owner() map[string]string {
	return map[string]string{kube.StackAnnotation: c.owner, kube.StackIDAnnotation: c.stackID}
}

// RefuseForeign fails unless an object that exists, with these annotations, is this stack's.
// stored is whether the stack's state has it.
func (c *Cluster) RefuseForeign(what string, annotations map[string]string, stored bool) error {
	owner, id := annotations[kube.StackAnnotation], annotations[kube.StackIDAnnotation]
	// After a move, the state describes the objects of another cluster.
	here := !c.moved.Load()
	switch {
	case id != "" && (id == c.stackID || id == c.state.stackID):
		return nil
	case id == "" && stored && here:
		return nil
	case id == "" && owner == c.owner && (c.StackID != "" || (c.state.hasObjects && here)):
		// The first release wrote no ID, and its interrupted updates left objects that the state lacks.
		return nil
	case owner == c.owner:
		return arg.Errorf("%s belongs to another stack that is also called %s; use another cluster, or, if it is "+
			"yours and its state is lost, set %s to %s", what, owner, arg.StackID, cmp.Or(id, c.stackID))
	}
	return fmt.Errorf("%s already exists and does not belong to this stack (owner: %q); "+
		"awslab takes over nothing, so remove it or use another cluster", what, owner)
}

// guardOwner adds a guard that no one else owns an object of a child's name. It
// is a transformation only to learn the kind and name from the constructor's call.
// It changes nothing, since the SDK would drop its change for that of a later one.
func (p *Part) guardOwner(child *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	// A type token has the form kubernetes:<group>/<version>:<Kind>.
	apiVersion, kind, _ := strings.Cut(strings.TrimPrefix(child.Type, "kubernetes:"), ":")
	gvk := schema.FromAPIVersionAndKind(strings.TrimPrefix(apiVersion, "core/"), kind)
	name, token := strings.TrimPrefix(child.Name, p.cluster.prefix), child.Type
	p.Guard(func(ctx context.Context, client *Client) error {
		live, err := metadataOf(ctx, client, gvk, name)
		if live == nil {
			return err
		}
		return p.cluster.RefuseForeign(kind+" "+name, live.Annotations, p.cluster.Stored(token, name))
	})
	return nil
}

// metadataOf reads an object named [<namespace>/]<name>. It is nil if there is none.
func metadataOf(
	ctx context.Context, c *Client, gvk schema.GroupVersionKind, name string,
) (*metav1.PartialObjectMetadata, error) {
	if c == nil {
		return nil, nil //nolint:nilnil // a cluster that is not made yet has no objects
	}
	gvr, _ := meta.UnsafeGuessKindToResource(gvk)
	namespace, name := path.Split(name)
	objects := c.Metadata.Resource(gvr).Namespace(strings.TrimSuffix(namespace, "/"))
	found, err := objects.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, kube.IgnoreNotFound(err)
	}
	return found, nil
}

// Namespace adds a namespace, and resolves when it exists. A namespace that no
// stack owns is used as it is, so that a destroy leaves it alone.
func (p *Part) Namespace(name string, opts ...pulumi.ResourceOption) pulumi.ResourceArrayOutput {
	opts = append(opts, p.Child())
	add := func(ctx context.Context, client *Client) (pulumi.ResourceArrayOutput, error) {
		live, err := metadataOf(ctx, client, schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}, name)
		// Pulumi would delete a namespace that is in the state and not in the program.
		stored := p.cluster.Stored("kubernetes:core/v1:Namespace", name) && !p.cluster.moved.Load()
		if err != nil || (live != nil && !stored &&
			live.Annotations[kube.StackAnnotation]+live.Annotations[kube.StackIDAnnotation] == "") {
			return p.Start, err
		}
		// Installed stacks have the empty spec in their state, and would show a change without it.
		args := &corev1.NamespaceArgs{Metadata: p.Meta("", name), Spec: corev1.NamespaceSpecArgs{}}
		namespace, err := corev1.NewNamespace(p.cluster.ctx, p.Name("", name), args, opts...)
		if err != nil {
			return p.Start, err
		}
		return Created(namespace), nil
	}
	return Read(p, add).(pulumi.ResourceArrayOutput)
}
