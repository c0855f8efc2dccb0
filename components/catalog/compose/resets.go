package compose

import (
	"slices"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	table "k8s-lab.local/awslab/internal/awsapi/fields"
)

// fieldTree has the fields of a block by name, each with its own. It is nil for a field that is no block.
type fieldTree map[string]fieldTree

func treeOf(field *table.Field) fieldTree {
	if !field.IsBlock() {
		return nil
	}
	tree := fieldTree{}
	for name, child := range field.Children {
		if !child.Is(table.Secret) {
			tree[name] = treeOf(child)
		}
	}
	return tree
}

// notStored are fields that only steer the provider, so nobody can have set them in AWS.
var notStored = []string{"autoGenerateAuthToken", "autoGeneratePassword", "mfa", "skipDestroy"}

// resets lists the fields of a kind that the provider puts back to their default when a spec leaves them out.
// Tags are not among them, since each tag stands by itself.
func resets(service, kind string) fieldTree {
	root := table.Of(service, kind)
	tree := treeOf(root)
	for name := range tree {
		field := root.Child(name)
		if slices.Contains(notStored, name) || name == "tags" || field.Kept || field.Replaces || field.Required {
			delete(tree, name)
		}
	}
	return tree
}

// identityKinds are those that identity.tmpl composes and that have such fields. A test renders it to check that.
var identityKinds = map[string][]string{"iam": {"roles", "policies"}, "eks": {"podidentityassociations"}}

// resetsOf has those fields for each <service>/<Kind> that a Composition with these engines can compose.
func resetsOf(engines []engine.Engine) map[string]fieldTree {
	all := map[string]fieldTree{}
	add := func(composed map[string][]string) {
		for service, plurals := range composed {
			for _, kind := range awsapi.KindNames(service) {
				if slices.Contains(plurals, awsapi.PluralOf(service, kind)) {
					all[service+"/"+kind] = resets(service, kind)
				}
			}
		}
	}
	add(identityKinds)
	for _, e := range engines {
		add(e.Composed())
	}
	return all
}
