package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"k8s-lab.local/awslab/internal/kube"
)

// CustomArgs are the arguments of apiextensions.NewCustomResource for an object
// with a spec, which may hold Inputs.
func (p *Part) CustomArgs(
	apiVersion, kind, namespace, name string, spec map[string]any, extra ...Extra,
) *apiextensions.CustomResourceArgs {
	return &apiextensions.CustomResourceArgs{
		ApiVersion:  pulumi.String(apiVersion),
		Kind:        pulumi.String(kind),
		Metadata:    p.Meta(namespace, name, extra...),
		OtherFields: kubernetes.UntypedArgs{"spec": spec},
	}
}

// Object adds an object of any kind that arrived as YAML, given as a struct of
// k8s.io/api or unstructured. Pass Child among the options. For an object that
// the program itself describes, use the SDK's constructor.
func (p *Part) Object(object runtime.Object, opts ...pulumi.ResourceOption) (pulumi.Resource, error) {
	u, err := toUnstructured(object)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{kube.PartLabel: p.name}
	annotations := p.annotations()
	if slices.Contains([]string{"Deployment", "StatefulSet", "Service", "Ingress", "PersistentVolumeClaim"}, u.GetKind()) {
		annotations[skipAwait] = "true"
	}
	maps.Copy(labels, u.GetLabels())
	maps.Copy(annotations, u.GetAnnotations())
	u.SetLabels(labels)
	u.SetAnnotations(annotations)

	inputs := pulumi.Map{}
	for field, value := range u.Object {
		inputs[field] = pulumi.ToOutput(value)
	}
	data, ok := inputs["data"]
	if ok && u.GetKind() == "Secret" {
		inputs["data"] = pulumi.ToSecret(data)
		opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"data"}))
	}
	gvk := u.GroupVersionKind()
	token := fmt.Sprintf("kubernetes:%s/%s:%s", cmp.Or(gvk.Group, "core"), gvk.Version, gvk.Kind)
	r := &pulumi.CustomResourceState{}
	return r, p.cluster.ctx.RegisterResource(token, p.Name(u.GetNamespace(), u.GetName()), inputs, r, opts...)
}

func toUnstructured(object runtime.Object) (*unstructured.Unstructured, error) {
	if u, ok := object.(*unstructured.Unstructured); ok {
		return u, nil
	}
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	if err != nil {
		return nil, err
	}
	u := &unstructured.Unstructured{}
	u.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, err
	}
	delete(u.Object, "status")
	u.SetGroupVersionKind(kinds[0])
	return u, nil
}
