// Package pipeline runs a Composition without a cluster: Crossplane's own reconciler, through
// `crossplane internal render`, calls the functions, which run as processes of this machine.
package pipeline

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/run"
)

// Crossplane is the name under which Programs is asked for Crossplane itself.
const Crossplane = "crossplane"

// Runner starts each function at its first use. Close it.
type Runner struct {
	// Programs returns the path of Crossplane or of a function, by its package's name. It may have to build it.
	Programs func(ctx context.Context, name string) (string, error)

	mu      sync.Mutex
	closed  bool
	dir     string
	started map[string]*process
	// answers has Crossplane's answer to each request so far. A plan asks the same for both its sides.
	answers sync.Map
}

type process struct {
	*exec.Cmd
	socket string
}

// Input is one reconcile of a composite.
type Input struct {
	Composite, Composition *unstructured.Unstructured
	// Definition is the XRD, if it is known.
	Definition *unstructured.Unstructured
	// Functions has the package name of each function that the Composition calls.
	Functions map[string]string
	// Observed are the composed resources that exist, and Others all that a function may ask for.
	Observed, Others []*unstructured.Unstructured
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

// Run reconciles once.
func (r *Runner) Run(ctx context.Context, in Input) (Output, error) {
	program, err := r.Programs(ctx, Crossplane)
	if err != nil {
		return Output{}, err
	}
	addresses := map[string]string{}
	for name, function := range in.Functions {
		addresses[name], err = r.start(ctx, function)
		if err != nil {
			return Output{}, fmt.Errorf("cannot run %s: %w", function, err)
		}
	}
	request, err := encode(in, addresses)
	if err != nil {
		return Output{}, err
	}
	key := sha256.Sum256(request)
	if answer, known := r.answers.Load(key); known {
		return decode(answer.([]byte))
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "internal", "render", "--timeout=30s")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(request), &stdout, &stderr
	err = cmd.Run()
	if errors.As(err, new(*exec.ExitError)) && ctx.Err() == nil {
		return Output{}, Failure(rootCause(stderr.String()))
	}
	if err != nil {
		return Output{}, err
	}
	r.answers.Store(key, stdout.Bytes())
	return decode(stdout.Bytes())
}

// rootCause drops what every error of the renderer starts with.
func rootCause(stderr string) string {
	message := strings.Join(strings.Fields(run.Tail(stderr, 5)), " ")
	for _, prefix := range []string{
		"crossplane: error: ", "cannot render composite resource: ", "reconcile failed: ", "cannot compose resources: ",
	} {
		message = strings.TrimPrefix(message, prefix)
	}
	return message
}

// start returns the address of a running function.
func (r *Runner) start(ctx context.Context, function string) (string, error) {
	program, err := r.Programs(ctx, function)
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return "", context.Canceled
	}
	if r.started == nil {
		r.dir, err = os.MkdirTemp("", "awslab-")
		if err != nil {
			return "", err
		}
		r.started = map[string]*process{}
	}
	if r.started[function] == nil {
		// A socket's path has a limit of about 100 bytes, so its name is short.
		socket := filepath.Join(r.dir, strconv.Itoa(len(r.started)))
		cmd := exec.CommandContext(ctx, program, "--insecure", "--network=unix", "--address="+socket)
		// A template must not see this machine's variables.
		cmd.Dir, cmd.Env = r.dir, []string{}
		if err := cmd.Start(); err != nil {
			return "", err
		}
		r.started[function] = &process{cmd, socket}
	}
	socket := r.started[function].socket
	return "unix://" + socket, kube.Poll(ctx, 30*time.Second, func(context.Context) error {
		_, err := os.Stat(socket)
		return err
	})
}

// Close ends the functions. It may be called while Run is.
func (r *Runner) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, cmd := range r.started {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	_ = os.RemoveAll(r.dir)
	r.closed, r.started = true, nil
}
