package automation

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/events"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optdestroy"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform"
	"k8s-lab.local/awslab/platform/outputs"
)

// operation collects what happens during one run of Pulumi.
type operation struct {
	*ui.Printer
	workspace auto.Workspace
	events    chan events.EngineEvent
	ended     chan struct{}
	changes   Changes
	touched   atomic.Bool
	errors    []string
	outputs   map[string]any
	// temp is the plugins' TMPDIR. pulumi-kubernetes leaves a copy of the whole kubeconfig there.
	temp string

	mu sync.Mutex
	// cause is the program's own first error, which says more than Pulumi's.
	cause error
}

func (s *Stack) begin(clusterFile string) (*operation, error) {
	temp, err := os.MkdirTemp(s.Workspace().WorkDir(), "tmp-")
	if err != nil {
		return nil, err
	}
	s.Workspace().SetEnvVar("TMPDIR", temp)
	o := &operation{
		Printer: s.out, workspace: s.Workspace(), temp: temp,
		events: make(chan events.EngineEvent), ended: make(chan struct{}),
	}
	program := platform.Program(platform.Options{ClusterFile: clusterFile, Observer: o, Dir: s.dir})
	s.Workspace().SetProgram(func(ctx *pulumi.Context) error {
		err := program(ctx)
		o.Failed("", err)
		return err
	})
	go func() {
		defer close(o.ended)
		for event := range o.events {
			o.record(event)
		}
	}()
	return o, nil
}

// Failed implements cluster.Observer.
func (o *operation) Failed(step string, err error) {
	o.Printer.Failed(step, err)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cause == nil {
		o.cause = err
	}
}

func (o *operation) record(event events.EngineEvent) {
	d := event.DiagnosticEvent
	if d != nil && d.Severity == "error" {
		message := strings.TrimSpace(colors.Never.Colorize(d.Message))
		if !slices.Contains(o.errors, message) && !strings.HasSuffix(message, " failed") {
			o.errors = append(o.errors, message)
		}
	}
	e := event.ResOutputsEvent
	if e != nil && e.Metadata.Type == string(resource.RootStackType) && e.Metadata.New != nil {
		o.outputs = e.Metadata.New.Outputs
	}
	if event.ResourcePreEvent == nil {
		return
	}
	step := event.ResourcePreEvent.Metadata
	if slices.Contains(actions, string(step.Op)) && strings.HasPrefix(step.Type, "kubernetes:") {
		o.touched.Store(true)
		kind := tokens.Type(step.Type).Name().String()
		name := resource.URN(step.URN).Name()
		o.changes = append(o.changes, Change{Action: string(step.Op), Kind: kind, Name: name, Fields: step.Diffs})
	}
}

func (o *operation) end(ctx context.Context, err error) (Changes, error) {
	o.Abandon()
	o.workspace.UnsetEnvVar("TMPDIR")
	if err := os.RemoveAll(o.temp); err != nil {
		o.Warn("a copy of your kubeconfig may be left: " + err.Error())
	}
	select {
	case <-o.ended:
	case <-time.After(5 * time.Second):
		// Pulumi never started, so nothing closes the channel.
		if err != nil {
			return nil, explain(err)
		}
		return nil, errors.New("the events from Pulumi did not end")
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case err == nil:
		return o.changes.sorted(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case o.cause != nil:
		return nil, o.cause
	case len(o.errors) > 0:
		return nil, errors.New(strings.Join(o.errors, "\n"))
	}
	return nil, explain(err)
}

// Update is the result of Up.
type Update struct {
	Changes Changes
	Outputs outputs.Outputs
	// Touched is true if Pulumi has begun to change an object. It is also set when the update fails.
	Touched bool
}

// Up runs the program.
func (s *Stack) Up(ctx context.Context, clusterFile string, refresh bool) (Update, error) {
	o, err := s.begin(clusterFile)
	if err != nil {
		return Update{}, err
	}
	options := []optup.Option{
		optup.EventStreams(o.events), optup.SuppressProgress(), optup.Parallel(32), optup.ShowSecrets(false),
	}
	if refresh {
		options = append(options, optup.Refresh())
	}
	// Pulumi's last event about the stack has the outputs, and nothing needs the history.
	_, err = s.Stack.Up(skipping(ctx, map[string]string{"output": "{}", "history": "[]"}), options...)
	changes, err := o.end(ctx, err)
	result := Update{Changes: changes, Touched: o.touched.Load()}
	if err != nil {
		return result, err
	}
	result.Outputs, err = decode(o.outputs)
	if err != nil {
		// An event hides an output that is secret.
		result.Outputs, err = s.Outputs(ctx)
	}
	return result, err
}

// Preview returns what Up would change.
func (s *Stack) Preview(ctx context.Context, clusterFile string) (Changes, error) {
	o, err := s.begin(clusterFile)
	if err != nil {
		return nil, err
	}
	_, err = s.Stack.Preview(ctx, optpreview.EventStreams(o.events), optpreview.SuppressProgress())
	return o.end(ctx, err)
}

// Destroy deletes what the program made.
func (s *Stack) Destroy(ctx context.Context) error {
	o, err := s.begin("")
	if err != nil {
		return err
	}
	_, err = s.Stack.Destroy(ctx,
		optdestroy.EventStreams(o.events), optdestroy.SuppressProgress(), optdestroy.Parallel(32))
	_, err = o.end(ctx, err)
	return err
}

// Outputs are those of the last update that succeeded.
func (s *Stack) Outputs(ctx context.Context) (outputs.Outputs, error) {
	values, err := s.Stack.Outputs(ctx)
	if err != nil {
		return outputs.Outputs{}, explain(err)
	}
	plain := map[string]any{}
	for name, output := range values {
		plain[name] = output.Value
	}
	return decode(plain)
}

func decode(plain map[string]any) (outputs.Outputs, error) {
	data, err := json.Marshal(plain)
	if err != nil {
		return outputs.Outputs{}, err
	}
	return outputs.Decode(data)
}
