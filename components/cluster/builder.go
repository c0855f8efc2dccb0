package cluster

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"k8s-lab.local/awslab/internal/kube"
)

// Builder registers a component's objects in stages. Objects of one stage are
// applied together; Then and Wait start the next. The first error is kept for
// Finish.
//
// Objects are the structs of k8s.io/api rather than those of the Pulumi SDK.
// Pulumi sees the same resource types, and the program compiles minutes faster.
type Builder struct {
	cluster   *Cluster
	component pulumi.Resource
	part      string
	stage     []pulumi.Resource
	previous  pulumi.ResourceArrayOutput
	err       error
}

// Resource is a registered object.
type Resource struct {
	pulumi.CustomResourceState
	Spec pulumi.MapOutput `pulumi:"spec"`
}

// Component registers a component and returns the builder of its objects.
func (c *Cluster) Component(ctx *pulumi.Context, token, name string, component pulumi.ComponentResource, opts ...pulumi.ResourceOption) (*Builder, error) {
	if c == nil {
		return nil, errors.New(token + " needs Args.Cluster, from cluster.New")
	}
	if err := ctx.RegisterComponentResource(token, name, component, opts...); err != nil {
		return nil, err
	}
	b := &Builder{cluster: c, component: component, part: name}
	// What the component depends on, its first objects do.
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	b.previous = b.after([]any{component.URN()}, func([]any) ([]pulumi.Resource, error) { return options.DependsOn, nil })
	for _, ready := range options.DependsOnInputs {
		b.After(ready)
	}
	return b, nil
}

// after is pulumi.All and ApplyT, except that the result does not inherit the
// dependencies of inputs. Every object would depend on all before it, and on its
// own component, which deadlocks.
func (b *Builder) after(inputs []any, then func([]any) ([]pulumi.Resource, error)) pulumi.ResourceArrayOutput {
	ctx := b.cluster.ctx
	output, resolve, reject := ctx.NewOutput()
	go func() {
		result, err := internals.UnsafeAwaitOutput(ctx.Context(), pulumi.All(inputs...))
		var resources []pulumi.Resource
		if values, _ := result.Value.([]any); err == nil {
			resources, err = then(values)
		}
		if err != nil {
			reject(err)
			return
		}
		resolve(func() []pulumi.Resource { return resources })
	}()
	return output.ApplyT(func(get any) []pulumi.Resource { return get.(func() []pulumi.Resource)() }).(pulumi.ResourceArrayOutput)
}

// Protected makes Pulumi refuse to delete a resource of a production stack.
func (b *Builder) Protected() pulumi.ResourceOption { return pulumi.Protect(b.cluster.Production) }

// Register adds a resource of the Kubernetes provider to the stage.
func (b *Builder) Register(token, name string, inputs pulumi.Map, opts ...pulumi.ResourceOption) *Resource {
	r := &Resource{}
	opts = append(opts, pulumi.Parent(b.component), pulumi.Provider(b.cluster.Provider), pulumi.DependsOnInputs(b.previous))
	if b.err == nil {
		b.err = b.cluster.ctx.RegisterResource(token, name, inputs, r, opts...)
	}
	if b.err != nil {
		r.Spec = pulumi.Map{}.ToMapOutput()
		return r
	}
	b.stage = append(b.stage, r)
	return r
}

// Namespace adds a namespace. One that someone else made is used, not owned,
// so that a destroy leaves it alone.
func (b *Builder) Namespace(name string, opts ...pulumi.ResourceOption) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if owner, exists := b.ownerOf(b.convert(namespace)); !exists || owner != "" {
		b.Object(namespace, opts...)
	}
}

