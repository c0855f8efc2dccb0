package catalog

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/internal/kube"
)

// TeamRole is the ClusterRole to bind in a team's namespaces. Kubernetes' own
// edit and admin roles include it.
const TeamRole = "awslab-team"

func access(b *cluster.Builder, c compose.Catalog) {
	var resources []string
	for _, kind := range compose.Kinds() {
		resources = append(resources, kind.GVR().Resource)
	}
	deny := func(name string, spec admissionv1.ValidatingAdmissionPolicySpec, operations ...admissionv1.OperationType) {
		policy, binding := admission.Deny(name, admission.Rule(kube.CatalogGroups, resources, operations...), spec)
		b.Object(policy)
		b.Object(binding)
	}
	variables, validations := c.Gate()
	deny("awslab-catalog", admissionv1.ValidatingAdmissionPolicySpec{Variables: variables, Validations: validations}, admissionv1.Create, admissionv1.Update)
	// The parts act on the policy that they have, which for a moment may be the old one.
	deny("awslab-catalog-deletion", admissionv1.ValidatingAdmissionPolicySpec{Validations: []admissionv1.Validation{{
		Expression: "has(oldObject.metadata.deletionTimestamp) || oldObject.?status.?deletionPolicy.orValue(oldObject.spec.deletionPolicy) == oldObject.spec.deletionPolicy",
		Message:    "its new spec.deletionPolicy is not in force yet; delete it once status.deletionPolicy says the same",
	}}}, admissionv1.Delete)

	// Teams may look at what is composed for them, and write only catalog objects.
	composed := []string{"iam.aws.m.upbound.io"}
	for _, e := range c.Offered() {
		composed = append(composed, e.Service+".aws.m.upbound.io")
	}
	b.Object(&rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: TeamRole, Labels: map[string]string{
			"rbac.authorization.k8s.io/aggregate-to-edit": "true", "rbac.authorization.k8s.io/aggregate-to-admin": "true",
		}},
		Rules: []rbacv1.PolicyRule{
			{APIGroups: kube.CatalogGroups, Resources: resources, Verbs: []string{"get", "list", "watch", "create", "update", "patch", "delete"}},
			{APIGroups: composed, Resources: []string{"*"}, Verbs: []string{"get", "list", "watch"}},
		},
	})
}
