package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/internal/kube"
)

// Annotations that the Kubernetes provider reads.
const (
	// patchForce lets the program overwrite a field that someone edited by hand.
	patchForce = "pulumi.com/patchForce"
	skipAwait  = "pulumi.com/skipAwait"
)

// Part is what a component has of the cluster while its constructor runs.
// It supplies the names, metadata and options of the component's children:
//
//	account, err := corev1.NewServiceAccount(ctx, self.Name("ops", "backup"), &corev1.ServiceAccountArgs{
//		Metadata: self.Meta("ops", "backup"),
//	}, self.Child(namespace))
type Part struct {
	// Start resolves to what the caller made the component depend on.
	Start pulumi.ResourceArrayOutput

	cluster    *Cluster
	name       string
	resource   pulumi.Resource
	provider   pulumi.ProviderResource
	connection *connection
	retain     bool
	// readable resolves when Read may call its function.
	readable pulumi.URNOutput

	guards guards

	mu  sync.Mutex
	err error
	// kept has the random values, by <Secret's name>/<key>.
	kept pulumi.StringMap
}

// NewPart registers a component of the type token.
func (c *Cluster) NewPart(
	ctx *pulumi.Context, token, name string, resource pulumi.ComponentResource, opts ...pulumi.ResourceOption,
) (*Part, error) {
	if c == nil || c.connection == nil {
		return nil, errors.New(token + " needs Args.Cluster, from cluster.New")
	}
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	opts = append(slices.Clone(opts), c.keepObjects(token, name))
	if err := ctx.RegisterComponentResource(token, name, resource, opts...); err != nil {
		return nil, err
	}
	p := &Part{
		cluster: c, name: name, resource: resource, retain: options.RetainOnDelete,
		provider: c.applier, connection: c.connection, kept: pulumi.StringMap{},
	}
	var theirs *kubernetes.Provider
	for _, provider := range append(options.Providers, options.Provider) {
		if provider, ok := provider.(*kubernetes.Provider); ok {
			theirs = provider
		}
	}
	if theirs != nil && theirs != c.Provider {
		if err := p.useProviderOption(token, theirs); err != nil {
			return nil, err
		}
	}
	c.declared.declare(token, p.connection)
	p.Start = Join(append(options.DependsOnInputs, Created(options.DependsOn...))...)
	p.readable = p.connection.settled
	if !p.connection.immediate {
		p.readable = p.delayed(p.readable, p.Start)
	}
	p.guards.add(c.guards.passed())
	// Even a component with no guards of its own waits until the cluster can be read.
	p.Guard(func(context.Context, *Client) error { return nil })
	return p, nil
}

// Name is the Pulumi name of a child. The namespace is empty for an object that has none.
func (p *Part) Name(namespace, name string) string {
	return p.cluster.prefix + path.Join(namespace, name)
}

// Meta is a child's metadata, which marks it as this stack's.
func (p *Part) Meta(namespace, name string, extra ...Extra) *metav1.ObjectMetaArgs {
	labels := pulumi.StringMap{kube.PartLabel: pulumi.String(p.name)}
	annotations := pulumi.ToStringMap(p.annotations())
	for _, e := range extra {
		maps.Copy(labels, e.Labels)
		maps.Copy(annotations, e.Annotations)
	}
	meta := &metav1.ObjectMetaArgs{Name: pulumi.String(name), Labels: labels, Annotations: annotations}
	if namespace != "" {
		meta.Namespace = pulumi.String(namespace)
	}
	return meta
}

func (p *Part) annotations() map[string]string {
	annotations := p.cluster.Owner()
	annotations[patchForce] = "true"
	return annotations
}

// Extra is more metadata for Meta.
type Extra struct{ Labels, Annotations pulumi.StringMap }

// SkipAwait turns off Pulumi's own wait for a workload, Service, Ingress or
// claim. That wait cannot name a cause, and an address or a volume may only come
// after later objects exist. Use Part.Wait instead.
func SkipAwait() Extra {
	return Extra{Annotations: pulumi.StringMap{skipAwait: pulumi.String("true")}}
}

// Child is the option for an object of this component: its parent, its provider, and
// what it comes after, which defaults to Start. The object is applied only when
// the component's guards have passed, and only if no one else owns an object of that name.
func (p *Part) Child(after ...pulumi.ResourceArrayInput) pulumi.ResourceOption {
	return pulumi.Composite(p.Unowned(after...), pulumi.Transformations([]pulumi.ResourceTransformation{p.guardOwner}))
}

// Unowned is Child without the ownership guard, for a Helm release or a patch.
func (p *Part) Unowned(after ...pulumi.ResourceArrayInput) pulumi.ResourceOption {
	opts := []pulumi.ResourceOption{
		pulumi.Parent(p.resource), pulumi.Provider(p.provider),
		pulumi.DependsOnInputs(afterGuards{component: p}), pulumi.DependsOnInputs(p.after(after)),
	}
	if p.retain {
		opts = append(opts, pulumi.RetainOnDelete(true))
	}
	return pulumi.Composite(opts...)
}

// Protected makes Pulumi refuse to delete a child in production. Elsewhere the
// child inherits the component's setting.
func (p *Part) Protected() pulumi.ResourceOption {
	if p.cluster.Production {
		return pulumi.Protect(true)
	}
	return pulumi.Composite()
}

// Finish registers the component's outputs. ready resolves when it is usable.
// The error is the first of the component's guards that could run at once.
func (p *Part) Finish(ready pulumi.ResourceArrayInput, outputs pulumi.Map) (Usable, error) {
	if err := p.fail(nil); err != nil {
		return Usable{}, err
	}
	ctx, urn := p.cluster.ctx, p.resource.URN()
	done := Join(ready, p.guards.passed())
	p.cluster.declared.finish(done)
	all := pulumi.Map{"ready": done.ApplyT(func([]pulumi.Resource) bool { return true })}
	maps.Copy(all, outputs)
	if len(p.kept) > 0 {
		all[keptOutput] = pulumi.ToSecret(p.kept)
	}
	// RegisterResourceOutputs blocks until the component's dependencies are ready,
	// which would keep the program from declaring the next component.
	urn.ApplyT(func(pulumi.URN) (bool, error) { return true, ctx.RegisterResourceOutputs(p.resource, all) })
	return Usable{&pulumi.CustomResourceState{}, p.delayed(urn, done)}, nil
}

// delayed holds urn back until ready has resolved. A preview waits for nothing,
// because ready may be unknown there and a URN must not be.
func (p *Part) delayed(urn pulumi.URNOutput, ready pulumi.ResourceArrayOutput) pulumi.URNOutput {
	if p.cluster.ctx.DryRun() {
		return urn
	}
	first := func(values []any) pulumi.URN { return values[0].(pulumi.URN) }
	return pulumi.All(urn, ready).ApplyT(first).(pulumi.URNOutput)
}

func (p *Part) after(inputs []pulumi.ResourceArrayInput) pulumi.ResourceArrayOutput {
	if len(inputs) == 0 {
		return p.Start
	}
	return Join(inputs...)
}

// fail ends the cluster's waits if err is not nil, and returns the component's first error.
func (p *Part) fail(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil && err != nil {
		// If another component has failed first, its error is the one to report.
		p.cluster.abort(fmt.Errorf("cannot install %s: %w", p.name, p.cluster.translate(err)))
		p.err = context.Cause(p.cluster.waits)
	}
	return p.err
}
