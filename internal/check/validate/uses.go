package validate

import (
	"cmp"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/components/catalog/compose"
)

var workloadKind = compose.Kinds()[0].GVR().GroupVersion().WithKind(compose.Kinds()[0].Name)

func (c *catalog) learnWorkloads(objects []object) {
	c.workloads = map[types.NamespacedName][]object{}
	for _, o := range objects {
		if o.GroupVersionKind() == workloadKind {
			name := types.NamespacedName{Namespace: cmp.Or(o.GetNamespace(), "default"), Name: o.GetName()}
			c.workloads[name] = append(c.workloads[name], o)
		}
	}
}

// ownersFor returns the Workloads that o uses: those in the files, or else those in the cluster.
func (c *Checker) ownersFor(o object) (owners []*unstructured.Unstructured) {
	for _, name := range compose.Owners(o.Unstructured) {
		if owner := c.owner(name, o.source.Set); owner != nil {
			owners = append(owners, owner)
		}
	}
	return owners
}

// owner prefers the Workload of the same kustomization. It is nil if there is none, or none that is valid.
func (c *Checker) owner(name types.NamespacedName, set string) *unstructured.Unstructured {
	written := c.catalog.workloads[name]
	if len(written) == 0 && c.Live != nil {
		wanted := &unstructured.Unstructured{}
		wanted.SetGroupVersionKind(workloadKind)
		wanted.SetNamespace(name.Namespace)
		wanted.SetName(name.Name)
		live, _ := c.Live(wanted, "")
		return live
	}
	if len(written) == 0 {
		return nil
	}
	// It may come later in the files, so a copy is checked and given its defaults.
	document := written[max(0, slices.IndexFunc(written, func(o object) bool { return o.source.Set == set }))].source
	document.Unstructured = document.DeepCopy()
	copied := newObject(document)
	copied.SetNamespace(name.Namespace)
	if c.catalog.schemas[workloadKind.Kind].check(copied); copied.failed() {
		return nil
	}
	return copied.Unstructured
}

var missingGrant = regexp.MustCompile(`uses\.([a-z0-9-]+): (.+?\.grants)`)

// warnOfMissingGrants only warns, since the cluster admits such a Workload and its owner may be in other files.
func warnOfMissingGrants(o object, result compose.Result) {
	for _, m := range missingGrant.FindAllStringSubmatch(result.Error, -1) {
		o.warn("spec.uses."+m[1], "by these files, it would not be Ready: %s", m[2])
	}
}
