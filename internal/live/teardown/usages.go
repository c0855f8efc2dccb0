package teardown

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// usage is a Usage or ClusterUsage, which keeps the object that Of names from being deleted.
type usage struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Of usageEnd `json:"of"`
		By usageEnd `json:"by"`
	} `json:"spec"`
	gvr schema.GroupVersionResource
}

type usageEnd struct {
	APIVersion  string `json:"apiVersion"`
	Kind        string `json:"kind"`
	ResourceRef struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"resourceRef"`
}

func (u usage) names(end usageEnd, objects []health.Object) bool {
	kind := schema.FromAPIVersionAndKind(end.APIVersion, end.Kind).GroupKind()
	return slices.ContainsFunc(objects, func(o health.Object) bool {
		return o.Name == end.ResourceRef.Name && o.GroupVersionKind().GroupKind() == kind &&
			(o.Namespace == "" || o.Namespace == cmp.Or(end.ResourceRef.Namespace, u.Namespace))
	})
}

// goesAnyway reports whether Crossplane would delete the Usage along with one of the objects.
func (u usage) goesAnyway(objects []health.Object) bool {
	owner := metav1.GetControllerOf(&u)
	return u.names(u.Spec.By, objects) || u.DeletionTimestamp != nil ||
		(owner != nil && slices.ContainsFunc(objects, func(o health.Object) bool { return o.UID == owner.UID }))
}

// usagesOf lists the Usages that protect some of the objects.
func (t Teardown) usagesOf(ctx context.Context, objects []health.Object) (all []usage, _ error) {
	for _, gvr := range []schema.GroupVersionResource{kube.Usages, kube.ClusterUsages} {
		usages, err := kube.List[usage](ctx, t.Client, gvr, "")
		if err != nil {
			return nil, err
		}
		for _, u := range usages {
			u.gvr = gvr
			if u.names(u.Spec.Of, objects) {
				all = append(all, u)
			}
		}
	}
	return all, nil
}

// RefuseProtected fails if someone has protected one of the objects with a Usage that would outlive the teardown.
func (t Teardown) RefuseProtected(ctx context.Context, objects []health.Object) error {
	usages, err := t.usagesOf(ctx, objects)
	var commands []string
	for _, u := range usages {
		if !u.goesAnyway(objects) {
			command := fmt.Sprintf("kubectl delete %s/%s", u.gvr.GroupResource(), u.Name)
			if u.Namespace != "" {
				command += " -n " + u.Namespace
			}
			commands = append(commands,
				fmt.Sprintf("%s  # protects %s %s", command, u.Spec.Of.Kind, u.Spec.Of.ResourceRef.Name))
		}
	}
	if len(commands) > 0 {
		return fmt.Errorf("some resources are protected from deletion, so nothing was removed; "+
			"if they may go, delete their Usages first:\n  %s", strings.Join(commands, "\n  "))
	}
	return err
}

// releaseUsages deletes the Usages that only order the objects among themselves.
func (t Teardown) releaseUsages(ctx context.Context, objects []health.Object) error {
	usages, err := t.usagesOf(ctx, objects)
	if err != nil {
		return err
	}
	for _, u := range usages {
		if !u.goesAnyway(objects) {
			continue
		}
		err := t.Client.Dynamic.Resource(u.gvr).Namespace(u.Namespace).Delete(ctx, u.Name, metav1.DeleteOptions{})
		if kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
