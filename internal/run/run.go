// Package run starts other programs, and keeps their last words for the error.
// It also waits for work that takes no context.
package run

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Options say where and how a program runs.
type Options struct {
	Dir string
	// Env is added to this process's environment.
	Env []string
}

// Output runs a program and returns what it prints.
func (o Options) Output(ctx context.Context, name string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = o.Dir, append(os.Environ(), o.Env...), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		start := strings.Join(args[:min(len(args), 2)], " ")
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s", filepath.Base(name), start, err,
			Tail(stdout.String()+stderr.String(), 15))
	}
	return stdout.String(), nil
}

// Output runs a program in this process's folder and environment.
func Output(ctx context.Context, name string, args ...string) (string, error) {
	return Options{}.Output(ctx, name, args...)
}

// Do is Output for a program whose output does not matter.
func Do(ctx context.Context, name string, args ...string) error {
	_, err := Output(ctx, name, args...)
	return err
}

// Tail returns the last lines of a text.
func Tail(text string, lines int) string {
	all := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}
