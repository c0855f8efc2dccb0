package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// savePatience is how long a save waits for a fault to heal before it refuses.
const savePatience = 20 * time.Second

// Save writes the lab's objects and data to an archive. The emulator and the servers are stopped meanwhile.
func (l *Lab) Save(ctx context.Context, path string) error {
	if err := l.refuseStack(); err != nil {
		return err
	}
	end, err := l.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	if err := l.mayWrite(ctx, path); err != nil {
		return err
	}
	w, err := newWriter(path)
	if err != nil {
		return err
	}
	defer w.discard()
	s := &saving{Lab: l, archive: w}
	const prepare, pack, resume = "wait until all is Ready", "save the objects and the data", "start the lab again"
	if err := l.Out.Step(prepare, func() error { return s.prepare(ctx, prepare) }); err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	if err := s.warnOfLosses(ctx); err != nil {
		return err
	}
	if err := l.Out.Step(pack, func() error { return s.write(ctx) }); err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	err = l.Out.Step(resume, func() error {
		if err := l.waitForEmulator(ctx, resume); err != nil {
			return err
		}
		return l.waitUntilReady(ctx, resume, l.Timeout)
	})
	if err != nil {
		return fmt.Errorf("the snapshot was saved, but the lab is not Ready again: %w", err)
	}
	return nil
}

func (l *Lab) mayWrite(ctx context.Context, path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; name the archive to write, such as seeded.zip", path)
	}
	return l.confirm(ctx, "Replace "+path+"?")
}

// saving is one run of Save.
type saving struct {
	*Lab
	archive  *writer
	header   header
	emulator *emulator
	copier   *copier
	found    *capture
}

// prepare reads the objects once they have settled. One that is being made may not have its ID yet.
func (s *saving) prepare(ctx context.Context, step string) (err error) {
	s.emulator, err = s.findEmulator(ctx)
	if err != nil {
		return err
	}
	if s.emulator.halfRestored() {
		return errors.New("a restore of this lab has not ended; run it again, or empty the lab with `awslab reset`")
	}
	// A save that was killed has left them stopped.
	if err := s.scaleAll(ctx, 1); err != nil {
		return err
	}
	if err := s.waitUntilReady(ctx, step, savePatience); err != nil {
		return err
	}
	s.emulator, err = s.findEmulator(ctx)
	if err != nil {
		return err
	}
	s.copier, err = s.emulatorCopier(ctx, s.emulator)
	if err != nil {
		return err
	}
	s.header = s.describe(s.emulator)
	s.header.StoreFormat, err = s.copier.storeFormat(ctx)
	if err != nil {
		return err
	}
	c, err := s.discover()
	if err != nil {
		return err
	}
	s.found, err = c.capture(ctx)
	if err != nil {
		return err
	}
	return nil
}

// warnOfLosses also asks, if the lab itself may lose something.
func (s *saving) warnOfLosses(ctx context.Context) error {
	if err := refuseNamesFromUIDs(s.found.objects); err != nil {
		s.Out.Warn(err.Error())
	}
	unsure := slices.DeleteFunc(servicesOf(s.found.objects), func(service string) bool {
		return slices.Contains(s.Stack.Capabilities.Persisted, service)
	})
	if len(unsure) == 0 {
		return nil
	}
	s.Out.Warn("this LocalStack is not known to keep the data of " + strings.Join(unsure, ", ") +
		" when it restarts, so the lab and the snapshot may lose that")
	return s.confirm(ctx, "Restart it, and save the snapshot?")
}

// write stops what writes, copies the volumes, and starts all again whatever happens.
func (s *saving) write(ctx context.Context) error {
	err := s.stop(ctx, s.emulator)
	if err == nil {
		err = s.copyVolumes(ctx)
	}
	last, cancel := cleanupContext(ctx)
	defer cancel()
	if err := errors.Join(err, s.scaleAll(last, 1), kube.DeleteCopiers(last, s.Client)); err != nil {
		return err
	}
	for _, name := range namespacesOf(s.found.objects, s.header.Volumes) {
		found, err := s.Client.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		s.header.Namespaces = append(s.header.Namespaces, namespace{name, found.Labels})
	}
	s.header.Objects = len(s.found.objects)
	return s.archive.finish(ctx, s.header, s.found.objects.sorted())
}

// copyVolumes runs while all is stopped, which is the moment of the snapshot.
func (s *saving) copyVolumes(ctx context.Context) (err error) {
	s.header.Saved = time.Now().UTC().Truncate(time.Second)
	s.header.Volumes, err = s.readVolumes(ctx)
	if err != nil {
		return err
	}
	copiers := map[string]*copier{emulatorEntry: s.copier}
	for i, v := range s.header.Volumes {
		copiers[volumeEntry(i)], err = s.serverCopier(ctx, s.emulator, v)
		if err != nil {
			return err
		}
	}
	if err := s.refuseChanges(ctx); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(copiers)) {
		if err := copiers[name].pack(ctx, s.archive, name); err != nil {
			return err
		}
	}
	return nil
}

// refuseChanges fails unless the objects, which were read before the stop, are still those of the data.
func (s *saving) refuseChanges(ctx context.Context) error {
	now, err := s.found.capture(ctx)
	if err != nil {
		return err
	}
	before, after, err := differences(s.found.objects, now.objects, true)
	if err != nil {
		return err
	}
	maps.Copy(before, after)
	places, err := before.arrange()
	if err != nil || len(before) == 0 {
		return err
	}
	return fmt.Errorf("%s has changed meanwhile; save again when nothing else changes the lab's objects",
		places[before.keys()[0]].root)
}
