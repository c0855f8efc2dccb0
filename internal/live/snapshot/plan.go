package snapshot

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// plan compares the lab with the archive. It returns the objects to remove, and those to make.
// A family that is still as it was saved stays, since the restored data is then that of its resources.
func (r *restoration) plan(ctx context.Context) (unwanted, wanted set, _ error) {
	found, err := r.capture(ctx)
	if err != nil {
		return nil, nil, err
	}
	r.present = len(found.inventory)
	for _, k := range r.archive.objects.keys() {
		// An object may have a saved one's name although nothing leads to it now.
		other, err := found.find(ctx, k)
		if err != nil {
			return nil, nil, err
		}
		if other != nil && ofStack(other) {
			return nil, nil, fmt.Errorf("%s has %s, which in this lab is the stack's own", r.archive.path, k)
		}
		if err := found.add(ctx, k); err != nil {
			return nil, nil, err
		}
	}
	// An object that an interrupted restore has made may look as it should, and still lack its status.
	unwanted, wanted, err = differences(found.objects, r.archive.objects, r.emulator.halfRestored())
	if err != nil {
		return nil, nil, err
	}
	r.overwritten = nil
	for _, k := range unwanted.keys() {
		secret := unwanted[k]
		if k.kind != secretKind || found.objects.owns(secret) {
			continue
		}
		// This Secret is no part. It is its user's, or that of a controller that would make it again.
		switch {
		case wanted[k] == nil:
			delete(unwanted, k)
		case ownerOf(secret) == nil:
			r.overwritten = append(r.overwritten, k.String())
		case !r.archive.objects.owns(wanted[k]):
			delete(unwanted, k)
			delete(wanted, k)
		}
	}
	return unwanted, wanted, nil
}

// question is what the user must agree to.
func (r *restoration) question() string {
	question := fmt.Sprintf("Replace the lab's %d resources, and all data of LocalStack and of its databases and caches, "+
		"with those of %s?", r.present, r.archive.Saved.Local().Format(time.DateTime))
	if len(r.overwritten) > 0 {
		question = "The snapshot also replaces your " + strings.Join(r.overwritten, ", ") + ".\n" + question
	}
	return question
}

// owns reports whether the owner of an object is in the set.
func (s set) owns(o *unstructured.Unstructured) bool {
	owner := ownerOf(o)
	if owner == nil {
		return false
	}
	kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
	return s[key{kind, o.GetNamespace(), owner.Name}] != nil || s[key{kind, "", owner.Name}] != nil
}
