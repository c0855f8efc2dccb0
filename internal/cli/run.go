package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"k8s-lab.local/awslab/internal/lab/hostenv"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/ui"
)

// ExitCode is the error of a command that has nothing more to say, and ends with this code.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func (a *app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run WORKLOAD -- COMMAND...", Short: "Run a program on this machine with a Workload's variables and secrets",
		Example: "  awslab run orders -n shop -- go run ./examples/orders\n  awslab run orders -n shop -- sh -c 'aws s3 ls $UPLOADS_BUCKET_NAME'",
	}
	namespace := cmd.Flags().StringP("namespace", "n", "default", "the Workload's namespace")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
			return fmt.Errorf("name one Workload, and the command after two dashes, as in `%s orders -- env`", a.command("run"))
		}
		if err := checkNamespace(*namespace); err != nil {
			return err
		}
		env, err := a.openWorkload(cmd.Context(), *namespace, args[0])
		if err != nil {
			return err
		}
		defer env.Close()
		return a.execute(cmd.Context(), args[1:], env.Variables)
	}
	return cmd
}

func (a *app) openWorkload(ctx context.Context, namespace, name string) (*hostenv.Env, error) {
	t, err := a.open()
	if err != nil {
		return nil, err
	}
	if t.file.Layer().Has("aws") {
		return nil, fmt.Errorf("stack %s uses real AWS, and run is only for a lab; name one with --stack", a.stack)
	}
	client, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	endpoint, err := t.endpoint(ctx, client)
	if err != nil {
		return nil, err
	}
	env, err := hostenv.Open(ctx, client, hostenv.Workload{Namespace: namespace, Name: name, Endpoint: endpoint, Warn: a.ui.Warn})
	if err == nil && env.NotReady != nil {
		a.ui.Warn("the Workload is not Ready: " + env.NotReady.Error())
	}
	return env, err
}

// execute runs a program to its end, and returns its exit code as a shell would.
func (a *app) execute(ctx context.Context, args []string, variables map[string]string) error {
	// It is for the program to decide what a signal means.
	program := exec.CommandContext(context.WithoutCancel(ctx), args[0], args[1:]...)
	program.Stdin, program.Stdout, program.Stderr = a.In, ui.Raw(a.Out), ui.Raw(a.Err)
	misleading := labaws.Misleading()
	program.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(misleading, name)
	})
	for name, value := range variables {
		program.Env = append(program.Env, name+"="+value)
	}

	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2)
	defer signal.Stop(signals)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := program.Start(); err != nil {
		fmt.Fprintln(a.Err, "error:", err)
		if errors.Is(err, fs.ErrPermission) {
			return ExitCode(126)
		}
		return ExitCode(127)
	}
	ended := make(chan error, 1)
	go func() { ended <- program.Wait() }()
	for {
		select {
		case s := <-signals:
			// A terminal sends these two to the program itself, and many programs take a second one as "do not wait".
			if (s != syscall.SIGINT && s != syscall.SIGQUIT) || !inForeground() {
				_ = program.Process.Signal(s)
			}
		case err := <-ended:
			if !errors.As(err, new(*exec.ExitError)) {
				return err
			}
			if status := program.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
				return ExitCode(128 + int(status.Signal()))
			}
			return ExitCode(program.ProcessState.ExitCode())
		}
	}
}

// inForeground reports whether this process gets the keys of a terminal that it is attached to.
func inForeground() bool {
	return slices.ContainsFunc([]int{syscall.Stdin, syscall.Stderr}, func(fd int) bool {
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err == nil && group == syscall.Getpgrp()
	})
}
