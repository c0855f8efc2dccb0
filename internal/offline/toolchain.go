package offline

import (
	"context"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"k8s-lab.local/awslab/internal/gateway"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/langhost"
	"k8s-lab.local/awslab/internal/offline/node"
	"k8s-lab.local/awslab/internal/offline/provider"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/ui"
)

// Hidden returns the program of the offline mode that a command line asks for, or nil. Other programs start
// awslab under these names, or with these commands.
func Hidden(args []string) func(context.Context) error {
	program := filepath.Base(args[0])
	switch {
	case program == langhost.Name:
		return func(ctx context.Context) error { return langhost.Main(ctx, args[1:]) }
	case program == "kustomize":
		return func(context.Context) error { return kustomize(args[1:]) }
	case len(args) > 1 && args[1] == node.Command:
		return func(ctx context.Context) error { return node.Main(ctx, args[2:]) }
	case len(args) > 1 && args[1] == provider.Command:
		return func(ctx context.Context) error { return provider.Main(ctx, args[2:]) }
	case len(args) > 1 && args[1] == gateway.Command:
		return func(ctx context.Context) error { return gateway.Main(ctx, args[2:]) }
	}
	return nil
}

func pulumiTools(hasPulumi bool) []tools.Tool {
	if hasPulumi {
		return []tools.Tool{tools.PulumiKubernetes}
	}
	return []tools.Tool{tools.PulumiKubernetes, tools.Pulumi}
}

// Toolchain gives a lab Pulumi unless it has one, and an embedded lab the Kubernetes provider,
// from their Go modules. Without build it uses only what is cached.
func Toolchain(ctx context.Context, out *ui.Printer, l *lab.Lab, hasPulumi, build bool) error {
	if build {
		if err := ensure(ctx, out, pulumiTools(hasPulumi)...); err != nil {
			return err
		}
	}
	if err := placePlugin(l); err != nil {
		return err
	}
	if hasPulumi || !tools.Pulumi.Cached() {
		return nil
	}
	if _, err := installSelf(l); err != nil {
		return err
	}
	// Pulumi looks for the language host beside its real path, so a symbolic link will not do.
	if err := install(tools.Pulumi.Path("pulumi"), l.Path("bin", "pulumi")); err != nil {
		return err
	}
	return link("awslab", l.Path("bin", langhost.Name))
}

// placePlugin puts the built Kubernetes provider into the Pulumi home of an embedded lab, and out of any other.
func placePlugin(l *lab.Lab) error {
	plugin, path := tools.PulumiKubernetes, lab.PluginPath(l.Path("pulumi"))
	if l.Cluster == driver.Embedded && plugin.Cached() {
		return link(plugin.Path(plugin.Name), path)
	}
	// Pulumi's own downloads are not links.
	target, _ := os.Readlink(path)
	if target == "" {
		return nil
	}
	return os.RemoveAll(filepath.Dir(path))
}

// installSelf keeps this program in the lab, since `go run` removes it, and identifies it.
func installSelf(l *lab.Lab) (build string, err error) {
	source, err := os.Executable()
	if err != nil {
		return "", err
	}
	build, err = buildID(source)
	if err != nil {
		return "", err
	}
	return build, install(source, l.Path("bin", "awslab"))
}

func buildID(program string) (string, error) {
	file, err := elf.Open(program)
	if err != nil {
		return "", err
	}
	defer file.Close()
	note := file.Section(".note.go.buildid")
	if note == nil {
		return "", fmt.Errorf("%s has no Go build id", program)
	}
	data, err := note.Data()
	return fmt.Sprintf("%.8x", sha256.Sum256(data)), err
}

// install copies a Go program, unless the target is the same build.
func install(source, target string) error {
	want, err := buildID(source)
	if err != nil {
		return err
	}
	have, _ := buildID(target)
	if have == want {
		return nil
	}
	next := target + ".new"
	if err := makeRoom(next); err != nil {
		return err
	}
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(next)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	if err := errors.Join(err, to.Chmod(0o755), to.Close()); err != nil {
		return err
	}
	return os.Rename(next, target)
}

// makeRoom makes a path's folder, and removes what is at the path.
func makeRoom(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.RemoveAll(path)
}

func link(target, name string) error {
	now, _ := os.Readlink(name)
	if now == target {
		return nil
	}
	if err := makeRoom(name); err != nil {
		return err
	}
	return os.Symlink(target, name)
}
