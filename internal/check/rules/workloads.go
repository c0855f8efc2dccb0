package rules

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
)

// inNamespace is a name in one namespace of one kustomization.
type inNamespace struct{ set, namespace, name string }

// checkWorkloads refuses catalog objects that ask more of a role than IAM allows, or that need another's Secret.
func checkWorkloads(trees []render.Tree) {
	secrets := map[inNamespace]render.Tree{}
	for _, tree := range trees {
		if tree.GetAPIVersion() == "v1" && tree.GetKind() == "Secret" {
			secrets[inNamespace{tree.Source.Set, managed.NamespaceOf(tree.Unstructured), tree.GetName()}] = tree
		}
	}
	attached := map[inNamespace]map[string]bool{}
	for _, tree := range trees {
		if tree.Class != schema.CatalogObject || !tree.IsRendered() {
			continue
		}
		if excess := tree.Composites[0].Status[compose.PolicyExcess]; excess != nil {
			tree.Fail("spec", "the role's policy would be %v characters longer than the %d that IAM takes; give entries "+
				"the same access and actions, drop a permission set, or split the Workload", excess, awsapi.InlinePolicyLimit)
		}
		for _, part := range tree.Objects() {
			secret, taken := secrets[inNamespace{tree.Source.Set, tree.GetNamespace(), part.GetName()}]
			if taken && part.GetKind() == "Secret" {
				tree.Fail("metadata.name", "it needs the name of %s for a Secret of its own; give that one another name",
					secret.Place())
			}
			if part.GetKind() != "RolePolicyAttachment" {
				continue
			}
			name, _, _ := unstructured.NestedString(part.Object, "spec", "forProvider", "role")
			role := inNamespace{tree.Source.Set, tree.GetNamespace(), name}
			if attached[role] == nil {
				attached[role] = map[string]bool{}
			}
			attached[role][part.GetName()] = true
			if len(attached[role]) > compose.MaxAttached {
				tree.Fail("spec.workloadRef", "%s", compose.NoRoom)
			}
		}
	}
}
