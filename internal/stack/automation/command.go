package automation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// HasPulumi reports whether PATH has a Pulumi that is not some lab's own.
func HasPulumi() bool {
	path, err := exec.LookPath("pulumi")
	if err != nil {
		return false
	}
	return !inLab(filepath.Dir(path))
}

// inLab reports whether a file or folder is directly in some lab's folder.
func inLab(path string) bool { return exists(filepath.Join(filepath.Dir(path), "lab.json")) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func installRoot() string { return filepath.Join(lab.CacheDir(), "pulumi") }

// InstalledBin is the folder of the Pulumi that awslab installed, or "".
func InstalledBin() string {
	bin := filepath.Join(installRoot(), "bin")
	if !exists(bin) || HasPulumi() {
		return ""
	}
	return bin
}

// findCommand returns the lab's own Pulumi, else the one on PATH, else one that it installs.
func findCommand(ctx context.Context, out *ui.Printer, l *lab.Lab) (c command, err error) {
	switch {
	case exists(l.Path("bin", "pulumi")):
		c.path = l.Path("bin", "pulumi")
		c.PulumiCommand, err = auto.NewPulumiCommand(&auto.PulumiCommandOptions{Root: l.Dir})
	case HasPulumi():
		c.path, _ = exec.LookPath("pulumi")
		c.PulumiCommand, err = auto.NewPulumiCommand(nil)
	default:
		c.path = filepath.Join(installRoot(), "bin", "pulumi")
		c.PulumiCommand, err = installPulumi(ctx, out)
	}
	if err != nil {
		return c, err
	}
	if c.Version().LT(semver.MustParse(versions.PulumiOldest)) {
		return c, fmt.Errorf("%s is version %s, and awslab needs %s or later", c.path, c.Version(), versions.PulumiOldest)
	}
	return c, nil
}

// installPulumi puts Pulumi into installRoot, unless it is there.
func installPulumi(ctx context.Context, out *ui.Printer) (auto.PulumiCommand, error) {
	options := &auto.PulumiCommandOptions{Root: installRoot(), Version: semver.MustParse(versions.Pulumi)}
	installed, err := auto.NewPulumiCommand(options)
	if err == nil {
		return installed, nil
	}
	err = out.Step("install Pulumi "+versions.Pulumi, func() (err error) {
		installed, err = auto.InstallPulumiCommand(ctx, options)
		return err
	})
	return installed, err
}

// command runs Pulumi with its output in files, where the Automation API uses pipes.
// If awslab is killed, a write to a pipe would kill Pulumi too, before it had stopped its
// plugins. This way it finds the program gone, saves its state and stops them.
type command struct {
	auto.PulumiCommand
	path string
}

type skipped struct{}

// skipping makes Run answer some `pulumi stack` commands itself, by their second word. The Automation API
// runs them around each operation, and every start of Pulumi takes half a second.
func skipping(ctx context.Context, answers map[string]string) context.Context {
	return context.WithValue(ctx, skipped{}, answers)
}

// Run implements auto.PulumiCommand. The extra writers get the output when Pulumi has ended.
func (c command) Run(
	ctx context.Context, dir string, stdin io.Reader, moreOut, moreErr []io.Writer, env []string, args ...string,
) (stdout, stderr string, code int, _ error) {
	answers, _ := ctx.Value(skipped{}).(map[string]string)
	if len(args) > 1 && args[0] == "stack" {
		if answer, skip := answers[args[1]]; skip {
			return answer, "", 0, nil
		}
	}
	var files [2]*os.File
	for i := range files {
		file, err := os.CreateTemp(dir, "output-")
		if err != nil {
			return "", "", -1, err
		}
		defer file.Close()
		// The output may hold secrets, and a file with no name goes with its last user.
		if err := os.Remove(file.Name()); err != nil {
			return "", "", -1, err
		}
		files[i] = file
	}
	cmd := exec.CommandContext(ctx, c.path, append([]string{"--non-interactive"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, stdin, files[0], files[1]
	cmd.Env = slices.Concat(os.Environ(), env, []string{"PULUMI_AUTOMATION_API=true"})
	// Ctrl-C reaches Pulumi once, through ctx. A second signal would make it quit without saving.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	err := cmd.Run()
	read := func(file *os.File, more []io.Writer) string {
		text, readErr := io.ReadAll(io.TeeReader(io.NewSectionReader(file, 0, 1<<40), io.MultiWriter(more...)))
		err = errors.Join(err, readErr)
		return string(text)
	}
	stdout, stderr = read(files[0], moreOut), read(files[1], moreErr)
	return stdout, stderr, cmd.ProcessState.ExitCode(), err
}
