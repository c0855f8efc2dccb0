// Package tools builds or fetches the programs of the embedded cluster, and
// keeps each in a folder named after its content.
package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
)

// Tool is something that can be put into a folder.
type Tool struct {
	Name string
	// Step says what getting it means.
	Step string
	// Takes is about how long a first build takes on two cores, such as "3 min".
	Takes string
	// queue is the same for builds that compile the same libraries, and empty for a fetch.
	queue string
	// Recipe is all that its content depends on.
	Recipe string
	// Needs is a program that Get runs.
	Needs string
	Get   func(ctx context.Context, dir string) error
}

// Root is the folder of all tools.
func Root() string { return filepath.Join(lab.CacheDir(), "tools") }

// Folder is the name of the tool's folder.
func (t Tool) Folder() string {
	return fmt.Sprintf("%s-%.6x", t.Name, sha256.Sum256([]byte(runtime.GOARCH+t.Recipe)))
}

// Path names a file of the tool.
func (t Tool) Path(names ...string) string {
	return filepath.Join(append([]string{Root(), t.Folder()}, names...)...)
}

// Cached reports whether the tool is complete.
func (t Tool) Cached() bool {
	_, err := os.Stat(t.Path(".done"))
	return err == nil
}

// Ensure gets those of the tools that are not cached. Builds that compile the same libraries run in order, so that
// each finds the earlier ones' work in Go's cache. Other builds, and the fetches, run beside them.
func Ensure(ctx context.Context, out *ui.Printer, tools ...Tool) error {
	queues, seen := map[string][]Tool{}, map[string]bool{}
	for _, t := range tools {
		if !t.Cached() && !seen[t.Folder()] {
			queues[t.queue] = append(queues[t.queue], t)
			seen[t.Folder()] = true
		}
	}
	// Pods read these files as other users.
	umask := syscall.Umask(0o022)
	defer syscall.Umask(umask)
	var started atomic.Int32
	group, ctx := errgroup.WithContext(ctx)
	for _, queue := range queues {
		group.Go(func() error {
			for _, t := range queue {
				title := fmt.Sprintf("%s, %d of %d", t.Step, started.Add(1), len(seen))
				if t.Takes != "" {
					title += ", about " + t.Takes
				}
				if err := out.Step(title, func() error { return t.get(ctx) }); err != nil {
					return fmt.Errorf("cannot get %s: %w", t.Name, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (t Tool) get(ctx context.Context) error {
	if err := os.MkdirAll(Root(), 0o755); err != nil {
		return err
	}
	lock := flock.New(t.Path() + ".lock")
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return err
	}
	defer lock.Close()
	if t.Cached() {
		return nil
	}
	// Conda environments cannot be moved, so a tool is made in place and marked.
	if err := os.RemoveAll(t.Path()); err != nil {
		return err
	}
	if err := t.Get(ctx, t.Path()); err != nil {
		return err
	}
	return os.WriteFile(t.Path(".done"), nil, 0o644)
}
