package pods

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	rbacv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/rbac/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
)

// Rule allows verbs on resources of some API groups.
func Rule(groups, resources []string, verbs ...string) rbacv1.PolicyRuleArgs {
	return rbacv1.PolicyRuleArgs{ApiGroups: Strings(groups...), Resources: Strings(resources...), Verbs: Strings(verbs...)}
}

// NewAccount adds a service account with rights in the whole cluster.
func NewAccount(
	ctx *pulumi.Context, self *cluster.Part, namespace, name string,
	rules rbacv1.PolicyRuleArray, child pulumi.ResourceOption,
) (pulumi.ResourceArrayInput, error) {
	account, err := corev1.NewServiceAccount(ctx, self.Name(namespace, name), &corev1.ServiceAccountArgs{
		Metadata: self.Meta(namespace, name),
	}, child)
	if err != nil {
		return nil, err
	}
	role, err := rbacv1.NewClusterRole(ctx, self.Name("", name), &rbacv1.ClusterRoleArgs{
		Metadata: self.Meta("", name),
		Rules:    rules,
	}, child)
	if err != nil {
		return nil, err
	}
	binding, err := rbacv1.NewClusterRoleBinding(ctx, self.Name("", name), &rbacv1.ClusterRoleBindingArgs{
		Metadata: self.Meta("", name),
		RoleRef: rbacv1.RoleRefArgs{
			ApiGroup: pulumi.String("rbac.authorization.k8s.io"),
			Kind:     pulumi.String("ClusterRole"),
			Name:     pulumi.String(name),
		},
		Subjects: rbacv1.SubjectArray{rbacv1.SubjectArgs{
			Kind:      pulumi.String("ServiceAccount"),
			Namespace: pulumi.String(namespace),
			Name:      pulumi.String(name),
		}},
	}, child)
	if err != nil {
		return nil, err
	}
	return cluster.Created(account, role, binding), nil
}
