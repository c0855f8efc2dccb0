package trial

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// refuseRetainedVolumes refuses a catalog object that would adopt the volume of a database or cache, and then delete it.
func (t *Trial) refuseRetainedVolumes(ctx context.Context) error {
	volumes, err := t.Client.Volumes(ctx)
	if err != nil {
		return err
	}
	var problems []error
	for _, v := range volumes {
		for _, s := range t.subjects {
			policy, _, _ := unstructured.NestedString(s.Object, "spec", "deletionPolicy")
			_, hasEntry, _ := unstructured.NestedFieldNoCopy(s.Object, "spec", "resources", v.Entry)
			if policy == "Delete" && s.GetKind() == v.Kind && s.GetName() == v.Name && s.GetNamespace() == v.Namespace &&
				(hasEntry || v.Entry == "") && !v.Deleting {
				problems = append(problems, fmt.Errorf("%s %s would adopt the retained volume %s/%s, %s; give it another name",
					v.Kind, v.Name, v.Namespace, v.Claim, neverTouched))
			}
		}
	}
	return errors.Join(problems...)
}
