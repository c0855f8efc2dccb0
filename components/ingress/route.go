package ingress

import (
	"maps"

	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
)

// RouteArgs describe an Ingress of this class that sends hosts to the port named
// "http" of a Service. It has the name of that Service.
func (o ClassOutput) RouteArgs(
	self *cluster.Part, namespace, service string, hosts pulumi.StringArrayInput,
) *networkingv1.IngressArgs {
	meta := self.Meta(namespace, service, cluster.SkipAwait())
	meta.Annotations = pulumi.All(meta.Annotations, o).ApplyT(func(values []any) map[string]string {
		annotations := maps.Clone(values[0].(map[string]string))
		maps.Copy(annotations, values[1].(Class).Annotations)
		return annotations
	}).(pulumi.StringMapOutput)

	className := o.ApplyT(Class.specName).(pulumi.StringPtrOutput)

	paths := []networkingv1.HTTPIngressPath{{
		Path:     new("/"),
		PathType: "Prefix",
		Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
			Name: service,
			Port: &networkingv1.ServiceBackendPort{Name: new("http")},
		}},
	}}
	rules := hosts.ToStringArrayOutput().ApplyT(func(hosts []string) (rules []networkingv1.IngressRule) {
		for _, host := range hosts {
			rules = append(rules, networkingv1.IngressRule{Host: &host, Http: &networkingv1.HTTPIngressRuleValue{Paths: paths}})
		}
		return rules
	}).(networkingv1.IngressRuleArrayOutput)

	return &networkingv1.IngressArgs{
		Metadata: meta,
		Spec:     networkingv1.IngressSpecArgs{IngressClassName: className, Rules: rules},
	}
}
