package snapshot

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
)

var jobKind = schema.GroupKind{Group: "batch", Kind: "Job"}

// isServer reports whether an object is the StatefulSet of a database or cache.
func isServer(o *unstructured.Unstructured) bool {
	return o.GetKind() == "StatefulSet" && text(o, "spec", "selector", "matchLabels", kube.ServerLabel) != ""
}

// clean removes from an object what its cluster has chosen, and another would refuse or choose anew.
func clean(o *unstructured.Unstructured) {
	remove := func(path ...string) { unstructured.RemoveNestedField(o.Object, path...) }
	remove("metadata", "annotations", kube.RetryAnnotation)
	if len(o.GetAnnotations()) == 0 {
		remove("metadata", "annotations")
	}
	// A composite has its settings in one of two places. Unless it is pinned, it follows its Composition.
	for _, settings := range [][]string{{"spec"}, {"spec", "crossplane"}} {
		if text(o, slices.Concat(settings, []string{"compositionUpdatePolicy"})...) != "Manual" {
			remove(slices.Concat(settings, []string{"compositionRevisionRef"})...)
		}
	}
	switch keyOf(o).kind {
	case schema.GroupKind{Kind: "Service"}:
		if text(o, "spec", "clusterIP") != "None" {
			remove("spec", "clusterIP")
			remove("spec", "clusterIPs")
		}
	case schema.GroupKind{Kind: "PersistentVolumeClaim"}:
		remove("spec", "volumeName")
		remove("metadata", "annotations", "pv.kubernetes.io/bind-completed")
		remove("metadata", "annotations", "volume.kubernetes.io/selected-node")
	case jobKind:
		remove("spec", "selector")
		remove("spec", "manualSelector")
		for _, label := range []string{"controller-uid", batchv1.ControllerUidLabel} {
			remove("metadata", "labels", label)
			remove("spec", "template", "metadata", "labels", label)
		}
	}
	if isServer(o) {
		remove("spec", "replicas")
	}
}
