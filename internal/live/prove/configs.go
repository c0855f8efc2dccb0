package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/live/trial"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/ui"
)

// withoutReplacedConfigs leaves out the provider configs whose names lead to the lab, and the Secrets with their keys.
func (p *prover) withoutReplacedConfigs(documents []input.Document) []input.Document {
	keys := map[types.NamespacedName]bool{}
	documents = slices.DeleteFunc(documents, func(d input.Document) bool {
		if !awsapi.IsConfigGroup(d.GroupVersionKind().Group) || !slices.Contains(p.Config.ProviderConfigs, d.GetName()) {
			return false
		}
		ref, _, _ := unstructured.NestedStringMap(d.Object, "spec", "credentials", "secretRef")
		keys[types.NamespacedName{Namespace: cmp.Or(ref["namespace"], d.GetNamespace()), Name: ref["name"]}] = true
		p.Out.SayOnce(fmt.Sprintf("The lab's own config takes the place of %s %s.", d.GetKind(), ui.Line(d.GetName())))
		return true
	})
	return slices.DeleteFunc(documents, func(d input.Document) bool {
		return d.Is(input.SecretKind) && keys[types.NamespacedName{Namespace: d.GetNamespace(), Name: d.GetName()}]
	})
}

// namespacedConfigs returns a copy of the lab's provider config, with its Secret, for each namespace in which a
// resource names a ProviderConfig of awslab:providerConfigs. The stack itself makes only those for the whole cluster.
func (p *prover) namespacedConfigs(ctx context.Context, documents []input.Document, render trial.Renderer) ([]input.Document, error) {
	if len(p.Config.ProviderConfigs) == 0 {
		return nil, nil
	}
	var copies []input.Document
	known := renderer{checker: p.checker, platform: slices.Concat(documents, p.platform)}
	seen := map[types.NamespacedName]bool{}
	for _, d := range (&input.Input{Documents: documents}).Copy(p.namespace).Documents {
		objects := []*unstructured.Unstructured{d.Unstructured}
		if known.definition(d.GroupVersionKind().GroupKind()) != nil {
			// The trial reports a composite that cannot be rendered.
			objects, _ = render(ctx, d)
		}
		for _, u := range objects {
			ref := managed.Of(u).Config()
			name := types.NamespacedName{Namespace: managed.NamespaceOf(u), Name: cmp.Or(ref.Name, awsapi.DefaultConfig)}
			if !managed.Is(u) || name.Namespace == "" || ref.Kind != awsapi.ConfigKind || seen[name] ||
				!slices.Contains(p.Config.ProviderConfigs, name.Name) {
				continue
			}
			seen[name] = true
			made, err := p.copyConfig(ctx, name)
			if err != nil {
				return nil, err
			}
			for _, object := range made {
				d.Unstructured = object
				copies = append(copies, d)
			}
		}
	}
	return copies, nil
}

// copyConfig returns a ProviderConfig and its Secret, or nothing if the lab has a config of that name.
func (p *prover) copyConfig(ctx context.Context, name types.NamespacedName) ([]*unstructured.Unstructured, error) {
	_, err := p.Client.Dynamic.Resource(kube.NamespacedConfigs).Namespace(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
	if !apierrors.IsNotFound(err) {
		return nil, err
	}
	own, err := p.Client.Dynamic.Resource(kube.ClusterProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	ref, _, _ := unstructured.NestedStringMap(own.Object, "spec", "credentials", "secretRef")
	keys, err := p.Client.CoreV1().Secrets(ref["namespace"]).Get(ctx, ref["name"], metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	ref["namespace"], ref["name"] = name.Namespace, "awslab-test-"+name.Name
	secret := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"namespace": name.Namespace, "name": ref["name"]},
		"stringData": map[string]any{ref["key"]: string(keys.Data[ref["key"]])},
	}}
	config := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": own.GetAPIVersion(), "kind": awsapi.ConfigKind, "spec": own.Object["spec"],
		"metadata": map[string]any{"namespace": name.Namespace, "name": name.Name},
	}}
	return []*unstructured.Unstructured{secret, config},
		unstructured.SetNestedStringMap(config.Object, ref, "spec", "credentials", "secretRef")
}
