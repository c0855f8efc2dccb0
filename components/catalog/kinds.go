package catalog

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// nameOf is the name of a kind's definition and of its Composition.
func nameOf(kind compose.Kind) string { return kind.GVR().GroupResource().String() }

func composition(
	self *cluster.Part, kind compose.Kind, template pulumi.StringInput,
) *apiextensions.CustomResourceArgs {
	return self.CustomArgs("apiextensions.crossplane.io/v1", "Composition", "", nameOf(kind), map[string]any{
		"compositeTypeRef": map[string]any{"apiVersion": kind.GVR().GroupVersion().String(), "kind": kind.Name},
		"mode":             "Pipeline",
		"pipeline": []any{map[string]any{
			"step":        "compose",
			"functionRef": map[string]any{"name": kube.Function},
			"credentials": []any{map[string]any{
				"name": "seed", "source": "Secret", "secretRef": map[string]any{"namespace": namespace, "name": seedSecret},
			}},
			"input": map[string]any{
				"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate",
				"source": "Inline", "inline": map[string]any{"template": template},
			},
		}},
	})
}

// template is a kind's Go template. It is secret if one of the Inputs is.
func template(args Args, kind compose.Kind) pulumi.StringOutput {
	return pulumi.All(
		args.OIDCIssuer, args.ClusterName, args.PermissionsBoundaryARN, args.SubnetIDs, args.SecurityGroupIDs,
	).ApplyT(func(values []any) (string, error) {
		// An Input that is not set resolves to nil.
		var in compose.Infrastructure
		issuer, _ := values[0].(string)
		in.OIDCIssuer = awsapi.IssuerName(issuer)
		in.ClusterName, _ = values[1].(string)
		in.PermissionsBoundaryARN, _ = values[2].(string)
		in.SubnetIDs, _ = values[3].([]string)
		in.SecurityGroupIDs, _ = values[4].([]string)
		return args.Catalog.On(in).Template(kind)
	}).(pulumi.StringOutput)
}

func definition(
	self *cluster.Part, c compose.Catalog, kind compose.Kind, typed *extv1.JSONSchemaProps, categories ...any,
) (*apiextensions.CustomResourceArgs, error) {
	schema, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, err
	}
	names := map[string]any{"kind": kind.Name, "plural": kind.GVR().Resource}
	if len(categories) > 0 {
		names["categories"] = categories
	}
	spec := map[string]any{
		"group": kind.Group, "scope": "Namespaced", "names": names,
		"enforcedCompositionRef": map[string]any{"name": nameOf(kind)},
		"versions": []any{map[string]any{
			"name": compose.Version, "served": true, "referenceable": true,
			"schema": map[string]any{"openAPIV3Schema": schema},
		}},
	}
	recorded := cluster.Extra{Annotations: pulumi.StringMap{namingAnnotation: pulumi.String(c.Naming())}}
	apiVersion := kube.XRDs.GroupVersion().String()
	return self.CustomArgs(apiVersion, "CompositeResourceDefinition", "", nameOf(kind), spec, recorded), nil
}
