// Package guard keeps `pulumi destroy` from removing what live resources need.
//
// Pulumi knows nothing of resources made by kubectl or Argo CD, and they can
// lose their finalizers only while their provider works. The guard is an object
// that depends on everything, so that Pulumi deletes it first, and whose
// deletion the cluster refuses while any resource uses a provider config.
package guard

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Args configure the guard.
type Args struct {
	Cluster *cluster.Cluster
	// Protects has the Ready output of every other component.
	Protects []pulumi.ResourceArrayInput
}

// Guard is the installed guard.
type Guard struct {
	pulumi.ResourceState
	// Ready resolves when all that it protects is ready.
	Ready pulumi.ResourceArrayOutput
}

// New installs the guard.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Guard, error) {
	g := &Guard{}
	b, err := args.Cluster.Component(ctx, "awslab:index:Guard", name, g, opts...)
	if err != nil {
		return nil, err
	}
	for _, ready := range args.Protects {
		b.After(ready)
	}
	const advice = `'. Nothing was removed. List them with "kubectl get managed -A", and delete them or run "awslab down"'`
	rule := admission.Rule([]string{""}, []string{"configmaps"}, admissionv1.Delete)
	rule.ResourceNames = []string{kube.Guard}
	for _, config := range []admissionv1.ParamKind{
		{APIVersion: awsapi.ClusterGroup + "/v1beta1", Kind: "ProviderConfig"},
		{APIVersion: awsapi.NamespacedGroup + "/v1beta1", Kind: "ClusterProviderConfig"},
	} {
		policy, binding := admission.Deny(kube.Guard+"-"+strings.ToLower(config.Kind), rule, admissionv1.ValidatingAdmissionPolicySpec{
			ParamKind: &config,
			// With the config kind gone, there is nothing left to protect.
			FailurePolicy: new(admissionv1.Ignore),
			// In a lab, the prober writes the names of resources into these annotations.
			Variables: []admissionv1.Variable{
				{Name: "names", Expression: "oldObject.metadata.annotations[?'k8s-lab.local/in-use'].orValue('')"},
				{Name: "elsewhere", Expression: "oldObject.metadata.annotations[?'k8s-lab.local/in-use-elsewhere'].orValue('')"},
			},
			Validations: []admissionv1.Validation{{
				Expression: "params.?status.?users.orValue(0) == 0",
				MessageExpression: "'AWS resources are still in use: ' + string(params.status.users) + ' through " + config.Kind +
					" ' + params.metadata.name + (variables.names == '' ? '' : ', such as ' + variables.names) + " + advice,
			}, {
				Expression:        "variables.elsewhere == ''",
				MessageExpression: "'AWS resources are still in use: ' + variables.elsewhere + " + advice,
			}},
		})
		b.Object(policy)
		b.Object(binding)
	}
	b.Then()
	b.Object(&corev1.ConfigMap{ObjectMeta: pods.Meta(kube.CrossplaneNamespace, kube.Guard), Data: map[string]string{
		"purpose": "This object cannot be deleted while AWS resources exist, which stops a destroy before it does harm.",
	}}, b.Protected())
	g.Ready, err = b.Finish(nil)
	return g, err
}
