package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
)

// resolve fills plain fields from their references and selectors: once, unless
// the policy says Always.
func (k *kind) resolve(ctx context.Context, mg resource.Managed) error {
	o := mg.(object)
	before := o.DeepCopyObject().(object)
	for _, spec := range []map[string]any{o.parameters().ForProvider, o.parameters().InitProvider} {
		err := table.Each(k.fields, spec, func(f table.Field, holder map[string]any) error {
			if f.Ref == nil {
				return nil
			}
			if err := k.resolveField(ctx, o, f, holder); err != nil {
				return fmt.Errorf("cannot resolve references: %s: %w", f.Name, err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if reflect.DeepEqual(before.parameters(), o.parameters()) {
		return nil
	}
	// Like the real provider, this applies only what has changed.
	// So a later resolution drops the fields of an earlier one.
	before.common().TypeMeta = metav1.TypeMeta{}
	o.GetObjectKind().SetGroupVersionKind(k.gvk)
	patch, err := client.MergeFrom(before).Data(o)
	if err != nil {
		return err
	}
	return k.client.Patch(ctx, o, client.RawPatch(types.ApplyPatchType, patch),
		client.FieldOwner("managed.crossplane.io/api-simple-reference-resolver"), client.ForceOwnership)
}

func (k *kind) resolveField(ctx context.Context, o object, f table.Field, holder map[string]any) error {
	many, unset := f.Type.IsCollectionType(), terraform.Zero(holder[f.Name])
	given, _ := holder[f.Name].([]any)
	if slices.Contains(given, any("")) {
		// The real provider turns it into a null, which the API server refuses.
		return errors.New("the list has an empty item")
	}
	refs := table.Blocks(holder[f.Ref.Field])
	if fields, ok := holder[f.Ref.Selector].(map[string]any); ok {
		var selector xpv2.NamespacedSelector
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &selector); err != nil {
			return err
		}
		always := selector.Policy.IsResolvePolicyAlways()
		if always || (unset && refs == nil) {
			selected, err := k.choose(ctx, o, f.Ref, selector)
			if err != nil || (selected == nil && selector.Policy.IsResolutionPolicyOptional()) {
				return err
			}
			if selected == nil {
				return errors.New("no resources matched selector")
			}
			holder[f.Ref.Field] = allOrFirst(selected, many)
			refs, unset = table.Blocks(holder[f.Ref.Field]), true
		}
	}
	var values []any
	for _, fields := range refs {
		var ref xpv2.NamespacedReference
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &ref); err != nil {
			return err
		}
		if !unset && !ref.Policy.IsResolvePolicyAlways() {
			return nil
		}
		key := client.ObjectKey{Namespace: cmp.Or(ref.Namespace, o.GetNamespace()), Name: ref.Name}
		value, err := k.lookUp(ctx, key, f.Ref)
		if err != nil && !ref.Policy.IsResolutionPolicyOptional() {
			return err
		}
		if err == nil {
			values = append(values, value)
		}
	}
	if values != nil {
		holder[f.Name] = allOrFirst(values, many)
	}
	return nil
}

func allOrFirst(values []any, all bool) any {
	if all {
		return values
	}
	return values[0]
}

func (k *kind) choose(ctx context.Context, o object, ref *table.Ref, selector xpv2.NamespacedSelector) ([]any, error) {
	candidates := &unstructured.UnstructuredList{}
	candidates.SetGroupVersionKind(ref.Kind.GVK(k.namespaced))
	namespace := client.InNamespace(cmp.Or(selector.Namespace, o.GetNamespace()))
	if err := k.GetAPIReader().List(ctx, candidates, client.MatchingLabels(selector.MatchLabels), namespace); err != nil {
		return nil, err
	}
	slices.SortFunc(candidates.Items, func(a, b unstructured.Unstructured) int {
		return strings.Compare(a.GetName(), b.GetName())
	})
	var refs []any
	for _, candidate := range candidates.Items {
		if selector.MatchControllerRef != nil && *selector.MatchControllerRef && !meta.HaveSameController(o, &candidate) {
			continue
		}
		found := map[string]any{"name": candidate.GetName()}
		if k.namespaced {
			found["namespace"] = candidate.GetNamespace()
		}
		refs = append(refs, found)
	}
	return refs, nil
}

func (k *kind) lookUp(ctx context.Context, key client.ObjectKey, ref *table.Ref) (string, error) {
	target := &unstructured.Unstructured{}
	target.SetGroupVersionKind(ref.Kind.GVK(k.namespaced))
	if err := k.GetAPIReader().Get(ctx, key, target); err != nil {
		return "", fmt.Errorf("cannot get referenced resource: %w", err)
	}
	path := []string{"status", "atProvider", ref.Value}
	if field, ok := strings.CutPrefix(ref.Value, "spec:"); ok {
		path = []string{"spec", "forProvider", field}
	} else if ref.Value == "ext" {
		path = []string{"metadata", "annotations", meta.AnnotationKeyExternalName}
	}
	value, _, _ := unstructured.NestedString(target.Object, path...)
	if value == "" {
		return "", errors.New("referenced field was empty (referenced resource may not yet be ready)")
	}
	return value, nil
}
