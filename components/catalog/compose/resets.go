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

// resetsOf has those fields for each <service>/<Kind> that a kind of the catalog can compose.
func resetsOf(engines []engine.Engine) map[string]fieldTree {
	plurals := map[string][]string{"iam": {"roles", "policies"}, "eks": {"podidentityassociations"}}
	for _, e := range engines {
		plurals[e.Service] = append(plurals[e.Service], e.Resources...)
		if e.AsTarget != nil {
			plurals[e.AsTarget.Service] = append(plurals[e.AsTarget.Service], e.AsTarget.Resources...)
		}
	}
	all := map[string]fieldTree{}
	for service, composed := range plurals {
		for _, name := range awsapi.KindNames(service) {
			if slices.Contains(composed, awsapi.PluralOf(service, name)) {
				all[service+"/"+name] = resets(service, name)
			}
		}
	}
	return all
}
