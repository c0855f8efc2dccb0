package automation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// Stack is a stack that is ready for an operation.
type Stack struct {
	auto.Stack
	out *ui.Printer
	// dir is the project's folder.
	dir string
}

// Env are the variables that lead Pulumi to a lab's state.
func Env(l *lab.Lab, f File) map[string]string {
	env := map[string]string{
		"PULUMI_BACKEND_URL": "file://" + l.Path("state"), "PULUMI_HOME": l.Path("pulumi"),
		"PULUMI_SKIP_UPDATE_CHECK": "true", "PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS": "true",
	}
	if f.Public() {
		env["PULUMI_CONFIG_PASSPHRASE_FILE"] = l.Path("passphrase")
	}
	return env
}

// Backend says where a stack's state is.
type Backend int

const (
	// InLab is the lab's folder. The stack is made if need be.
	InLab Backend = iota
	// Own is the user's backend, which must have the stack.
	Own
	// OwnOrNew is the user's backend, in which the stack is made if need be.
	OwnOrNew
)

// Open selects a stack. Pulumi works on a copy of the stack file, so that it never rewrites the user's.
func Open(ctx context.Context, out *ui.Printer, l *lab.Lab, f File, backend Backend) (*Stack, error) {
	prepare := useLabBackend
	if backend != InLab {
		prepare = useOwnBackend
	}
	env, err := prepare(ctx, l, f)
	if err != nil {
		return nil, err
	}
	if backend != InLab || l.Cluster != driver.Embedded {
		if err := lab.RefuseBuiltPlugin(l.Stack, cmp.Or(env["PULUMI_HOME"], os.Getenv("PULUMI_HOME"))); err != nil {
			return nil, err
		}
	}
	project, err := f.Project.inline(f.Dir)
	if err != nil {
		return nil, err
	}
	if err := lab.WriteFile(l.Path("work", "Pulumi.yaml"), project); err != nil {
		return nil, err
	}
	// The file's path starts in the folder that this leaves.
	original, err := filepath.Abs(f.Path)
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(f.Dir); err != nil {
		return nil, err
	}
	pulumi, err := findCommand(ctx, out, l)
	if err != nil {
		return nil, fmt.Errorf("cannot get Pulumi: %w; install it from https://www.pulumi.com/docs/install/", err)
	}
	env["PULUMI_STACK"] = l.Stack
	settings, err := f.settings()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	workspace, err := auto.NewLocalWorkspace(ctx, auto.WorkDir(l.Path("work")), auto.Pulumi(pulumi), auto.EnvVars(env),
		auto.SecretsProvider(settings.SecretsProvider))
	if err != nil {
		return nil, err
	}
	s := &Stack{out: out, dir: f.Dir}
	selecting := ctx
	if backend == InLab && exists(stateFile(l)) {
		// It exists, and every command names it.
		selecting = skipping(ctx, map[string]string{"select": ""})
	}
	s.Stack, err = auto.SelectStack(selecting, l.Stack, workspace)
	switch {
	case !auto.IsSelectStack404Error(err):
	case backend == InLab:
		s.Stack, err = auto.NewStack(ctx, l.Stack, workspace)
	case backend == Own:
		return nil, fmt.Errorf("your Pulumi backend has no stack %s; choose the backend that has it", l.Stack)
	default:
		return s, s.create(ctx, workspace, f, original)
	}
	return s, explain(err)
}

// useLabBackend writes the working copy for a stack whose state is in its lab, and returns Pulumi's variables.
func useLabBackend(ctx context.Context, l *lab.Lab, f File) (map[string]string, error) {
	data, err := f.salted()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(l.Path("state"), 0o700); err != nil {
		return nil, err
	}
	if err := lab.WriteFile(l.Path("passphrase"), []byte(config.PublicPassphrase)); err != nil {
		return nil, err
	}
	if err := kube.Poll(ctx, 30*time.Second, func(context.Context) error { return clearLocks(l) }); err != nil {
		return nil, err
	}
	env := Env(l, f)
	if f.Public() {
		env["PULUMI_CONFIG_PASSPHRASE"] = config.PublicPassphrase
	}
	return env, lab.WriteFile(workingCopy(l), data)
}

// useOwnBackend is useLabBackend for a stack whose state is in the user's backend.
func useOwnBackend(_ context.Context, l *lab.Lab, f File) (map[string]string, error) {
	if err := refuseLabState(l); err != nil {
		return nil, err
	}
	if err := requireBackend(f); err != nil {
		return nil, err
	}
	return map[string]string{}, lab.WriteFile(workingCopy(l), f.Data)
}

// stateFile is a lab's Pulumi state.
func stateFile(l *lab.Lab) string {
	return l.Path("state", ".pulumi", "stacks", config.Namespace, l.Stack+".json")
}

// workingCopy is the stack file that Pulumi was last given.
func workingCopy(l *lab.Lab) string { return l.Path("work", "Pulumi."+l.Stack+".yaml") }

// HasPlugin reports whether a lab's folder has Pulumi's Kubernetes provider.
func HasPlugin(l *lab.Lab) bool { return exists(lab.PluginPath(l.Path("pulumi"))) }

// refuseLabState keeps a real account's state out of a lab, whose secrets are public.
func refuseLabState(l *lab.Lab) error {
	for _, name := range []string{"PULUMI_BACKEND_URL", "PULUMI_CONFIG_PASSPHRASE_FILE"} {
		if inLab(strings.TrimPrefix(os.Getenv(name), "file://")) {
			return fmt.Errorf("stack %s uses real AWS, but %s leads into a lab; "+
				"use a shell in which `awslab env` has not run", l.Stack, name)
		}
	}
	return nil
}

// clearLocks removes the locks of Pulumi processes that have died. It fails if one is still running.
func clearLocks(l *lab.Lab) error {
	return filepath.WalkDir(l.Path("state", ".pulumi", "locks"), func(path string, _ fs.DirEntry, _ error) error {
		pid := holderOf(path)
		if pid <= 0 {
			return nil
		}
		if isPulumi(pid) {
			return fmt.Errorf("another Pulumi (process %d) is changing stack %s; wait for it to end, then try again",
				pid, l.Stack)
		}
		return os.Remove(path)
	})
}

// holderOf returns the process that holds a lock, or 0 if the path is not that of a lock.
func holderOf(path string) int {
	var lock struct {
		PID int `json:"pid"`
	}
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &lock)
	return lock.PID
}

// isPulumi reports whether a process runs and may be Pulumi. Without /proc, any process may be.
func isPulumi(pid int) bool {
	if err := syscall.Kill(pid, 0); err != nil {
		return false
	}
	program, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return err != nil || strings.Contains(string(program), "pulumi")
}

// explain keeps what Pulumi said, without the dump that the Automation API puts around it.
func explain(err error) error {
	if err == nil {
		return nil
	}
	// The Automation API's error has no field for it.
	_, said, _ := strings.Cut(err.Error(), "\nstderr: ")
	said = strings.TrimSpace(said)
	if said == "" {
		return err
	}
	return errors.New("pulumi: " + strings.TrimPrefix(said, "error: "))
}
