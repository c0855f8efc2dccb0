package render

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/schema"
)

// usesOthers reports whether what a Workload becomes depends on other Workloads.
func usesOthers(o *schema.Object) bool { return o.Get("spec.uses") != nil }

// ownersFor returns the Workloads that o uses: those in the files, or else those in the cluster.
func (r *renderer) ownersFor(o *schema.Object) (owners []*unstructured.Unstructured) {
	for _, name := range compose.Owners(o.Unstructured) {
		if owner := r.owner(name, o.Source.Set); owner != nil {
			owners = append(owners, owner)
		}
	}
	return owners
}

// owner prefers the Workload of the same kustomization. It is nil if there is none, or none that can be rendered.
func (r *renderer) owner(name types.NamespacedName, set string) *unstructured.Unstructured {
	written := r.catalog.workloads[name]
	if len(written) == 0 && r.Live != nil {
		wanted := &unstructured.Unstructured{}
		wanted.SetGroupVersionKind(workloadKind)
		wanted.SetNamespace(name.Namespace)
		wanted.SetName(name.Name)
		live, _ := r.Live(wanted, "")
		return live
	}
	if len(written) == 0 {
		return nil
	}
	inSet := slices.IndexFunc(written, func(o *schema.Object) bool { return o.Source.Set == set })
	owner := written[max(0, inSet)]
	if !r.canRender(owner) {
		return nil
	}
	// The templates may write into what they are given.
	return owner.DeepCopy()
}

// warnOfUses renders each use alone, to tell which of them keep a Workload from being Ready. It only warns, since
// the cluster admits such a Workload and its owner may be in other files.
func warnOfUses(o *schema.Object, templates *compose.Renderer) {
	uses, _ := o.Get("spec.uses").(map[string]any)
	for name, use := range uses {
		alone := o.DeepCopy()
		alone.Object["spec"] = map[string]any{
			"deletionPolicy": "Retain", "uses": map[string]any{name: use}, "resources": subscribersOf(o, name),
		}
		result, err := templates.Render(alone)
		if err == nil && result.Error != "" {
			o.Warn("spec.uses."+name, "by these files, it would not be Ready: %s", result.Error)
		}
	}
}

// subscribersOf returns the entries that a use subscribes to its topic, each with only its engine and region.
func subscribersOf(o *schema.Object, use string) map[string]any {
	entries := map[string]any{}
	queues, _ := o.Get("spec.uses." + use + ".subscribers").([]any)
	for _, queue := range queues {
		name, _ := queue.(string)
		entries[name] = map[string]any{"engine": "sqs", "region": o.Text("spec.resources." + name + ".region")}
	}
	return entries
}
