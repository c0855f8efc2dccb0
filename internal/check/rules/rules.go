// Package rules finds the faults that no schema shows: values that AWS or the provider refuses, what the stack
// does not serve, and objects that get in each other's way. Each rule is a function in the file of its subject.
package rules

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/platform/config"
)

// resource is a managed resource under examination.
type resource struct {
	managed.Resource
	*schema.Object
}

// Stack is what the objects are meant for.
type Stack struct {
	*config.Config
	// Any is true if they are for no particular stack, so that nothing is known of what is installed there.
	Any bool
	// Live are the provider configs that its cluster has.
	Live []*unstructured.Unstructured
	// Thorough is false for a plan, which leaves out what depends on the stack and on the provider's version.
	Thorough bool
}

// Check applies every rule to documents and their parts.
func Check(trees []render.Tree, stack Stack) {
	checkEntries(trees, stack)
	var objects []*schema.Object
	for _, tree := range trees {
		objects = append(append(objects, tree.Object), tree.Parts...)
	}
	configs, served := newConfigs(stack, objects), stack.Packages()
	var resources []resource
	for _, o := range objects {
		if o.Class == schema.ProviderConfig && stack.Thorough {
			configs.check(o.Object)
		}
		if o.Class != schema.ManagedResource || o.Schema == nil {
			continue
		}
		r := newResource(o)
		resources = append(resources, r)
		checkValues(r)
		checkArguments(r)
		checkIDs(r)
		checkDatabase(r)
		checkManagementPolicies(r)
		checkDocuments(r)
		if stack.Thorough && stack.Provider.Version == defective {
			checkDefects(r)
		}
		if stack.Thorough && !stack.Any {
			checkServed(r, stack.Config, served)
			configs.checkRef(r)
		}
	}
	checkWriters(objects)
	checkRelations(resources, stack)
	checkDeliveries(resources, stack)
	checkProvisioner(resources, stack)
	checkReadiness(objects)
	checkPods(trees)
	checkWorkloads(trees)
	if !stack.Any {
		checkFunctions(objects, stack.Config)
	}
}

func newResource(o *schema.Object) resource {
	r := resource{managed.Of(o.Unstructured), o}
	r.Set = o.Source.Set
	if o.Composite != nil {
		r.Controller = o.Composite
	}
	return r
}
