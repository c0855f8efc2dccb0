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
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
)

// Tool is something that can be put into a folder.
type Tool struct {
	Name string
	// Step says what getting it means.
	Step string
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
func (t Tool) Path(parts ...string) string {
	return filepath.Join(append([]string{Root(), t.Folder()}, parts...)...)
}

// Cached reports whether the tool is complete.
func (t Tool) Cached() bool {
	_, err := os.Stat(t.Path(".done"))
	return err == nil
}

// Ensure gets those of the tools that are not cached.
func Ensure(ctx context.Context, out *ui.Printer, tools ...Tool) error {
	for _, t := range tools {
		if t.Cached() {
			continue
		}
		if err := out.Step(t.Step, func() error { return t.get(ctx) }); err != nil {
			return fmt.Errorf("cannot get %s: %w", t.Name, err)
		}
	}
	return nil
}

func (t Tool) get(ctx context.Context) error {
	// Pods read these files as other users.
	defer syscall.Umask(syscall.Umask(0o022))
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
