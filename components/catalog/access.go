package catalog

import (
	"slices"

	rbacv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/rbac/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// teamRole is the ClusterRole to bind in a team's namespaces. Kubernetes' own
// edit and admin roles include it.
const teamRole = "awslab-team"

// newNamePolicies refuses an object that would write what another of its namespace writes, or overfill a role.
// A policy compares with objects of one kind only, and that kind must be served first.
func newNamePolicies(
	ctx *pulumi.Context, self *cluster.Part, c compose.Catalog, child pulumi.ResourceOption,
) (all pulumi.ResourceArrayOutput, _ error) {
	for _, kind := range compose.Kinds() {
		variables, validations := c.Exclusive()
		if kind.Engine == "" {
			validations = append(validations, compose.RoomInRole())
		}
		policy, err := admission.NewPolicy(ctx, self, admission.Policy{
			Name:       "awslab-catalog-names-" + kind.GVR().Resource,
			Operations: []string{"CREATE", "UPDATE"}, Groups: kube.CatalogGroups, Resources: catalogResources(),
			Params:    &admissionv1.ParamKind{APIVersion: kind.GVR().GroupVersion().String(), Kind: kind.Name},
			Variables: variables, Validations: validations,
			// The API server needs up to 30 seconds to find a new kind, and would refuse every object meanwhile.
			FailOpen: true,
		}, child)
		if err != nil {
			return all, err
		}
		all = cluster.Join(all, policy)
	}
	return all, nil
}

func catalogResources() (resources []string) {
	for _, kind := range compose.Kinds() {
		resources = append(resources, kind.GVR().Resource)
	}
	return resources
}

// newAccess adds the policies and the role that say what teams may do.
func newAccess(
	ctx *pulumi.Context, self *cluster.Part, c compose.Catalog, child pulumi.ResourceOption,
) (pulumi.ResourceArrayInput, error) {
	resources := catalogResources()
	variables, validations := c.Gate()
	gate, err := admission.NewPolicy(ctx, self, admission.Policy{
		Name: "awslab-catalog", Operations: []string{"CREATE", "UPDATE"}, Groups: kube.CatalogGroups, Resources: resources,
		Variables: variables, Validations: validations,
	}, child)
	if err != nil {
		return nil, err
	}
	deletion, err := admission.NewPolicy(ctx, self, admission.Policy{
		Name: "awslab-catalog-deletion", Operations: []string{"DELETE"}, Groups: kube.CatalogGroups, Resources: resources,
		Validations: []admissionv1.Validation{compose.PolicyInForce(), compose.NoOrphans()},
	}, child)
	if err != nil {
		return nil, err
	}

	// Teams may read what is composed for them, and write only catalog objects.
	composed := []string{"iam." + awsapi.NamespacedGroup}
	for _, e := range c.Offered() {
		composed = append(composed, e.Service+"."+awsapi.NamespacedGroup)
		if e.AsTarget != nil && c.Installed(e.AsTarget.Service) {
			composed = append(composed, e.AsTarget.Service+"."+awsapi.NamespacedGroup)
		}
	}
	role, err := rbacv1.NewClusterRole(ctx, self.Name("", teamRole), &rbacv1.ClusterRoleArgs{
		Metadata: self.Meta("", teamRole, cluster.Extra{Labels: pulumi.StringMap{
			"rbac.authorization.k8s.io/aggregate-to-edit":  pulumi.String("true"),
			"rbac.authorization.k8s.io/aggregate-to-admin": pulumi.String("true"),
		}}),
		Rules: rbacv1.PolicyRuleArray{
			pods.Rule(kube.CatalogGroups, resources, "get", "list", "watch", "create", "update", "patch", "delete"),
			pods.Rule(composed, []string{"*"}, "get", "list", "watch"),
		},
	}, child)
	if err != nil {
		return nil, err
	}
	servers, err := newServerRole(ctx, self, c, child)
	return cluster.Join(gate, deletion, cluster.Created(role), servers), err
}

// newServerRole lets Crossplane compose the StatefulSets of a lab's databases and caches, and the engines' Jobs.
func newServerRole(
	ctx *pulumi.Context, self *cluster.Part, c compose.Catalog, child pulumi.ResourceOption,
) (pulumi.ResourceArrayInput, error) {
	verbs := []string{"get", "list", "watch", "create", "update", "patch", "delete"}
	var rules rbacv1.PolicyRuleArray
	if slices.ContainsFunc(c.Offered(), c.RunsServer) {
		rules = append(rules, pods.Rule([]string{"apps"}, []string{"statefulsets"}, verbs...))
	}
	if slices.ContainsFunc(c.Offered(), func(e engine.Engine) bool { return e.Job }) {
		rules = append(rules, pods.Rule([]string{"batch"}, []string{"jobs"}, verbs...))
	}
	if len(rules) == 0 {
		return cluster.Created(), nil
	}
	const name = "awslab-catalog-servers"
	role, err := rbacv1.NewClusterRole(ctx, self.Name("", name), &rbacv1.ClusterRoleArgs{
		Metadata: self.Meta("", name, cluster.Extra{Labels: pulumi.StringMap{
			"rbac.crossplane.io/aggregate-to-crossplane": pulumi.String("true"),
		}}),
		Rules: rules,
	}, child)
	if err != nil {
		return nil, err
	}
	return cluster.Created(role), nil
}
