package labtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/ui"
)

// Object is a Kubernetes object as it was last read.
type Object struct {
	*unstructured.Unstructured
	// API is the client of its kind, in its namespace.
	API dynamic.ResourceInterface
}

// Text returns a string field, such as "status.atProvider.arn", or "".
func (o *Object) Text(path string) string {
	text, _, _ := unstructured.NestedString(o.Object, strings.Split(path, ".")...)
	return text
}

// Refresh reads the object again.
func (o *Object) Refresh(ctx context.Context) error {
	live, err := o.API.Get(ctx, o.GetName(), metav1.GetOptions{})
	if err == nil {
		o.Unstructured = live
	}
	return err
}

// Ready reads the object again, and says why it is not both Ready and Synced.
func (o *Object) Ready(ctx context.Context) error {
	if err := o.Refresh(ctx); err != nil {
		return err
	}
	if o.Text("apiVersion") == "v1" {
		return nil
	}
	if o.GetKind() == "StatefulSet" {
		ready, _, _ := unstructured.NestedInt64(o.Object, "status", "readyReplicas")
		if ready == 0 {
			return errors.New("its pod is not ready; `awslab status` says why")
		}
		return nil
	}
	if o.GetKind() == "Job" {
		succeeded, _, _ := unstructured.NestedInt64(o.Object, "status", "succeeded")
		if succeeded == 0 {
			return errors.New("it has not succeeded")
		}
		return nil
	}
	return health.Resource(health.View(o.Unstructured)).Err()
}

// Objects parses YAML without applying it. Those that need a namespace and name none get this one.
func (l *Lab) Objects(namespace, text string) ([]*Object, error) {
	documents, faults := input.Parse("manifest", []byte(text))
	if len(faults) > 0 {
		return nil, faults[0]
	}
	if len(documents) == 0 {
		return nil, errors.New("the manifest has no object")
	}
	var all []*Object
	for _, d := range documents {
		gvk := d.GroupVersionKind()
		mapping, err := l.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
		if meta.IsNoMatchError(err) {
			l.mapper.Reset()
			mapping, err = l.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
		}
		how := awsapi.HowToServe(gvk.GroupKind())
		if err != nil && how != "" {
			return nil, fmt.Errorf("%w; check the version, or %s if need be, and run `awslab up`", err, how)
		}
		if err != nil {
			return nil, err
		}
		if mapping.Scope.Name() != meta.RESTScopeNameNamespace {
			d.SetNamespace("")
		} else if d.GetNamespace() == "" {
			d.SetNamespace(namespace)
		}
		all = append(all, &Object{d.Unstructured, l.Dynamic.Resource(mapping.Resource).Namespace(d.GetNamespace())})
	}
	return all, nil
}

// TryApply is Apply for a manifest that may be refused.
func (l *Lab) TryApply(t testing.TB, namespace, text string) ([]*Object, error) {
	t.Helper()
	objects, err := l.Objects(namespace, text)
	var made []*Object
	t.Cleanup(func() { l.Delete(t, made...) })
	for i := 0; i < len(objects) && err == nil; i++ {
		o := objects[i]
		_, absent := o.API.Get(t.Context(), o.GetName(), metav1.GetOptions{})
		err = kube.IgnoreNotFound(absent)
		if err == nil {
			o.Unstructured, err = kube.Apply(t.Context(), o.API, o.Unstructured)
		}
		if err == nil && absent != nil {
			made = append(made, o)
		}
	}
	return objects, err
}

// Apply applies YAML, refusing unknown fields. The objects that it makes are
// deleted when the test ends; one that already exists is only updated.
func (l *Lab) Apply(t testing.TB, namespace, text string) []*Object {
	t.Helper()
	objects, err := l.TryApply(t, namespace, text)
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	return objects
}

// ApplyAndWait is Apply and then Wait.
func (l *Lab) ApplyAndWait(t testing.TB, namespace, text string) []*Object {
	t.Helper()
	objects := l.Apply(t, namespace, text)
	l.Wait(t, objects...)
	return objects
}

// Wait returns when managed resources and catalog objects are Ready and Synced.
func (l *Lab) Wait(t testing.TB, objects ...*Object) {
	t.Helper()
	l.each(t, objects, func(ctx context.Context, o *Object) error {
		unready := o.Ready(ctx)
		if unready != nil && health.View(o.Unstructured).CreateRefused() {
			return errors.Join(unready, l.endGrace(ctx, o))
		}
		return unready
	})
}

