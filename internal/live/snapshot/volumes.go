package snapshot

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
)

// volume is that of a database or cache, which may have outlived its server.
type volume struct {
	Namespace string            `json:"namespace"`
	Server    string            `json:"server"`
	Size      resource.Quantity `json:"size"`
	// Annotations name the catalog's object and entry.
	Annotations map[string]string `json:"annotations"`
}

// claim is the name that the server's StatefulSet looks for.
func (v volume) claim() string { return "data-" + v.Server + "-0" }

func (l *Lab) readVolumes(ctx context.Context) ([]volume, error) {
	claims, err := l.Client.Volumes(ctx)
	if err != nil {
		return nil, err
	}
	var all []volume
	for _, claim := range claims {
		maps.DeleteFunc(claim.Annotations, func(key, _ string) bool {
			return !strings.HasPrefix(key, kube.PlatformGroup+"/")
		})
		v := volume{claim.Namespace, claim.Server, claim.Size, claim.Annotations}
		if !claim.Deleting && claim.Claim == v.claim() {
			all = append(all, v)
		}
	}
	return all, nil
}

// sortVolumes deletes the volumes that are not among the saved ones. It frees the others from their StatefulSets,
// which would take them along. A StatefulSet takes its volume back when it starts its pod.
func (l *Lab) sortVolumes(ctx context.Context, saved []volume) error {
	volumes, err := l.Client.Volumes(ctx)
	if err != nil {
		return err
	}
	return kube.Each(volumes, func(v kube.Volume) error {
		claims := l.Client.CoreV1().PersistentVolumeClaims(v.Namespace)
		i := slices.IndexFunc(saved, func(s volume) bool { return s.Namespace == v.Namespace && s.claim() == v.Claim })
		if i < 0 {
			return kube.IgnoreNotFound(claims.Delete(ctx, v.Claim, metav1.DeleteOptions{}))
		}
		metadata := map[string]any{"ownerReferences": nil}
		if len(saved[i].Annotations) > 0 {
			metadata["annotations"] = saved[i].Annotations
		}
		patch, err := json.Marshal(map[string]any{"metadata": metadata})
		if err != nil {
			return err
		}
		_, err = claims.Patch(ctx, v.Claim, types.MergePatchType, patch, metav1.PatchOptions{})
		return kube.IgnoreNotFound(err)
	})
}

// ensureClaim makes a volume's claim if the lab lacks it. Like the catalog, it uses the emulator's storage class.
func (l *Lab) ensureClaim(ctx context.Context, e *emulator, v volume) error {
	model, err := l.Client.CoreV1().PersistentVolumeClaims(e.Namespace).Get(ctx, e.claim, metav1.GetOptions{})
	if err != nil {
		return err
	}
	claim := &corev1.PersistentVolumeClaim{Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		StorageClassName: model.Spec.StorageClassName,
		Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": v.Size}},
	}}
	claim.Name, claim.Labels, claim.Annotations = v.claim(), map[string]string{kube.ServerLabel: v.Server}, v.Annotations
	claims := l.Client.CoreV1().PersistentVolumeClaims(v.Namespace)
	return kube.Poll(ctx, l.Timeout, func(ctx context.Context) error {
		found, err := claims.Get(ctx, claim.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			found, err = claims.Create(ctx, claim, metav1.CreateOptions{})
		}
		if err != nil {
			return kube.Final(fmt.Errorf("cannot make the volume %s/%s: %w", v.Namespace, claim.Name, err))
		}
		if found.DeletionTimestamp != nil {
			return fmt.Errorf("the volume %s/%s is still being deleted", v.Namespace, claim.Name)
		}
		return nil
	})
}

// startServers first makes sure that no volume has gone with a removed StatefulSet. Its server would start empty.
func (l *Lab) startServers(ctx context.Context, saved []volume) error {
	present, err := l.readVolumes(ctx)
	if err != nil {
		return err
	}
	for _, v := range saved {
		if !slices.ContainsFunc(present, func(p volume) bool { return p.Namespace == v.Namespace && p.Server == v.Server }) {
			return fmt.Errorf("the volume %s/%s has been deleted meanwhile", v.Namespace, v.claim())
		}
	}
	return l.scaleServers(ctx, 1)
}

// fillVolumes gives each database and cache its saved data.
func (l *Lab) fillVolumes(ctx context.Context, e *emulator, a *archive) error {
	var group errgroup.Group
	group.SetLimit(4)
	for i, v := range a.Volumes {
		group.Go(func() error {
			if err := l.ensureClaim(ctx, e, v); err != nil {
				return err
			}
			c, err := l.serverCopier(ctx, e, v)
			if err != nil {
				return err
			}
			return c.unpack(ctx, a, volumeEntry(i))
		})
	}
	return group.Wait()
}
