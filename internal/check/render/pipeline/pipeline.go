// Package pipeline runs a Composition without a cluster: Crossplane's own reconciler, through
// `crossplane internal render`, calls the functions, which run as processes or containers of this machine.
package pipeline

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/run"
)

// Crossplane is the name under which Programs is asked for Crossplane itself.
const Crossplane = "crossplane"

// Runner starts each function at its first use. It is safe for concurrent use. Close it.
type Runner struct {
	Means

	// machine has what was started.
	machine machine
	// answers has, for each request so far, a function that asks Crossplane once. A plan asks the same for both sides.
	answers sync.Map
}

// Means are the ways that this machine has to run Crossplane and functions.
type Means struct {
	// Programs returns the path of Crossplane or of a function that awslab pins, by its package's name. It may have
	// to build it.
	Programs func(ctx context.Context, name string) (string, error)
	// Built, if set, reports whether Programs has one without a build.
	Built func(name string) bool
	// Containers, if set, returns the command of a container engine that answers, or "".
	Containers func(ctx context.Context) string
	// Files are package files, each of which takes the place of the function of its name.
	Files []string
	// Mirror takes the place of each image's registry, unless it is "".
	Mirror string
	// Say, if set, prints a note once.
	Say func(text string)
}

// Function is one that a Composition calls.
type Function struct {
	// Name is that of its package. Source is the whole package, or "" if nothing says which it is.
	Name, Source string
	// Address, if set, is where the user runs it.
	Address string
}

// Input is one reconcile of a composite.
type Input struct {
	Composite, Composition *unstructured.Unstructured
	// Definition is the XRD, if it is known.
	Definition *unstructured.Unstructured
	// Functions has each function under the name that the Composition calls it by.
	Functions map[string]Function
	// Observed are the composed resources that exist, and Others all that a function may ask for.
	Observed, Others []*unstructured.Unstructured
	// Credentials are the Secrets that the steps name.
	Credentials []*unstructured.Unstructured
	// Existing are the composed resources that a cluster has. Settle observes them as they are.
	Existing []*unstructured.Unstructured
}

// Output is what one reconcile leaves.
type Output struct {
	// Composite has the status, but not the spec.
	Composite *unstructured.Unstructured
	Composed  []*unstructured.Unstructured
	// Warnings are those of the functions and of Crossplane.
	Warnings []string
	// Unsettled is why Settle could not go on, once the parts were observed with placeholders in their status.
	Unsettled Failure
}

// Failure is the fault of a Composition or composite, rather than of this machine.
type Failure string

func (f Failure) Error() string { return string(f) }

// Unavailable says why this machine cannot run Crossplane or a function, and what would help.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// Run reconciles once.
func (r *Runner) Run(ctx context.Context, in Input) (Output, error) {
	command, addresses, err := r.machine.prepare(ctx, r.Means, in.Functions)
	if ctx.Err() != nil {
		return Output{}, ctx.Err()
	}
	if err != nil {
		return Output{}, Unavailable(err.Error())
	}
	request, err := encode(in, addresses)
	if err != nil {
		return Output{}, err
	}
	ask := sync.OnceValues(func() ([]byte, error) { return reconcile(ctx, command, request) })
	first, _ := r.answers.LoadOrStore(sha256.Sum256(request), ask)
	answer, err := first.(func() ([]byte, error))()
	if err != nil {
		return Output{}, err
	}
	return decode(answer)
}

// dockerFailed is the exit code of `docker run` when the fault is not the container's.
const dockerFailed = 125

func reconcile(ctx context.Context, command []string, request []byte) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(request), &stdout, &stderr
	// The program ends within moments, most of which it would spend on collecting the garbage of its own start.
	cmd.Env = append(cmd.Environ(), "GOGC=off", "GOMEMLIMIT=1GiB", "GOMAXPROCS=1")
	err := cmd.Run()
	exit, ended := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case ended && exit.ExitCode() == dockerFailed:
		return nil, Unavailable("Crossplane's container does not start: " + rootCause(stderr.String()))
	case ended:
		return nil, Failure(rootCause(stderr.String()))
	}
	return stdout.Bytes(), err
}

// preamble matches what every error of the renderer starts with.
var preamble = regexp.MustCompile(
	`^(crossplane: error: |cannot render composite resource: |reconcile failed: |cannot compose resources: )+`)

func rootCause(stderr string) string {
	return preamble.ReplaceAllString(strings.Join(strings.Fields(run.Tail(stderr, 5)), " "), "")
}

// Close ends the functions. It may be called while Run is.
func (r *Runner) Close() { r.machine.close() }
