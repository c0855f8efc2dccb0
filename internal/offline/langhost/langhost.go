// Package langhost is a stand-in for pulumi-language-go, whose module cannot be
// built from a Go proxy. It builds the program and runs it.
package langhost

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"k8s-lab.local/awslab/internal/versions"
)

// Name is what Pulumi looks for beside its own binary.
const Name = "pulumi-language-go"

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
	// pulumiAddress is where the Pulumi that started this host listens.
	pulumiAddress string
}

// Main serves Pulumi, whose address is the last argument.
func Main(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("only Pulumi runs this stand-in for its Go language host")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	rpc.RegisterLanguageRuntimeServer(server, &host{pulumiAddress: args[len(args)-1]})
	context.AfterFunc(ctx, server.Stop)
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return server.Serve(listener)
}

func (*host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: versions.Pulumi}, nil
}

func (*host) GetRequiredPackages(
	context.Context, *rpc.GetRequiredPackagesRequest,
) (*rpc.GetRequiredPackagesResponse, error) {
	return &rpc.GetRequiredPackagesResponse{}, nil
}

func (h *host) Run(ctx context.Context, request *rpc.RunRequest) (*rpc.RunResponse, error) {
	config, err := json.Marshal(request.Config)
	if err != nil {
		return nil, err
	}
	secrets, err := json.Marshal(request.ConfigSecretKeys)
	if err != nil {
		return nil, err
	}
	// A fixed path lets the go command skip the link when nothing has changed.
	program := filepath.Join(filepath.Dir(os.Args[0]), ".program-"+request.Project)
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", program, ".")
	build.Dir = request.Info.GetProgramDirectory()
	output, err := build.CombinedOutput()
	if err != nil {
		return &rpc.RunResponse{Error: fmt.Sprintf("cannot build the program: %v\n%s", err, output)}, nil
	}
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = build.Dir, os.Stdout, os.Stderr, os.Environ()
	for name, value := range map[string]string{
		pulumi.EnvOrganization: request.Organization, pulumi.EnvProject: request.Project, pulumi.EnvStack: request.Stack,
		pulumi.EnvPulumiRootDirectory: request.Info.GetRootDirectory(),
		pulumi.EnvConfig:              string(config), pulumi.EnvConfigSecretKeys: string(secrets),
		pulumi.EnvDryRun: strconv.FormatBool(request.DryRun), pulumi.EnvParallel: strconv.Itoa(int(request.Parallel)),
		pulumi.EnvMonitor: request.MonitorAddress, pulumi.EnvEngine: h.pulumiAddress,
	} {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	err = cmd.Run()
	// The SDK exits with 32 after it has reported the error itself.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 32 {
		return &rpc.RunResponse{Bail: true}, nil
	}
	if err != nil {
		return &rpc.RunResponse{Error: fmt.Sprintf("the program failed: %v", err)}, nil
	}
	return &rpc.RunResponse{}, nil
}
