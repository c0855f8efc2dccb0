package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// refuseRetainedVolumes refuses a catalog object that would adopt the volume of a database or cache.
func (t *Trial) refuseRetainedVolumes(ctx context.Context, all []foreseen) error {
	volumes, err := t.Client.Volumes(ctx)
	if err != nil {
		return err
	}
	t.volumes = volumes
	var problems []error
	for _, v := range t.volumes {
		for _, p := range all {
			if p.Kind == "StatefulSet" && p.Name == v.Server && p.Namespace == v.Namespace && !v.Deleting {
				problems = append(problems, p.problem("metadata.name",
					"it would adopt the retained volume %s/%s, %s; use another name", v.Namespace, v.Claim, neverTouched))
			}
		}
	}
	return errors.Join(problems...)
}

// madeVolume reports whether a volume is new since the trial began, and belongs to one of its catalog objects.
func (t *Trial) madeVolume(v kube.Volume) bool {
	owns := func(o *health.Object) bool {
		return o.Catalog() && o.Kind == v.Kind && o.Name == v.Name && o.Namespace == v.Namespace
	}
	old := slices.ContainsFunc(t.volumes, func(old kube.Volume) bool {
		return old.Namespace == v.Namespace && old.Claim == v.Claim && !old.Deleting
	})
	return !old && slices.ContainsFunc(t.members(), func(m member) bool { return owns(&m.Object) })
}

func (t *Trial) removeVolumes(ctx context.Context) error {
	return t.poll(ctx, func(ctx context.Context) error {
		volumes, err := t.Client.Volumes(ctx)
		left := []error{err}
		for _, v := range volumes {
			if !t.madeVolume(v) {
				continue
			}
			err := t.Client.CoreV1().PersistentVolumeClaims(v.Namespace).Delete(ctx, v.Claim, metav1.DeleteOptions{})
			if err == nil {
				err = fmt.Errorf("volume %s/%s has not gone", v.Namespace, v.Claim)
			}
			left = append(left, kube.IgnoreNotFound(err))
		}
		return errors.Join(left...)
	})
}
