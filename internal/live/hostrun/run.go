// Package hostrun runs a program on this machine with the variables that a Workload's pods have in a lab.
package hostrun

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/workload"
	"k8s-lab.local/awslab/internal/ui"
)

// ExitCode is the error of a program that has failed, with the code that a shell would give it.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// Program is a command line with its streams. What it prints itself passes through ui.Raw.
type Program struct {
	Args     []string
	In       io.Reader
	Out, Err io.Writer
}

// Run runs a program to its end, with the variables and the role of a Workload of a lab.
func Run(ctx context.Context, s *live.Stack, namespace, name string, p Program) error {
	endpoint, err := s.Endpoint(ctx)
	if err != nil {
		return err
	}
	out := s.Config.Outputs()
	out.Endpoints.External, out.ClusterID = endpoint, s.Lab.ClusterID
	env, err := workload.Open(ctx, workload.Options{
		Namespace: namespace, Name: name, Client: s.Client, Stack: out, Engines: s.Config.Engines(), Warn: s.Out.Warn,
		Catalog: s.Config.Compose(),
	})
	if err != nil {
		return err
	}
	defer env.Close()
	if env.NotReady != nil {
		s.Out.Warn("the Workload is not Ready: " + env.NotReady.Error())
	}
	return execute(ctx, p, env.Variables)
}

func execute(ctx context.Context, p Program, variables map[string]string) error {
	// It is for the program to decide what a signal means.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), p.Args[0], p.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.In, ui.Raw(p.Out), ui.Raw(p.Err)
	misleading := labaws.Misleading()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(misleading, name)
	})
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}

	signals := make(chan os.Signal, 8)
	signal.Notify(signals,
		syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2)
	defer signal.Stop(signals)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := cmd.Start(); err != nil {
		fmt.Fprintln(p.Err, "error:", err)
		if errors.Is(err, fs.ErrPermission) {
			return ExitCode(126)
		}
		return ExitCode(127)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			// A terminal sends these two to the program itself, and many programs take a second one as "do not wait".
			if (s != syscall.SIGINT && s != syscall.SIGQUIT) || !inForeground() {
				_ = cmd.Process.Signal(s)
			}
		case err := <-ended:
			return exitCodeOf(err)
		}
	}
}

func exitCodeOf(err error) error {
	failed, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	status := failed.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return ExitCode(128 + int(status.Signal()))
	}
	return ExitCode(failed.ExitCode())
}

// inForeground reports whether this process gets the keys of a terminal that it is attached to.
func inForeground() bool {
	return slices.ContainsFunc([]int{syscall.Stdin, syscall.Stderr}, func(fd int) bool {
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err == nil && group == syscall.Getpgrp()
	})
}
