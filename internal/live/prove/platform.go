package prove

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
)

// readPlatform returns a cluster's XRDs, Compositions and EnvironmentConfigs, as their authors would write them.
func readPlatform(ctx context.Context, c *kube.Client) (all []input.Document, _ error) {
	for _, gvr := range []schema.GroupVersionResource{kube.XRDs, kube.Compositions, kube.EnvironmentConfigs} {
		objects, err := kube.List[*unstructured.Unstructured](ctx, c, gvr, "")
		if err != nil {
			return nil, err
		}
		for _, live := range objects {
			data, err := asWritten(live).MarshalJSON()
			if err != nil {
				return nil, err
			}
			documents, faults := input.Parse("the lab's "+live.GetKind()+" "+live.GetName(), data)
			if len(faults) > 0 {
				return nil, faults[0]
			}
			all = append(all, documents...)
		}
	}
	return all, nil
}

func asWritten(live *unstructured.Unstructured) *unstructured.Unstructured {
	written := live.DeepCopy()
	delete(written.Object, "status")
	delete(written.Object, "metadata")
	written.SetName(live.GetName())
	written.SetLabels(live.GetLabels())
	// The cluster shows every XRD in either version, but only the first admits this scope.
	if text(live, "spec", "scope") == "LegacyCluster" {
		written.SetAPIVersion(kube.XRDs.Group + "/v1")
	}
	return written
}
