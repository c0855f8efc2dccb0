package inuse

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// Revision has the fields of a ProviderRevision that say what it installs.
type Revision struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		DesiredState string `json:"desiredState"`
	} `json:"spec"`
	Status struct {
		ObjectRefs []struct {
			Kind string `json:"kind"`
			Name string `json:"name"`
		} `json:"objectRefs"`
	} `json:"status"`
}

// Listed reports whether the revision names all that it installs. Crossplane's first list has no kind for an object
// that it has just made, and the pod gets no rights to that.
func (r Revision) Listed() bool {
	for _, ref := range r.Status.ObjectRefs {
		if ref.Kind == "" {
			return false
		}
	}
	return len(r.Status.ObjectRefs) > 0
}

// Definitions lists the kinds that each active provider has unpacked, as <plural>.<group>.
func Definitions(ctx context.Context, client *kube.Client) (map[string][]string, error) {
	revisions, err := kube.List[Revision](ctx, client, kube.ProviderRevisions, "")
	byPackage := map[string][]string{}
	for _, r := range revisions {
		name := r.Labels[kube.PackageLabel]
		for _, ref := range r.Status.ObjectRefs {
			if r.Spec.DesiredState == "Active" && strings.HasSuffix(ref.Kind, "ResourceDefinition") {
				byPackage[name] = append(byPackage[name], ref.Name)
			}
		}
	}
	return byPackage, err
}
