package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/validate"
)

const defaultNamespace = "default"

func namespaceFlag(cmd *cobra.Command, namespace *string) {
	cmd.Flags().StringVarP(namespace, "namespace", "n", defaultNamespace, "the namespace of objects that name none")
}

func checkNamespace(namespace string) error {
	if len(validation.IsDNS1123Label(namespace)) > 0 {
		return fmt.Errorf("--namespace: %q is not a Kubernetes name; write lower-case letters, digits and hyphens", namespace)
	}
	return nil
}

// readAny reads the paths of a command line.
func (a *app) readAny(paths []string) (*input.Input, error) {
	in, err := input.Read(paths, a.In)
	if err != nil {
		return nil, err
	}
	for _, chart := range in.Charts {
		a.ui.Warn(fmt.Sprintf("%s is a Helm chart, and its templates are skipped; pipe `helm template %[1]s` into this "+
			"command, with - as the path", chart))
	}
	return in, nil
}

// read is readAny for a command that has nothing to do without objects.
func (a *app) read(paths []string) (*input.Input, error) {
	in, err := a.readAny(paths)
	if err != nil {
		return nil, err
	}
	if len(in.StackFiles)+len(in.Documents)+len(in.Faults)+len(in.Charts) == 0 {
		return nil, fmt.Errorf("there is nothing to check in %s; name YAML or JSON files with objects in them",
			strings.Join(paths, ", "))
	}
	return in, nil
}

// interruptible returns when work does, or when ctx ends. Parsers and Kustomize take no context,
// so work must be something that is safe to abandon.
func interruptible(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// withRunner runs work that only reads files, and may run Compositions.
func (a *app) withRunner(ctx context.Context, work func(*pipeline.Runner) error) error {
	runner := &pipeline.Runner{Programs: func(ctx context.Context, name string) (string, error) {
		return a.Program(ctx, a.ui, name)
	}}
	defer runner.Close()
	return interruptible(ctx, func() error { return work(runner) })
}

// refuse prints a result's warnings, and returns its other findings as an error.
func (a *app) refuse(result validate.Result) error {
	var faults []error
	for _, f := range result.Findings {
		if f.Warning {
			a.ui.Say("%s", f)
		} else {
			faults = append(faults, errors.New(f.String()))
		}
	}
	return errors.Join(faults...)
}
