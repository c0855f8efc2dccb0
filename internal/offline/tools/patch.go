package tools

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s-lab.local/awslab/internal/run"
)

// A patch replaces one piece of text in a dependency. The zero patch does nothing.
type patch struct {
	// pkg is any package of the dependency's module, and file a path from that module's root.
	pkg, file string
	old, new  string
}

// apply makes the module in in.Dir use a patched copy of the dependency, because the module cache is read-only.
func (p patch) apply(ctx context.Context, in run.Options) error {
	if p.pkg == "" {
		return nil
	}
	listed, err := in.Output(ctx, "go", "list", "-f", "{{.Module.Path}} {{.Module.Dir}}", p.pkg)
	if err != nil {
		return err
	}
	module, original, _ := strings.Cut(strings.TrimSpace(listed), " ")
	copied := filepath.Join(in.Dir, "patched")
	if err := os.CopyFS(copied, os.DirFS(original)); err != nil {
		return err
	}
	file := filepath.Join(copied, p.file)
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	count := bytes.Count(text, []byte(p.old))
	if count != 1 {
		return fmt.Errorf("%s of %s holds %q %d times, not once: update the patch", p.file, module, p.old, count)
	}
	if err := os.WriteFile(file, bytes.Replace(text, []byte(p.old), []byte(p.new), 1), 0o644); err != nil {
		return err
	}
	_, err = in.Output(ctx, "go", "mod", "edit", "-replace", module+"=./patched")
	return err
}
