package pipeline

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"k8s-lab.local/awslab/internal/run"
)

// startProgram runs a function that awslab has built.
func (m *machine) startProgram(ctx context.Context, f Function, program string) (string, error) {
	// A socket's path has a limit of about 100 bytes, so its name is short.
	socket := filepath.Join(m.dir, strconv.Itoa(len(m.started)))
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, "--insecure", "--network=unix", "--address="+socket)
	// A template must not see this machine's variables.
	cmd.Dir, cmd.Env = m.dir, []string{}
	return "unix://" + socket, m.serve(ctx, f, cmd, "unix", socket)
}

// startUnpacked runs a function's image with no engine. The function sees the image's files and no others.
func (m *machine) startUnpacked(ctx context.Context, f Function, image v1.Image) (string, error) {
	root := filepath.Join(m.dir, "root"+strconv.Itoa(len(m.started)))
	confinement, err := confine(root)
	if err != nil {
		return "", err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return "", err
	}
	config := file.Config
	if len(config.Entrypoint) == 0 {
		return "", fmt.Errorf("the package file of %s has no program; build it with --embed-runtime-image", f.Name)
	}
	if err := unpack(image, root); err != nil {
		return "", fmt.Errorf("the package file of %s cannot be unpacked: %w", f.Name, err)
	}
	address, err := freeAddress(ctx)
	if err != nil {
		return "", err
	}
	cmd := &exec.Cmd{
		Path: findProgram(root, config), Args: append(config.Entrypoint, "--insecure", "--address="+address),
		Env: append([]string{}, config.Env...), Dir: cmp.Or(config.WorkingDir, "/"), SysProcAttr: confinement,
	}
	return address, m.serve(ctx, f, cmd, "tcp", address)
}

// findProgram looks an image's entrypoint up in the image's own PATH.
func findProgram(root string, config v1.Config) string {
	program := config.Entrypoint[0]
	for _, variable := range config.Env {
		folders, isPath := strings.CutPrefix(variable, "PATH=")
		if !isPath || strings.Contains(program, "/") {
			continue
		}
		for folder := range strings.SplitSeq(folders, ":") {
			if _, err := os.Lstat(filepath.Join(root, folder, program)); err == nil {
				return path.Join(folder, program)
			}
		}
	}
	return program
}

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// unpack writes an image's files into a folder, and nothing outside it.
func unpack(image v1.Image, dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "tmp"), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	stream := mutate.Extract(image)
	defer stream.Close()
	// Links come last, since an upper layer's may lead to a lower layer's file.
	var links []*tar.Header
	for files := tar.NewReader(stream); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return makeLinks(root, links)
		}
		if err != nil {
			return err
		}
		switch header.Typeflag {
		case tar.TypeDir:
			err = root.MkdirAll(inRoot(header.Name), 0o700)
		case tar.TypeReg:
			err = writeFile(root, inRoot(header.Name), files)
		case tar.TypeSymlink, tar.TypeLink:
			links = append(links, header)
		}
		if err != nil {
			return err
		}
	}
}

func inRoot(name string) string { return "." + path.Clean("/"+name) }

func writeFile(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func makeLinks(root *os.Root, links []*tar.Header) error {
	for _, link := range links {
		name, target := inRoot(link.Name), link.Linkname
		if link.Typeflag == tar.TypeLink {
			target = path.Clean("/" + target)
		}
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.Symlink(target, name); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// startLimit is how long a function may take to listen.
const startLimit = 30 * time.Second

// serve starts a function's process, and waits until it listens.
func (m *machine) serve(ctx context.Context, f Function, cmd *exec.Cmd, network, address string) error {
	log, err := os.CreateTemp(m.dir, "log")
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); errors.Is(err, os.ErrPermission) && cmd.SysProcAttr != nil {
		return fmt.Errorf("%s does not start: %w; this machine forbids user namespaces, so use Docker", f.Name, err)
	} else if err != nil {
		return fmt.Errorf("%s does not start: %w", f.Name, err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	m.undo = append(m.undo, func() {
		_ = cmd.Process.Kill()
		<-ended
	})
	limit := time.After(startLimit)
	for dial(ctx, network, address) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-limit:
			return fmt.Errorf("%s does not listen after %s; it must take --insecure and --address", f.Name, startLimit)
		case <-ended:
			said, _ := os.ReadFile(log.Name())
			return fmt.Errorf("%s ends at once (%s): %s", f.Name, cmd.ProcessState, run.Tail(string(said), 3))
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}
