package snapshot

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"k8s-lab.local/awslab/internal/kube"
)

// Restore gives the lab the objects and data of an archive, and returns when all is Ready.
// Like a reset, it leaves Argo CD's Applications paused, and returns their number.
func (l *Lab) Restore(ctx context.Context, path string) (paused int, _ error) {
	if err := l.refuseStack(); err != nil {
		return 0, err
	}
	saved, err := open(ctx, path)
	if err != nil {
		return 0, fmt.Errorf("nothing was changed: %w", err)
	}
	defer saved.Close()
	end, err := l.begin(ctx)
	if err != nil {
		return 0, err
	}
	defer end()
	r := &restoration{archive: saved}
	if err := l.Out.Step("check the snapshot", func() error { return r.prepare(ctx, l) }); err != nil {
		return 0, fmt.Errorf("nothing was changed: %w", err)
	}
	if err := l.confirm(ctx, r.question()); err != nil {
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
	// overwritten names the user's own Secrets that get their saved content.
	overwritten []string
}

// prepare checks all that can be checked with no change to the lab.
func (r *restoration) prepare(ctx context.Context, l *Lab) (err error) {
	r.emulator, err = l.findEmulator(ctx)
	if err != nil {
		return err
	}
	// This pod starts while the objects are compared.
	r.copier, err = l.emulatorCopier(ctx, r.emulator)
	if err != nil {
		return err
	}
	r.cluster, err = l.discover()
	if err != nil {
		return err
	}
	return r.check(ctx)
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
