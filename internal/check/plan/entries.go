package plan

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/kube"
)

// disposableAnnotation marks a part that holds no data, and goes whatever the deletion policy is.
const disposableAnnotation = "platform.io/disposable"

// spec is that of the composite as it was written, or nil.
func (o *object) spec() map[string]any {
	if o == nil || o.written == nil {
		return nil
	}
	spec, _ := o.written.Object["spec"].(map[string]any)
	return spec
}

// entries has those of a Workload.
func (o *object) entries() map[string]any {
	entries, _ := o.spec()["resources"].(map[string]any)
	return entries
}

// entry has the options of the catalog entry that a part is for. A single-purpose object is its own entry.
func (o *object) entry(part string) map[string]any {
	if !o.ofCatalog() {
		return nil
	}
	if o.Kind != "Workload" {
		return o.spec()
	}
	name, _, _ := strings.Cut(part, ".")
	options, _ := o.entries()[name].(map[string]any)
	return options
}

// retains reports whether a catalog object goes from Delete to Retain, and so keeps a part that it drops at once.
func (o *object) retains(dropped *resource) bool {
	if o == nil || !o.ofCatalog() {
		return false
	}
	startsToRetain := dropped.owner.spec()["deletionPolicy"] == "Delete" && o.spec()["deletionPolicy"] != "Delete"
	ofEntry := strings.Contains(dropped.part, ".")
	return startsToRetain && ofEntry && dropped.GetAnnotations()[disposableAnnotation] != "true"
}

// discards reports whether a part is the key of a topic that stays and no longer needs it. No policy keeps that.
func (o *object) discards(dropped *resource) bool {
	entry, isKey := strings.CutSuffix(dropped.part, ".key")
	if o == nil || !o.ofCatalog() || !isKey {
		return false
	}
	return slices.ContainsFunc(o.resources, func(r *resource) bool { return r.part == entry+".main" })
}

// isMain reports whether a part is the resource or the server that a catalog entry is about.
func (r *resource) isMain() bool {
	return r.owner.ofCatalog() && (strings.HasSuffix(r.part, ".main") || isServer(r.Unstructured))
}

func (r *resource) guarded() bool {
	return r.owner.side.live && r.GetAnnotations()[kube.WrittenAnnotation] != ""
}
