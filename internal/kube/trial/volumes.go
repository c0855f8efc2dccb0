package trial

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/kube"
)

// refuseRetainedVolumes refuses a catalog object that would adopt the volume of a database or cache, and then delete it.
func (t *Trial) refuseRetainedVolumes(ctx context.Context) error {
	claims, err := t.Client.CoreV1().PersistentVolumeClaims("").List(ctx, metav1.ListOptions{LabelSelector: kube.ServerLabel})
	if err != nil {
		return err
	}
	var problems []error
	for _, claim := range claims.Items {
		kind, name, entry := claim.Annotations["platform.io/kind"], claim.Annotations["platform.io/name"], claim.Annotations["platform.io/entry"]
		for _, s := range t.subjects {
			policy, _, _ := unstructured.NestedString(s.Object, "spec", "deletionPolicy")
			_, hasEntry, _ := unstructured.NestedFieldNoCopy(s.Object, "spec", "resources", entry)
			if policy == "Delete" && s.GetKind() == kind && s.GetName() == name && s.GetNamespace() == claim.Namespace &&
				(hasEntry || entry == "") && claim.DeletionTimestamp == nil {
				problems = append(problems, fmt.Errorf("%s %s would adopt the retained volume %s/%s, %s; give it another name",
					kind, name, claim.Namespace, claim.Name, neverTouched))
			}
		}
	}
	return errors.Join(problems...)
}
