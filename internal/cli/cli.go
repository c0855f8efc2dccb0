// Package cli is the awslab command: it parses flags, calls the packages below it, and prints their results.
// Progress goes to stderr and data to stdout.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/live/hostrun"
	"k8s-lab.local/awslab/internal/live/trial"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// Options are all that the command gets from outside.
type Options struct {
	Args      []string
	In        io.Reader
	Out, Err  io.Writer
	Embedded  driver.Driver
	Toolchain stack.Toolchain
	// Program returns the path of Crossplane or of a composition function, for running on this machine.
	Program func(ctx context.Context, out *ui.Printer, name string) (string, error)
	// Built reports whether Program has one at hand, with no build.
	Built func(name string) bool
}

type app struct {
	Options
	ui    *ui.Printer
	stack string
}

// Run runs one command. All that it prints goes through ui.Text, unless a command asks for ui.Raw.
// The caller does the same for the error.
func Run(ctx context.Context, options Options) error {
	progress := ui.New(options.Err)
	options.Out, options.Err = ui.NewWriter(options.Out), ui.NewWriter(options.Err)
	a := &app{Options: options, ui: progress}
	root := &cobra.Command{
		Use: "awslab", Short: "AWS resources as Kubernetes objects, on a laptop and in production",
		Example:      "  awslab up\n  eval \"$(awslab env)\"\n  kubectl apply -f examples/quickstart",
		SilenceUsage: true, SilenceErrors: true, Version: version(),
	}
	root.PersistentFlags().StringVarP(&a.stack, "stack", "s", lab.DefaultStack(), "the stack, as in Pulumi.<stack>.yaml")
	root.AddCommand(a.up(), a.preview(), a.env(), a.status(), a.logs(), a.stop(), a.reset(), a.snapshot(),
		a.down(), a.setUp(), a.validate(), a.render(), a.plan(), a.test(), a.run(), a.trace(), a.adopt(), a.iam(),
		a.version())
	root.SetArgs(options.Args)
	root.SetIn(options.In)
	root.SetOut(options.Out)
	root.SetErr(options.Err)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	err := root.ExecuteContext(ctx)
	a.ui.Abandon()
	if err != nil && ctx.Err() != nil && !errors.Is(err, trial.ErrLeft) && !errors.As(err, new(hostrun.ExitCode)) {
		return errors.New("interrupted; it is safe to run the command again")
	}
	return err
}

// action adapts a command that takes no arguments.
func action(cmd *cobra.Command, run func(context.Context) error) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) }
	return cmd
}

// options name the stack of the command.
func (a *app) options() stack.Options {
	return stack.Options{Name: a.stack, Out: a.ui, Embedded: a.Embedded, Toolchain: a.Toolchain}
}

// command is a command to paste, for the same stack.
func (a *app) command(arguments string) string { return lab.Command(a.stack, arguments) }

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.Out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// release is set by the linker in a release archive.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version)
	}
	return release
}

func (a *app) version() *cobra.Command {
	return action(&cobra.Command{
		Use: "version", Short: "Print the version of awslab and of what it installs", Example: "  awslab version",
	}, func(context.Context) error {
		_, err := fmt.Fprintf(a.Out,
			"awslab %s\nPulumi %s\nCrossplane %s\nAWS provider %s\nLocalStack %s\nTraefik %s\nArgo CD %s\n",
			version(), versions.Pulumi, versions.Crossplane, versions.Provider,
			versions.LocalStack, versions.Traefik, versions.ArgoCD)
		return err
	})
}