// Object adds an object, typed or made by Custom.
func (b *Builder) Object(object runtime.Object, opts ...pulumi.ResourceOption) *Resource {
	u := b.convert(object)
	name := path.Join(u.GetNamespace(), u.GetName())
	if owner, exists := b.ownerOf(u); exists && owner != b.cluster.owner && b.err == nil {
		b.err = fmt.Errorf("%s %s already exists and does not belong to this stack (owner: %q); awslab takes over nothing, so remove it or use another cluster", u.GetKind(), name, owner)
	}
	// The object is ours, so the program wins over an edit by hand.
	annotations := map[string]string{kube.StackAnnotation: b.cluster.owner, "pulumi.com/patchForce": "true"}
	if slices.Contains([]string{"Deployment", "StatefulSet", "Service", "Ingress", "PersistentVolumeClaim"}, u.GetKind()) {
		// Pulumi would wait for addresses and volumes that may never come first.
		annotations["pulumi.com/skipAwait"] = "true"
	}
	labels := map[string]string{kube.PartLabel: b.part}
	maps.Copy(annotations, u.GetAnnotations())
	maps.Copy(labels, u.GetLabels())
	u.SetAnnotations(annotations)
	u.SetLabels(labels)

	inputs := pulumi.Map{}
	for field, value := range u.Object {
		inputs[field] = pulumi.ToOutput(value)
	}
	if data, ok := inputs["data"]; ok && u.GetKind() == "Secret" {
		inputs["data"] = pulumi.ToSecret(data)
		opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"data"}))
	}
	gvk := u.GroupVersionKind()
	if gvk.Group == "" {
		gvk.Group = "core"
	}
	return b.Register(fmt.Sprintf("kubernetes:%s/%s:%s", gvk.Group, gvk.Version, gvk.Kind), name, inputs, opts...)
}

// Custom makes a custom resource. Its spec may hold Pulumi outputs.
func Custom(apiVersion, kind, name string, spec map[string]any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name}, "spec": spec,
	}}
}

// Plain converts a typed value for use in a custom resource or Helm values.
func (b *Builder) Plain(pointer any) map[string]any {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pointer)
	b.Fail(err)
	return fields
}

func (b *Builder) convert(object runtime.Object) *unstructured.Unstructured {
	if u, ok := object.(*unstructured.Unstructured); ok {
		return u
	}
	u := &unstructured.Unstructured{Object: b.Plain(object)}
	delete(u.Object, "status")
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	if b.Fail(err); err == nil {
		u.SetGroupVersionKind(kinds[0])
	}
	return u
}

func (b *Builder) ownerOf(u *unstructured.Unstructured) (owner string, exists bool) {
	if b.cluster.client == nil || b.err != nil {
		return "", false
	}
	gvr, _ := meta.UnsafeGuessKindToResource(u.GroupVersionKind())
	found, err := b.cluster.client.Metadata.Resource(gvr).Namespace(u.GetNamespace()).Get(b.cluster.waits, u.GetName(), metav1.GetOptions{})
	if err != nil {
		b.Fail(kube.IgnoreNotFound(err))
		return "", false
	}
	return found.Annotations[kube.StackAnnotation], true
}

// Fail keeps err, if it is the first, and registers nothing more.
func (b *Builder) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Then makes later objects depend on all earlier ones.
func (b *Builder) Then() { b.Wait("", nil) }

// Wait is Then, and also holds later objects back until check passes. A preview
// waits for nothing. A step without a name is reported only if it fails.
func (b *Builder) Wait(step string, check Check) {
	stage := b.stage
	inputs := []any{b.previous}
	for _, r := range stage {
		inputs = append(inputs, r.URN())
	}
	b.stage = nil
	b.previous = b.after(inputs, func(values []any) ([]pulumi.Resource, error) {
		if len(stage) == 0 {
			stage, _ = values[0].([]pulumi.Resource)
		}
		if check == nil || b.cluster.client == nil || b.cluster.ctx.DryRun() {
			return stage, nil
		}
		return stage, b.cluster.wait(step, b.component, check)
	})
}

// After holds later objects back until another component is ready too.
func (b *Builder) After(ready pulumi.ResourceArrayInput) {
	if ready == nil {
		return
	}
	b.Then()
	b.previous = b.after([]any{b.previous, ready}, func(values []any) ([]pulumi.Resource, error) {
		ours, _ := values[0].([]pulumi.Resource)
		theirs, _ := values[1].([]pulumi.Resource)
		return slices.Concat(ours, theirs), nil
	})
}

// Finish registers the component's outputs. The result resolves when the
// component is usable: pass it to pulumi.DependsOnInputs.
func (b *Builder) Finish(outputs pulumi.Map) (pulumi.ResourceArrayOutput, error) {
	if b.err != nil {
		b.cluster.abort(b.err)
		return b.previous, fmt.Errorf("cannot install %s: %w", b.part, b.err)
	}
	b.Then()
	all := pulumi.Map{"ready": b.previous.ApplyT(func([]pulumi.Resource) bool { return true })}
	maps.Copy(all, outputs)
	// This call blocks until the component's dependencies are ready, which would hold up its siblings.
	b.component.URN().ApplyT(func(pulumi.URN) (bool, error) { return true, b.cluster.ctx.RegisterResourceOutputs(b.component, all) })
	return b.previous, nil
}
