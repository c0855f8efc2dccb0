// Package guard keeps `pulumi destroy` from removing what live resources need.
//
// Pulumi knows nothing of resources made by kubectl or Argo CD, and they can
// lose their finalizers only while their provider works. The guard is an object
// that depends on everything, so that Pulumi deletes it first, and whose
// deletion the cluster refuses while any resource uses a provider config.
package guard

import (
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Args configure the guard. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// Protects has the Ready output of more components than those declared on Cluster so far, which
	// the guard always protects. pulumi.DependsOn does the same.
	Protects []pulumi.ResourceArrayInput
}

// Guard is the installed guard.
type Guard struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when all that it protects is ready.
	Ready pulumi.ResourceArrayOutput
}

// New installs the guard.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Guard, error) {
	g := &Guard{}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:Guard", name, &g.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	protected := cluster.Join(args.Cluster.Declared(), cluster.Join(args.Protects...))
	var policies []pulumi.ResourceArrayInput
	for _, config := range awsapi.ClusterWideConfigs() {
		policy, err := admission.NewPolicy(ctx, self, refuseWhileInUse(config), self.Child(self.Start, protected))
		if err != nil {
			return nil, err
		}
		policies = append(policies, policy)
	}
	object, err := corev1.NewConfigMap(ctx, self.Name(kube.CrossplaneNamespace, kube.Guard), &corev1.ConfigMapArgs{
		Metadata: self.Meta(kube.CrossplaneNamespace, kube.Guard),
		Data: pulumi.StringMap{"purpose": pulumi.String(
			"This object cannot be deleted while AWS resources exist, which stops a destroy before it does harm.",
		)},
	}, self.Child(policies...), self.Protected())
	if err != nil {
		return nil, err
	}
	g.Ready = cluster.Created(object)
	g.Usable, err = self.Finish(g.Ready, nil)
	return g, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (g *Guard) URN() pulumi.URNOutput { return g.Usable.URN() }

// refuseWhileInUse refuses the guard's deletion while a config of one kind has users.
func refuseWhileInUse(config schema.GroupVersionKind) admission.Policy {
	const advice = `'. Nothing was removed. List them with "kubectl get managed -A", and delete them or run "awslab down"'`
	return admission.Policy{
		Name:       kube.Guard + "-" + strings.ToLower(config.Kind),
		Operations: []string{"DELETE"},
		Groups:     []string{""},
		Resources:  []string{"configmaps"},
		ObjectName: kube.Guard,
		Params:     &admissionv1.ParamKind{APIVersion: config.GroupVersion().String(), Kind: config.Kind},
		// With the config kind gone, there is nothing left to protect.
		FailOpen: true,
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
	}
}
