// Package adopt writes manifests for resources that were made outside Kubernetes.
package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// Importer finds what Kubernetes does not manage yet.
type Importer struct {
	Client   *kube.Client
	AWS      aws.Config
	Services []string
	// MissingKinds are those that the emulator lacks.
	MissingKinds []string
	Namespace    string
	// Managed manifests describe their resource in full. Others only observe it.
	Managed bool
	// ShowSecrets lets a managed function's manifest have the values of its environment.
	ShowSecrets bool
	Timeout     time.Duration
	// Warn is called from many goroutines.
	Warn func(string)
}

// search returns those resources, and a line for each reason why others were left out.
func (i Importer) search(ctx context.Context) (_ []found, omitted []string, _ error) {
	search := &finder{Importer: i, records: map[string][]*record{}, omitted: map[string][]string{}}
	all, err := search.find(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, reason := range slices.Sorted(maps.Keys(search.omitted)) {
		kinds := slices.Compact(slices.Sorted(slices.Values(search.omitted[reason])))
		omitted = append(omitted, strings.Join(kinds, ", ")+": "+reason)
	}
	return all, omitted, nil
}

// Manifests returns one object for each such resource, and a line for each reason why others were left out.
func (i Importer) Manifests(ctx context.Context) (objects []*unstructured.Unstructured, omitted []string, _ error) {
	all, omitted, err := i.search(ctx)
	if err != nil {
		return nil, nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for _, f := range all {
		object := i.observer(f)
		objects = append(objects, object)
		if i.Managed && f.kind.Listing.ObserveOnly != "" {
			i.Warn(fmt.Sprintf("the manifest of %s %s only observes it, since %s", f.kind, f.externalName,
				f.kind.Listing.ObserveOnly))
		} else if i.Managed {
			group.Go(func() error { return i.describe(groupCtx, f, object) })
		}
	}
	return objects, omitted, group.Wait()
}

func (i Importer) observer(f found) *unstructured.Unstructured {
	forProvider := map[string]any{}
	for field, value := range f.spec {
		if value != "" {
			forProvider[field] = value
		}
	}
	if f.region != "" {
		forProvider["region"] = f.region
	}
	spec := map[string]any{"managementPolicies": []any{"Observe"}, "forProvider": forProvider}
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(f.kind.GVK(true))
	object.SetNamespace(i.Namespace)
	object.SetName(f.name)
	object.SetAnnotations(map[string]string{awsapi.ExternalName: f.externalName})
	return object
}

// observe lets the provider observe a resource for a moment, and returns what it saw.
func (i Importer) observe(ctx context.Context, f found) (observed map[string]any, err error) {
	probe := i.observer(f)
	probe.SetNamespace(kube.CrossplaneNamespace)
	probe.SetName("")
	probe.SetGenerateName("awslab-import-")
	resources := i.Client.Dynamic.Resource(f.kind.GVR(true)).Namespace(kube.CrossplaneNamespace)
	probe, err = resources.Create(ctx, probe, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	name := probe.GetName()
	defer func() {
		ctx := context.WithoutCancel(ctx)
		// Until it has gone, another import would take the resource for a managed one.
		err = errors.Join(err, kube.Poll(ctx, i.Timeout, func(ctx context.Context) error {
			if err := resources.Delete(ctx, name, metav1.DeleteOptions{}); err != nil {
				return kube.IgnoreNotFound(err)
			}
			return errors.New("the observer " + name + " has not gone")
		}))
	}()
	err = kube.Poll(ctx, i.Timeout, func(ctx context.Context) (err error) {
		probe, err = resources.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		return health.Resource(health.View(probe)).Err()
	})
	if err != nil {
		return nil, fmt.Errorf("cannot observe %s %s: %w", f.kind.Name, f.externalName, err)
	}
	atProvider, _, _ := unstructured.NestedMap(probe.Object, "status", "atProvider")
	observed = map[string]any{}
	maps.Copy(observed, atProvider)
	return observed, nil
}

// describe makes what the provider sees of a resource the object's spec. The provider then finds nothing to change.
func (i Importer) describe(ctx context.Context, f found, object *unstructured.Unstructured) error {
	observed, err := i.observe(ctx, f)
	if err != nil {
		return err
	}
	crd, err := i.Client.Dynamic.Resource(kube.CRDs).Get(ctx,
		f.kind.GVR(true).GroupResource().String(), metav1.GetOptions{})
	if err != nil {
		return err
	}
	var definition extv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(crd.Object, &definition); err != nil {
		return err
	}
	variables, _, _ := unstructured.NestedMap(observed, "environment", "variables")
	if len(variables) > 0 {
		has := fmt.Sprintf("function %s has environment variables (%s), which may be passwords", f.externalName,
			strings.Join(slices.Sorted(maps.Keys(variables)), ", "))
		if !i.ShowSecrets {
			// A managed function whose manifest lacked them would lose them.
			i.Warn(has + ", so its manifest only observes it; --show-secrets prints them, and manages it")
			return nil
		}
		i.Warn(has + "; their values are in the output, so check it before you commit it")
	}
	for field := range strings.FieldsSeq(f.kind.Listing.Drop) {
		delete(observed, field)
	}
	if f.region != "" {
		observed["region"] = f.region
	}
	object.Object["spec"] = map[string]any{"forProvider": settable(observed,
		definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"])}
	return nil
}

// settable keeps what a spec can hold, and is nil if that is nothing.
func settable(value any, schema extv1.JSONSchemaProps) any {
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			if schema.AdditionalProperties != nil {
				// A map, such as that of tags, is kept whole.
				break
			}
			field, known := schema.Properties[name]
			v[name] = settable(child, field)
			if !known || v[name] == nil {
				delete(v, name)
			}
		}
		if len(v) == 0 {
			return nil
		}
	case []any:
		for i := 0; i < len(v) && schema.Items != nil; i++ {
			v[i] = settable(v[i], *schema.Items.Schema)
		}
		v = slices.DeleteFunc(v, func(item any) bool { return item == nil })
		if len(v) == 0 {
			return nil
		}
		return v
	case string:
		if v == "" {
			return nil
		}
	}
	return value
}
