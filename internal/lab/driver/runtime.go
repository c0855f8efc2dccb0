package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	kind "sigs.k8s.io/kind/pkg/cluster"

	"k8s-lab.local/awslab/internal/run"
)

// Runtime is a container runtime that kind can use.
type Runtime struct {
	// Name is that of its command.
	Name string
	// Memory is in MiB.
	Memory   int64
	Rootless bool
}

// ErrNoRuntime means that no container runtime is installed.
var ErrNoRuntime = errors.New("there is no Docker, Podman or nerdctl on PATH; install one, or choose another --cluster")

// FindRuntime returns the named runtime. With no name, it returns the first that answers.
func FindRuntime(ctx context.Context, name string) (Runtime, error) {
	names := []string{"docker", "podman", "nerdctl"}
	if name == "" {
		name = os.Getenv("KIND_EXPERIMENTAL_PROVIDER")
	}
	if name != "" {
		names = []string{name}
	}
	var silent []string
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		runtime := ask(ctx, name)
		if runtime.Memory > 0 {
			return runtime, nil
		}
		silent = append(silent, name)
	}
	if len(silent) == 0 {
		return Runtime{}, ErrNoRuntime
	}
	return Runtime{}, fmt.Errorf("%s is installed, but `%[1]s info` gets no answer; start it", silent[0])
}

func ask(ctx context.Context, name string) Runtime {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	format := "{{.MemTotal}} {{.SecurityOptions}}"
	if name == "podman" {
		format = "{{.Host.MemTotal}} {{if .Host.Security.Rootless}}rootless{{end}}"
	}
	out, err := run.Output(ctx, name, "info", "--format", format)
	if err != nil {
		return Runtime{}
	}
	memory, options, _ := strings.Cut(strings.TrimSpace(out), " ")
	bytes, _ := strconv.ParseInt(memory, 10, 64)
	return Runtime{Name: name, Memory: bytes >> 20, Rootless: strings.Contains(options, "rootless")}
}

func kindProvider(runtime string) *kind.Provider {
	switch runtime {
	case "docker":
		return kind.NewProvider(kind.ProviderWithDocker())
	case "podman":
		return kind.NewProvider(kind.ProviderWithPodman())
	}
	return kind.NewProvider(kind.ProviderWithNerdctl(runtime))
}
