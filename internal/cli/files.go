package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/stack"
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

// fileFlags are the flags of the commands that read manifests. A command adds those that it has a use for.
type fileFlags struct {
	exclude, set, values, load []string
	stackFile, crds, observed  string
	verbose                    bool
}

// add gives a command the flags that say how manifests are read and rendered.
func (f *fileFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out the paths that match a pattern, written as in .gitignore")
	flags.StringArrayVar(&f.set, "set", nil, "NAME=VALUE, which fills in ${NAME} as Flux does")
	flags.StringArrayVar(&f.values, "values", nil, "a file of values for the Helm charts; a later one wins")
	flags.StringArrayVar(&f.load, "load", nil, "a function's package file, to run in place of the function of its name")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "name every path that is left out, and each place of a repeated warning")
}

func (f *fileFlags) addStackFile(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.stackFile, "stack-file", "", "the Pulumi.<stack>.yaml to use, such as that of the base branch")
}

func (f *fileFlags) addObserved(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.observed, "observed", "",
		"a file or folder with parts as a cluster has them, which Compositions see in place of placeholders")
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// job describes a command that works on files.
func (a *app) job(paths []string, f fileFlags) (check.Job, error) {
	variables := map[string]string{}
	for i, pair := range f.set {
		name, value, found := strings.Cut(pair, "=")
		if !found || !variableName.MatchString(name) {
			return check.Job{}, fmt.Errorf("--set: number %d is not NAME=VALUE with a name of letters, digits and _; for a "+
				"Helm chart, pass --values", i+1)
		}
		variables[name] = value
	}
	for _, file := range slices.Concat(f.values, f.load) {
		if _, err := os.Stat(file); err != nil {
			return check.Job{}, fmt.Errorf("cannot read %s: %w; --values and --load each name a file", file, errors.Unwrap(err))
		}
	}
	return check.Job{
		Paths: paths, Input: input.Options{Stdin: a.In, Exclude: f.exclude, Variables: variables, Values: f.values},
		Observed: f.observed, NameAll: f.verbose, StackName: a.stack, StackFile: f.stackFile, CRDs: f.crds, Out: a.ui,
		Open: func(file string) (check.Stack, error) { return stack.OpenToCheck(a.options(), file) },
		Means: pipeline.Means{
			Programs: func(ctx context.Context, name string) (string, error) { return a.Program(ctx, a.ui, name) },
			Built:    a.Built, Containers: stack.ContainerEngine, Files: f.load, Say: a.ui.SayOnce,
		},
	}, nil
}
