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

// Component is what a component has of the cluster while its constructor runs.
// It supplies the names, metadata and options of the component's children:
//
//	account, err := corev1.NewServiceAccount(ctx, self.Name("ops", "backup"), &corev1.ServiceAccountArgs{
//		Metadata: self.Meta("ops", "backup"),
//	}, self.Child(namespace))
type Component struct {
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

// NewComponent registers a component of the type token.
func (c *Cluster) NewComponent(
	ctx *pulumi.Context, token, name string, resource pulumi.ComponentResource, opts ...pulumi.ResourceOption,
) (*Component, error) {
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
	co := &Component{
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
		if err := co.useProviderOption(token, theirs); err != nil {
			return nil, err
		}
	}
	c.declared.declare(token, co.connection)
	co.Start = Join(append(options.DependsOnInputs, Created(options.DependsOn...))...)
	co.readable = co.connection.settled
	if !co.connection.immediate {
		co.readable = co.delayed(co.readable, co.Start)
	}
	co.guards.add(c.guards.passed())
	// Even a component with no guards of its own waits until the cluster can be read.
	co.Guard(func(context.Context, *Client) error { return nil })
	return co, nil
}

// Part is Component under the name that the first manual gave it.
type Part = Component

// NewPart is NewComponent under the name that the first manual gave it.
func (c *Cluster) NewPart(
	ctx *pulumi.Context, token, name string, resource pulumi.ComponentResource, opts ...pulumi.ResourceOption,
) (*Component, error) {
	return c.NewComponent(ctx, token, name, resource, opts...)
}

// Name is the Pulumi name of a child. The namespace is empty for an object that has none.
func (co *Component) Name(namespace, name string) string {
	return co.cluster.prefix + path.Join(namespace, name)
}

// Meta is a child's metadata, which marks it as this stack's.
func (co *Component) Meta(namespace, name string, extra ...Extra) *metav1.ObjectMetaArgs {
	labels := pulumi.StringMap{kube.PartLabel: pulumi.String(co.name)}
	annotations := pulumi.ToStringMap(co.annotations())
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

func (co *Component) annotations() map[string]string {
	annotations := co.cluster.Owner()
	annotations[patchForce] = "true"
	return annotations
}

// Extra is more metadata for Meta.
type Extra struct{ Labels, Annotations pulumi.StringMap }

// SkipAwait turns off Pulumi's own wait for a workload, Service, Ingress or
// claim. That wait cannot name a cause, and an address or a volume may only come
// after later objects exist. Use Component.Wait instead.
func SkipAwait() Extra {
	return Extra{Annotations: pulumi.StringMap{skipAwait: pulumi.String("true")}}
}

// Child is the option for an object of this component: its parent, its provider, and
// what it comes after, which defaults to Start. The object is applied only when
// the component's guards have passed, and only if no one else owns an object of that name.
func (co *Component) Child(after ...pulumi.ResourceArrayInput) pulumi.ResourceOption {
	return pulumi.Composite(co.Unowned(after...), pulumi.Transformations([]pulumi.ResourceTransformation{co.guardOwner}))
}

// Unowned is Child without the ownership guard, for a Helm release or a patch.
func (co *Component) Unowned(after ...pulumi.ResourceArrayInput) pulumi.ResourceOption {
	opts := []pulumi.ResourceOption{
		pulumi.Parent(co.resource), pulumi.Provider(co.provider),
		pulumi.DependsOnInputs(afterGuards{component: co}), pulumi.DependsOnInputs(co.after(after)),
	}
	if co.retain {
		opts = append(opts, pulumi.RetainOnDelete(true))
	}
	return pulumi.Composite(opts...)
}

// Protected makes Pulumi refuse to delete a child in production. Elsewhere the
// child inherits the component's setting.
func (co *Component) Protected() pulumi.ResourceOption {
	if co.cluster.Production {
		return pulumi.Protect(true)
	}
	return pulumi.Composite()
}

// Finish registers the component's outputs. ready resolves when it is usable.
// The error is the first of the component's guards that could run at once.
func (co *Component) Finish(ready pulumi.ResourceArrayInput, outputs pulumi.Map) (Usable, error) {
	if err := co.fail(nil); err != nil {
		return Usable{}, err
	}
	ctx, urn := co.cluster.ctx, co.resource.URN()
	done := Join(ready, co.guards.passed())
	co.cluster.declared.finish(done)
	all := pulumi.Map{"ready": done.ApplyT(func([]pulumi.Resource) bool { return true })}
	maps.Copy(all, outputs)
	if len(co.kept) > 0 {
		all[keptOutput] = pulumi.ToSecret(co.kept)
	}
	// RegisterResourceOutputs blocks until the component's dependencies are ready,
	// which would keep the program from declaring the next component.
	urn.ApplyT(func(pulumi.URN) (bool, error) { return true, ctx.RegisterResourceOutputs(co.resource, all) })
	return Usable{&pulumi.CustomResourceState{}, co.delayed(urn, done)}, nil
}

// delayed holds urn back until ready has resolved. A preview waits for nothing,
// because ready may be unknown there and a URN must not be.
func (co *Component) delayed(urn pulumi.URNOutput, ready pulumi.ResourceArrayOutput) pulumi.URNOutput {
	if co.cluster.ctx.DryRun() {
		return urn
	}
	first := func(values []any) pulumi.URN { return values[0].(pulumi.URN) }
	return pulumi.All(urn, ready).ApplyT(first).(pulumi.URNOutput)
}

func (co *Component) after(inputs []pulumi.ResourceArrayInput) pulumi.ResourceArrayOutput {
	if len(inputs) == 0 {
		return co.Start
	}
	return Join(inputs...)
}

// fail ends the cluster's waits if err is not nil, and returns the component's first error.
func (co *Component) fail(err error) error {
	co.mu.Lock()
	defer co.mu.Unlock()
	if co.err == nil && err != nil {
		// If another component has failed first, its error is the one to report.
		co.cluster.abort(fmt.Errorf("cannot install %s: %w", co.name, co.cluster.translate(err)))
		co.err = context.Cause(co.cluster.waits)
	}
	return co.err
}
