// The awslab command.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"

	"k8s-lab.local/awslab/internal/cli"
	"k8s-lab.local/awslab/internal/live/hostrun"
	"k8s-lab.local/awslab/internal/offline"
	"k8s-lab.local/awslab/internal/ui"
)

func main() {
	err := run()
	if code, ok := errors.AsType[hostrun.ExitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		ui.NewScreen(os.Stderr).Print(ui.Bad, "error: "+err.Error())
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C does not wait.
	context.AfterFunc(ctx, stop)
	hidden := offline.Hidden(os.Args)
	if hidden != nil {
		return hidden(ctx)
	}
	// Libraries such as Kustomize log on their own.
	log.SetOutput(ui.NewWriter(os.Stderr))
	return cli.Run(ctx, cli.Options{
		Args: os.Args[1:], In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		Embedded: offline.Embedded{}, Toolchain: offline.Toolchain, Program: offline.Program, Built: offline.Built,
	})
}
