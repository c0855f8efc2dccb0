// Package rules finds the faults that no schema shows: values that AWS or the provider refuses, what the stack
// does not serve, and objects that get in each other's way. Each rule is a function in the file of its subject.
package rules

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/platform/config"
)

// resource is a managed resource under examination.
type resource struct {
	managed.Resource
	*schema.Object
}

// Check applies every rule to documents and their parts. Live are the provider configs that a cluster has.
func Check(objects []*schema.Object, stack *config.Config, live []*unstructured.Unstructured) {
	configs, served := newConfigs(stack, live, objects), stack.Packages()
	var resources []resource
	for _, o := range objects {
		if o.Class == schema.ProviderConfig && o.FromCRD() {
			configs.check(o.Object)
		}
		if o.Class != schema.ManagedResource || o.Schema == nil {
			continue
		}
		r := newResource(o)
		resources = append(resources, r)
		checkValues(r)
		checkManagementPolicies(r)
		checkDocuments(r)
		if !o.FromCRD() {
			continue
		}
		checkServed(r, stack, served)
		configs.checkRef(r)
		if stack.Provider.Version == defective {
			checkDefects(r)
		}
	}
	checkRelations(resources, kube.ConfigNames(stack.Lab()))
	checkFunctions(objects, stack)
}

func newResource(o *schema.Object) resource {
	r := resource{managed.Of(o.Unstructured), o}
	r.Set = o.Source.Set
	if o.Composite != nil {
		r.Controller = o.Composite
	}
	return r
}
