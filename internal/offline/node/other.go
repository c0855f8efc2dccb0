//go:build !linux

package node

import (
	"context"
	"errors"

	"k8s-lab.local/awslab/internal/lab"
)

var errLinuxOnly = errors.New("the embedded cluster runs only on Linux")

// Start fails on this system.
func Start(context.Context, Spec, []lab.Image, func(string)) error { return errLinuxOnly }

// Main fails on this system.
func Main(context.Context, []string) error { return errLinuxOnly }

// Running is never true on this system.
func Running(string) (State, bool) { return State{}, false }

// Stop has nothing to do on this system.
func Stop(context.Context, string) error { return nil }

// Kill has nothing to do on this system.
func Kill(context.Context, string) error { return nil }
