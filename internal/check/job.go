package check

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// Stack is what a check needs of a stack.
type Stack struct {
	Name   string
	Config *config.Config
	// File is the path of its stack file, or "" if it has none. Project is the folder of its project.
	File, Project string
	// HasCluster is false if there is no cluster that Connect could reach.
	HasCluster bool
	Connect    func(context.Context) (*kube.Client, error)
	// Mirror is the registry that has the provider's packages while the cluster is stopped, or "" for the public one.
	Mirror string
	// GitOpsDir is the repository that a lab serves to its Argo CD, or "".
	GitOpsDir string
}

// Job is one run of validate, render or plan.
type Job struct {
	// Paths name files and folders. The path - is Stdin.
	Paths []string
	Stdin io.Reader
	// StackName names the stack, unless StackFile does.
	StackName, StackFile string
	// Open opens the stack of a file, or for "" the one of StackName. It needs no cluster.
	Open func(stackFile string) (Stack, error)
	// CRDs is a folder with the provider's CRDs, or "".
	CRDs string
	// Programs is that of pipeline.Runner.
	Programs func(ctx context.Context, name string) (string, error)
	Out      *ui.Printer
}

// Read reads the job's paths. It fails if they hold nothing to check.
func (j Job) Read(ctx context.Context) (*input.Input, error) {
	in, err := interruptible(ctx, func() (*input.Input, error) { return j.read(j.Paths) })
	if err != nil {
		return nil, err
	}
	if len(in.StackFiles)+len(in.Documents)+len(in.Faults)+len(in.Charts) == 0 {
		return nil, fmt.Errorf("there is nothing to check in %s; name YAML or JSON files with objects in them",
			strings.Join(j.Paths, ", "))
	}
	return in, nil
}

func (j Job) read(paths []string) (*input.Input, error) {
	in, err := input.Read(paths, j.Stdin)
	if err != nil {
		return nil, err
	}
	for _, chart := range in.Charts {
		j.Out.Warn(fmt.Sprintf("%s is a Helm chart, and its templates are skipped; pipe `helm template %[1]s` into this "+
			"command, with - as the path", chart))
	}
	return in, nil
}

// interruptible returns when work does, or when ctx ends. Parsers and Kustomize take no context,
// so work must be something that is safe to abandon.
func interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Render returns what the job's objects become, and the stack that they were rendered for.
func (j Job) Render(ctx context.Context) ([]render.Tree, *config.Config, error) {
	in, err := j.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	stack, err := j.Open(j.StackFile)
	if err != nil {
		return nil, nil, err
	}
	checker := Checker{Config: stack.Config}
	checker.Runner = &pipeline.Runner{Programs: j.Programs}
	defer checker.Runner.Close()
	trees, result, err := checker.Render(ctx, in)
	if err != nil {
		return nil, nil, err
	}
	if err := result.Refuse(j.Out); err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(trees, render.Tree.IsRendered) {
		return nil, nil, fmt.Errorf("there is no catalog object, composite or managed resource in %s; a composite needs "+
			"its XRD and Composition among the paths", strings.Join(j.Paths, ", "))
	}
	return trees, stack.Config, nil
}
