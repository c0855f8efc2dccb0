package pipeline

import (
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"k8s-lab.local/awslab/internal/run"
)

const (
	// functionPort is where a function listens, by Crossplane's specification.
	functionPort      = "9443"
	hostFromContainer = "host.docker.internal"
)

// containers runs functions with Docker or an engine that takes the same arguments, on a network of their own.
type containers struct {
	command string
	// network is "" until the first container starts. Names and tags are what was made on the engine.
	network     string
	names, tags []string
}

func (c *containers) do(ctx context.Context, arguments ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, c.command, arguments...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("`%s %s` fails: %w: %s", c.command, arguments[0], err, run.Tail(stderr.String(), 3))
	}
	return strings.TrimSpace(string(out)), nil
}

// runArguments start every container.
func (c *containers) runArguments(ctx context.Context) ([]string, error) {
	if c.network == "" {
		network := "awslab-" + strings.ToLower(rand.Text()[:12])
		if _, err := c.do(ctx, "network", "create", network); err != nil {
			return nil, err
		}
		c.network = network
	}
	return []string{"run", "--rm", "--network", c.network, "--cap-drop", "ALL", "--security-opt", "no-new-privileges"}, nil
}

// start runs a function, and returns the address at which another container, or else this machine, finds it.
func (c *containers) start(ctx context.Context, image string, forContainer bool) (string, error) {
	// The name is a user's text, which the engine must not take for a flag.
	if _, err := name.ParseReference(image); err != nil || strings.HasPrefix(image, "-") {
		return "", fmt.Errorf("%q is not a package; write its registry, repository and tag", image)
	}
	arguments, err := c.runArguments(ctx)
	if err != nil {
		return "", err
	}
	container := c.network + "-" + strconv.Itoa(len(c.names))
	c.names = append(c.names, container)
	arguments = append(arguments, "--detach", "--name", container, "--publish", "127.0.0.1::"+functionPort, image, "--insecure")
	if _, err := c.do(ctx, arguments...); err != nil {
		return "", fmt.Errorf("%s does not start: %w", image, err)
	}
	if forContainer {
		return container + ":" + functionPort, nil
	}
	return c.do(ctx, "port", container, functionPort+"/tcp")
}

// startLoaded is start for an image from a file. It writes into the folder scratch.
func (c *containers) startLoaded(ctx context.Context, image v1.Image, scratch string, forContainer bool) (string, error) {
	tag, err := name.NewTag("localhost/awslab/function:" + strings.ToLower(rand.Text()))
	if err != nil {
		return "", err
	}
	file := filepath.Join(scratch, tag.TagStr()+".tar")
	if err := tarball.WriteToFile(file, tag, image); err != nil {
		return "", err
	}
	if _, err := c.do(ctx, "load", "--input", file); err != nil {
		return "", err
	}
	c.tags = append(c.tags, tag.String())
	return c.start(ctx, tag.String(), forContainer)
}

// oneShot is the command that runs an image once, with standard input.
func (c *containers) oneShot(ctx context.Context, image string) ([]string, error) {
	arguments, err := c.runArguments(ctx)
	arguments = append(arguments, "--interactive", "--add-host", hostFromContainer+":host-gateway", image)
	return append([]string{c.command}, arguments...), err
}

func (c *containers) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	if len(c.names) > 0 {
		_, _ = c.do(ctx, append([]string{"rm", "--force"}, c.names...)...)
	}
	if len(c.tags) > 0 {
		_, _ = c.do(ctx, append([]string{"rmi"}, c.tags...)...)
	}
	if c.network != "" {
		_, _ = c.do(ctx, "network", "rm", c.network)
	}
}
