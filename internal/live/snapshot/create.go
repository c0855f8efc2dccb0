package snapshot

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
)

// Objects are made in two passes. The first makes them so that no controller acts on them, with their status and
// owners. The second lets the controllers go on, which then find all as it was, and make nothing again.

// fields are a part of an object's JSON.
type fields = map[string]any

func (c *cluster) patch(ctx context.Context, o *unstructured.Unstructured, change fields, subresource ...string) error {
	data, err := json.Marshal(change)
	if err != nil {
		return err
	}
	options := metav1.PatchOptions{FieldManager: kube.FieldManager}
	_, err = c.api(o).Patch(ctx, o.GetName(), types.MergePatchType, data, options, subresource...)
	return err
}

// levels has the objects with no parent, then their parts, and so on.
func (s set) levels() (levels [][]*unstructured.Unstructured, places map[key]place, err error) {
	places, err = s.arrange()
	if err != nil {
		return nil, nil, err
	}
	for _, k := range s.keys() {
		for len(levels) <= places[k].depth {
			levels = append(levels, nil)
		}
		levels[places[k].depth] = append(levels[places[k].depth], s[k])
	}
	return levels, places, nil
}

// fresh is a saved object as a user would write it.
func fresh(saved *unstructured.Unstructured) *unstructured.Unstructured {
	o := saved.DeepCopy()
	delete(o.Object, "metadata")
	delete(o.Object, "status")
	o.SetName(saved.GetName())
	o.SetGenerateName(saved.GetGenerateName())
	o.SetNamespace(saved.GetNamespace())
	o.SetLabels(saved.GetLabels())
	o.SetAnnotations(saved.GetAnnotations())
	return o
}

// pausable reports whether an object is one of Crossplane's, which heed its annotation.
func (c *cluster) pausable(o *unstructured.Unstructured) bool {
	kind := c.kinds[keyOf(o).kind]
	return kind.Managed() || kind.Composite() || slices.Contains(kind.Categories, "managed")
}

// hold returns a saved object in a form on which no controller acts, and the patch that undoes that.
func (c *cluster) hold(saved *unstructured.Unstructured) (held *unstructured.Unstructured, release fields) {
	held = fresh(saved)
	metadata, spec := fields{"finalizers": saved.GetFinalizers()}, fields{}
	heldSpec, _ := held.Object["spec"].(fields)
	switch {
	case c.pausable(saved):
		meta.AddAnnotations(held, map[string]string{meta.AnnotationKeyReconciliationPaused: "true"})
		metadata["annotations"] = fields{meta.AnnotationKeyReconciliationPaused: nil}
	case heldSpec != nil && keyOf(saved).kind == jobKind:
		spec["suspend"] = heldSpec["suspend"]
		heldSpec["suspend"] = true
	case heldSpec != nil && isServer(saved):
		// It is started when its volume has been filled.
		heldSpec["replicas"] = int64(0)
	}
	if saved.GroupVersionKind().Group == kube.PlatformGroup {
		// The catalog lets no Workload be paused while it has these.
		for _, name := range []string{"uses", "permissionSets"} {
			if value, has := heldSpec[name]; has {
				spec[name] = value
				delete(heldSpec, name)
			}
		}
	}
	release = fields{"metadata": metadata}
	if len(spec) > 0 {
		release["spec"] = spec
	}
	return held, release
}

// statusOf is what an object gets of its saved status, or nil. It is Synced only when its controller has said so again.
func (c *cluster) statusOf(saved *unstructured.Unstructured) fields {
	status, _ := saved.Object["status"].(fields)
	if keyOf(saved).kind == jobKind {
		// A Job that has finished does not run again.
		if status["completionTime"] == nil {
			return nil
		}
		return status
	}
	if status == nil || !c.pausable(saved) {
		return nil
	}
	status = maps.Clone(status)
	conditions, _ := status["conditions"].([]any)
	status["conditions"] = slices.DeleteFunc(slices.Clone(conditions), func(item any) bool {
		condition, _ := item.(fields)
		return condition["type"] != "Ready" || c.kinds[keyOf(saved).kind].Composite()
	})
	return status
}

// create is the first pass.
func (c *cluster) create(ctx context.Context, objects set) error {
	levels, places, err := objects.levels()
	if err != nil {
		return err
	}
	var uids sync.Map
	for _, level := range levels {
		err := kube.Each(level, func(saved *unstructured.Unstructured) error {
			k := keyOf(saved)
			held, _ := c.hold(saved)
			parent, owner := places[k].parent, ownerOf(saved)
			if uid, made := uids.Load(parent); made && owner != nil && owner.UID == objects[parent].GetUID() {
				owner.UID = uid.(types.UID)
				held.SetOwnerReferences([]metav1.OwnerReference{*owner})
			}
			uid, err := c.createOne(ctx, held, c.statusOf(saved))
			if err != nil {
				return fmt.Errorf("cannot make %s: %w", k, err)
			}
			uids.Store(k, uid)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// retryLimit is for a write that may fail while the API server still knows of a removed object,
// or while a provider that converts the kind starts again.
const retryLimit = time.Minute

func (c *cluster) createOne(ctx context.Context, o *unstructured.Unstructured, status fields) (types.UID, error) {
	var made *unstructured.Unstructured
	err := kube.Poll(ctx, retryLimit, func(ctx context.Context) (err error) {
		if made == nil {
			made, err = c.api(o).Create(ctx, o, metav1.CreateOptions{FieldManager: kube.FieldManager})
		}
		if err != nil || status == nil {
			return err
		}
		return c.patch(ctx, o, fields{"status": status}, "status")
	})
	if err != nil {
		return "", err
	}
	return made.GetUID(), nil
}

// release is the second pass. Parts come before their composites.
func (c *cluster) release(ctx context.Context, objects set) error {
	levels, _, err := objects.levels()
	if err != nil {
		return err
	}
	for _, level := range slices.Backward(levels) {
		err := kube.Each(level, func(saved *unstructured.Unstructured) error {
			err := kube.Poll(ctx, retryLimit, func(ctx context.Context) error { return c.releaseOne(ctx, saved) })
			if err != nil {
				return fmt.Errorf("cannot resume %s: %w", keyOf(saved), err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) releaseOne(ctx context.Context, saved *unstructured.Unstructured) error {
	_, release := c.hold(saved)
	if err := c.patch(ctx, saved, release); err != nil {
		return err
	}
	// Each field goes back to its writer. Otherwise a later apply could neither change nor remove it.
	return c.patch(ctx, saved, fields{"metadata": fields{"managedFields": saved.GetManagedFields()}})
}
