package snapshot

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/kube"
)

// Restore gives the lab the objects and data of an archive, and returns when all is Ready.
// Like a reset, it leaves Argo CD's Applications paused, and returns their number.
func (l *Lab) Restore(ctx context.Context, path string) (paused int, _ error) {
	end, err := l.begin(ctx)
	if err != nil {
		return 0, err
	}
	defer end()
	var r *restoration
	err = l.Out.Step("check the snapshot", func() (err error) {
		r, err = l.prepareRestore(ctx, path)
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("nothing was changed: %w", err)
	}
	defer r.archive.Close()
	err = l.confirm(ctx, fmt.Sprintf("Replace the lab's %d resources, and all data of LocalStack and of its databases "+
		"and caches, with those of %s?", r.present, r.archive.Saved.Local().Format(time.DateTime)))
	if err != nil {
		return 0, err
	}
	if err := r.admit(ctx); err != nil {
		return 0, fmt.Errorf("nothing was changed: %w", err)
	}
	const replace, wait = "restore the objects and the data", "wait until all is Ready"
	paused, err = l.teardown().WhilePaused(ctx, func() error {
		return l.Out.Step(replace, func() error { return r.replace(ctx, replace) })
	})
	if err != nil {
		return 0, fmt.Errorf("the lab is only partly restored: %w\nRemove the cause, and restore it again", err)
	}
	return paused, l.Out.Step(wait, func() error { return l.waitUntilReady(ctx, wait, l.Timeout) })
}

// restoration is one run of Restore.
type restoration struct {
	*cluster
	archive  *archive
	emulator *emulator
	copier   *copier
	// present counts the lab's resources, and wanted has the saved objects that it lacks, both as of the checks.
	present int
	wanted  set
}

// prepareRestore checks all that can be checked with no change to the lab.
func (l *Lab) prepareRestore(ctx context.Context, path string) (_ *restoration, err error) {
	r := &restoration{}
	r.archive, err = open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = r.archive.Close()
		}
	}()
	r.emulator, err = l.findEmulator(ctx)
	if err != nil {
		return nil, err
	}
	// This pod starts while the objects are compared.
	r.copier, err = l.emulatorCopier(ctx, r.emulator)
	if err != nil {
		return nil, err
	}
	r.cluster, err = l.discover()
	if err != nil {
		return nil, err
	}
	return r, r.check(ctx)
}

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
	unwanted, wanted, err = differences(found.objects, r.archive.objects)
	if err != nil {
		return nil, nil, err
	}
	if r.emulator.halfRestored() {
		// An object may look as it should, and still lack its status.
		unwanted, wanted = found.objects, r.archive.objects
	}
	// A Secret that was only named by a resource is its user's, who may need it for something else.
	maps.DeleteFunc(unwanted, func(k key, o *unstructured.Unstructured) bool {
		return k.kind == secretKind && wanted[k] == nil && !found.objects.owns(o)
	})
	return unwanted, wanted, nil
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

// replace makes every change. It relies on nothing that an earlier, interrupted run may have left half done.
func (r *restoration) replace(ctx context.Context, step string) error {
	marks := map[string]*string{
		restoring: new(r.emulator.mark()), kube.RestoredFrom: new(strings.Join(r.archive.Stacks, " ")),
	}
	if err := r.annotateEmulator(ctx, marks); err != nil {
		return err
	}
	if err := r.stop(ctx, r.emulator); err != nil {
		return err
	}
	if err := r.sortVolumes(ctx, r.archive.Volumes); err != nil {
		return err
	}
	var wanted set
	group, together := errgroup.WithContext(ctx)
	group.Go(func() error { return r.fillVolumes(together, r.emulator, r.archive) })
	group.Go(func() (err error) {
		wanted, err = r.replaceResources(together)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := r.startServers(ctx, r.archive.Volumes); err != nil {
		return err
	}
	if err := r.waitForEmulator(ctx, step); err != nil {
		return err
	}
	if err := r.release(ctx, wanted); err != nil {
		return err
	}
	return r.annotateEmulator(ctx, map[string]*string{restoring: nil})
}

// replaceResources replaces the emulator's data and the objects, and then starts the emulator.
// It returns the objects that it has made, which are not released yet.
func (r *restoration) replaceResources(ctx context.Context) (set, error) {
	if err := r.copier.unpack(ctx, r.archive, emulatorEntry); err != nil {
		return nil, err
	}
	// The lab may have changed since the checks.
	unwanted, wanted, err := r.plan(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.remove(ctx, unwanted); err != nil {
		return nil, err
	}
	// The catalog would take a table that has no object for a retained one, and switch off its expiry.
	if err := r.create(ctx, wanted); err != nil {
		return nil, err
	}
	return wanted, r.scaleEmulator(ctx, 1)
}
