package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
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

// RuntimeError is that of a runtime that is installed and cannot be used.
type RuntimeError struct {
	Name string
	// Said is the runtime's own message.
	Said string
}

var noEngine = regexp.MustCompile(`daemon (is )?running|no such file or directory`)

// Stopped reports whether only the command is there, with no engine behind it.
func (e *RuntimeError) Stopped() bool { return noEngine.MatchString(e.Said) }

func (e *RuntimeError) Error() string {
	message := fmt.Sprintf("`%s info` fails: %s", e.Name, e.Said)
	switch {
	case e.Stopped():
		return message + "\n  next: start " + e.Name
	case e.Name == "docker" && strings.Contains(e.Said, "permission denied"):
		return message + "\n  next: join the group that owns the socket, as with `sudo usermod -aG docker $USER`, " +
			"and log in again"
	}
	return message
}

// FindRuntime returns the named runtime. With no name, it returns the first that answers.
// The error is ErrNoRuntime, or the RuntimeError of the first that is installed.
func FindRuntime(ctx context.Context, name string) (Runtime, error) {
	names := []string{"docker", "podman", "nerdctl"}
	if name == "" {
		name = os.Getenv("KIND_EXPERIMENTAL_PROVIDER")
	}
	if name != "" {
		names = []string{name}
	}
	var failures []error
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		runtime, err := ask(ctx, name)
		if err == nil {
			return runtime, nil
		}
		failures = append(failures, err)
	}
	if len(failures) == 0 {
		return Runtime{}, ErrNoRuntime
	}
	return Runtime{}, failures[0]
}

func ask(ctx context.Context, name string) (Runtime, error) {
	const patience = 15 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	format := "{{.MemTotal}} {{.SecurityOptions}}"
	if name == "podman" {
		format = "{{.Host.MemTotal}} {{if .Host.Security.Rootless}}rootless{{end}}"
	}
	// Some versions of Docker print their error and exit with 0, so what they said is needed either way.
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, name, "info", "--format", format)
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	out, err := cmd.Output()
	memory, options, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	bytes, _ := strconv.ParseInt(memory, 10, 64)
	if err == nil && bytes > 0 {
		return Runtime{Name: name, Memory: bytes >> 20, Rootless: strings.Contains(options, "rootless")}, nil
	}
	said := run.Tail(stderr.String(), 10)
	switch {
	case ctx.Err() != nil:
		said = fmt.Sprintf("no answer in %s", patience)
	case said == "" && err != nil:
		said = err.Error()
	case said == "":
		said = "it reports no memory"
	}
	return Runtime{}, &RuntimeError{Name: name, Said: said}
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