// Parts reads what a catalog object or another composite has composed.
func (l *Lab) Parts(t testing.TB, o *Object) []*Object {
	t.Helper()
	err := o.Refresh(t.Context())
	var parts []*Object
	if err == nil {
		parts, err = l.parts(o)
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		err = parts[i].Refresh(t.Context())
	}
	if err != nil {
		t.Fatal(ui.Text(fmt.Sprintf("cannot read the parts of %s %s: %s", o.GetKind(), o.GetName(), err)))
	}
	return parts
}

// parts are those that o named when it was last read. They are not read yet.
func (l *Lab) parts(o *Object) ([]*Object, error) {
	refs := health.View(o.Unstructured).Parts()
	if len(refs) == 0 {
		return nil, nil
	}
	var text strings.Builder
	for _, ref := range refs {
		fmt.Fprintf(&text, "---\n{apiVersion: %q, kind: %q, metadata: {name: %q, namespace: %q}}\n",
			ref.APIVersion, ref.Kind, ref.Name, ref.Namespace)
	}
	return l.Objects(o.GetNamespace(), text.String())
}

// Delete deletes objects, and returns when they have gone, and the parts of catalog objects too.
func (l *Lab) Delete(t testing.TB, objects ...*Object) {
	t.Helper()
	if l.MustRest && !t.Failed() {
		l.AtRest(t, objects...)
	}
	// Not in the foreground: Crossplane may still be composing an object, and would make a deleted part again.
	var catalog []*Object
	l.EndGrace(t, objects...)
	l.each(t, objects, func(ctx context.Context, o *Object) error {
		err := o.API.Delete(ctx, o.GetName(), metav1.DeleteOptions{})
		if err == nil && slices.Contains(kube.CatalogGroups, o.GroupVersionKind().Group) {
			catalog = append(catalog, o)
		}
		return kube.IgnoreNotFound(err)
	})
	gone := func(ctx context.Context, o *Object) error {
		if err := o.Refresh(ctx); err != nil {
			return kube.IgnoreNotFound(err)
		}
		return errors.Join(errors.New("it has not gone"), l.endGrace(ctx, o))
	}
	l.each(t, objects, gone)
	for _, o := range catalog {
		// A part of a kind that is not served has made nothing.
		parts, err := l.parts(o)
		if err != nil && !meta.IsNoMatchError(err) {
			t.Fatal(ui.Text(err.Error()))
		}
		l.each(t, parts, gone)
	}
}

// each waits until check has held for every object. At the limit it shows the one that is stuck.
func (l *Lab) each(t testing.TB, objects []*Object, check func(context.Context, *Object) error) {
	t.Helper()
	err := kube.Poll(context.Background(), l.Timeout, func(ctx context.Context) error {
		for ; len(objects) > 0; objects = objects[1:] {
			if err := check(ctx, objects[0]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		stuck := objects[0]
		t.Fatal(ui.Text(fmt.Sprintf("%s %s: %s\n%s", stuck.GetKind(), stuck.GetName(), err, l.describe(stuck))))
	}
}

func (l *Lab) describe(o *Object) string {
	shown := o.DeepCopy()
	shown.SetManagedFields(nil)
	if shown.GetKind() == "Secret" {
		shown.Object = nil
	}
	text, _ := yaml.Marshal(shown.Object)
	about := metav1.ListOptions{FieldSelector: "involvedObject.uid=" + string(o.GetUID())}
	events, err := l.Kube.CoreV1().Events("").List(context.Background(), about)
	for i := 0; err == nil && i < len(events.Items); i++ {
		text = fmt.Appendf(text, "event %s: %s\n", events.Items[i].Reason, events.Items[i].Message)
	}
	parts, err := l.parts(o)
	if err != nil {
		text = fmt.Appendf(text, "cannot list its parts: %s\n", err)
	}
	for _, part := range parts {
		err := part.Ready(context.Background())
		if kube.IgnoreNotFound(err) != nil {
			text = fmt.Appendf(text, "part %s %s: %s\n", part.GetKind(), part.GetName(), err)
		} else if err == nil && o.GetDeletionTimestamp() != nil {
			text = fmt.Appendf(text, "part %s %s has not gone\n", part.GetKind(), part.GetName())
		}
	}
	return string(text)
}
