package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/expect"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/run"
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
	// Paths name files and folders, and Input says how to read them.
	Paths []string
	Input input.Options
	// Observed is a file or folder with parts as a cluster has them, or "".
	Observed string
	// NameAll names every path that is left out, and not just the first few.
	NameAll bool
	// StackName names the stack, unless StackFile does.
	StackName, StackFile string
	// Open opens the stack of a file, or for "" the one of StackName. It needs no cluster.
	Open func(stackFile string) (Stack, error)
	// CRDs is a folder with the provider's CRDs, or "".
	CRDs string
	// Means run the users' Compositions.
	Means pipeline.Means
	Out   *ui.Printer
}

// Read reads the job's paths. It fails if they hold nothing to check.
func (j Job) Read(ctx context.Context) (*input.Input, error) {
	in, err := run.Interruptible(ctx, func() (*input.Input, error) { return j.read(j.Paths) })
	if err != nil {
		return nil, err
	}
	if len(in.StackFiles)+len(in.Documents)+len(in.Faults)+len(in.Expectations) == 0 {
		return nil, fmt.Errorf("there is nothing to check in %s; name YAML or JSON files with objects in them",
			strings.Join(j.Paths, ", "))
	}
	return in, nil
}

func (j Job) read(paths []string) (*input.Input, error) {
	in, err := input.Read(paths, j.Input)
	if err != nil {
		return nil, err
	}
	named := 2
	if j.NameAll {
		named = math.MaxInt
	}
	if summary := in.LeftOut.Summary(named); summary != "" {
		j.Out.SayOnce("Left out: " + ui.Line(summary))
	}
	return in, nil
}

// stackFor opens the stack that some input is for. A stack file among the paths counts if the project has none.
func (j Job) stackFor(in *input.Input) (Stack, error) {
	stack, err := j.Open(j.StackFile)
	if file := in.FileOf(j.StackName); err == nil && stack.File == "" && file != "" {
		return j.Open(file)
	}
	return stack, err
}

// Equip lets a checker run Compositions. The caller must close the checker's Runner.
func (j Job) Equip(checker *Checker, mirror string) error {
	if j.Observed != "" {
		in, err := input.Read([]string{j.Observed}, input.Options{Stdin: j.Input.Stdin, KeepSaved: true})
		if err == nil {
			err = finding.Faults(in.Faults)
		}
		if err != nil {
			return fmt.Errorf("--observed: %w", err)
		}
		for _, d := range in.Documents {
			if d.GetAnnotations()[compose.PartAnnotation] != "" {
				checker.Observed = append(checker.Observed, d.Unstructured)
			}
		}
		if len(checker.Observed) == 0 {
			return fmt.Errorf("--observed: no object in %s has the annotation %s, which names its part; start from the "+
				"output of `awslab render` or `kubectl get`", j.Observed, compose.PartAnnotation)
		}
	}
	checker.Runner = &pipeline.Runner{Means: j.Means}
	checker.Runner.Mirror = mirror
	return nil
}

// Render returns what the job's objects become, and the stack that they were rendered for.
func (j Job) Render(ctx context.Context) ([]render.Tree, *config.Config, error) {
	in, err := j.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	stack, err := j.stackFor(in)
	if err != nil {
		return nil, nil, err
	}
	checker := Checker{Config: stack.Config, AnyStack: stack.File == ""}
	if err := j.Equip(&checker, stack.Mirror); err != nil {
		return nil, nil, err
	}
	defer checker.Runner.Close()
	in.Documents = expect.WithoutRefused(in)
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

// Survey returns what the job's objects become whatever faults they have.
func (j Job) Survey(ctx context.Context) ([]render.Tree, error) {
	j.Input.Unlisted = true
	in, err := run.Interruptible(ctx, func() (*input.Input, error) { return j.read(j.Paths) })
	if err != nil {
		return nil, err
	}
	stack, err := j.Open("")
	if err != nil {
		return nil, err
	}
	checker := Checker{Config: stack.Config, AnyStack: true}
	if err := j.Equip(&checker, ""); err != nil {
		return nil, err
	}
	defer checker.Runner.Close()
	trees, result, err := checker.Render(ctx, in)
	if result.Failed > 0 {
		j.Out.Warn(fmt.Sprintf("%d objects or files have faults, so the lab may lack something for them; "+
			"`awslab validate` names them", result.Failed))
	}
	return trees, err
}
