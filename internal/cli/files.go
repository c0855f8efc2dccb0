package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/check"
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

func stackFileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "stack-file", "", "the Pulumi.<stack>.yaml to use, such as that of the base branch")
}

// job describes a command that works on files. Either of stackFile and crds may be "".
func (a *app) job(paths []string, stackFile, crds string) check.Job {
	return check.Job{
		Paths: paths, Stdin: a.In, StackName: a.stack, StackFile: stackFile, CRDs: crds, Out: a.ui,
		Open:     func(file string) (check.Stack, error) { return stack.OpenToCheck(a.options(), file) },
		Programs: func(ctx context.Context, name string) (string, error) { return a.Program(ctx, a.ui, name) },
	}
}
