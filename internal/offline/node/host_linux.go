package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/run"
)

// The descriptors that the first process inherits.
const (
	fdGate = 3 + iota
	fdAPI
	fdIngress
)

// The node writes what it is doing to statusFile, and statusReady last.
const (
	statusFile  = "status"
	statusReady = "ready"
)

// born identifies a live process across reuse of its number, and across reboots.
func born(pid int) string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return ""
	}
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	if fields[0] == "Z" && fields[17] == "1" {
		return ""
	}
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(boot)) + "/" + fields[19]
}

// Running returns a node's state, and whether its first process is alive.
func Running(dir string) (State, bool) {
	var s State
	err := lab.ReadJSON(filepath.Join(dir, "node.json"), &s)
	return s, err == nil && s.Born != "" && born(s.PID) == s.Born
}

func alive(dir string) bool {
	_, running := Running(dir)
	return running
}

// Start launches the node unless it runs, and waits until it can run pods. New pods then get the applications'
// images, which are in spec.Images.
func Start(ctx context.Context, spec Spec, applications []lab.Image, progress func(string)) error {
	if err := lab.WriteJSON(filepath.Join(spec.Dir, wantedFile), applications); err != nil {
		return err
	}
	if !alive(spec.Dir) {
		if err := Stop(ctx, spec.Dir); err != nil {
			return err
		}
		if err := launch(ctx, spec); err != nil {
			return err
		}
	}
	err := kube.Poll(ctx, 4*time.Minute, func(context.Context) error {
		if !alive(spec.Dir) {
			log, _ := os.ReadFile(filepath.Join(spec.Dir, "logs", "node.log"))
			return kube.Final(errors.New(run.Tail(string(log), 20)))
		}
		status, _ := os.ReadFile(filepath.Join(spec.Dir, statusFile))
		if string(status) == statusReady {
			return nil
		}
		progress(string(status))
		return errors.New(string(status))
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the embedded node did not start: %w\nits logs are in %s", err, filepath.Join(spec.Dir, "logs"))
	}
	if err != nil {
		return err
	}
	if err := writeKubeconfig(spec); err != nil {
		return err
	}
	client, err := kube.Connect(spec.Kubeconfig, spec.Context)
	if err != nil {
		return err
	}
	if err := describeKinds(ctx, client); err != nil {
		return fmt.Errorf("the embedded cluster does not describe its kinds: %w", err)
	}
	return waitForApps(ctx, spec.Dir, applications)
}

func launch(ctx context.Context, spec Spec) error {
	for _, stale := range []string{statusFile, "logs", "scratch"} {
		if err := os.RemoveAll(filepath.Join(spec.Dir, stale)); err != nil {
			return err
		}
	}
	for _, dir := range []string{filepath.Join(spec.Dir, "logs"), spec.Images} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	log, err := os.Create(filepath.Join(spec.Dir, "logs", "node.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	gate, open, err := os.Pipe()
	if err != nil {
		return err
	}
	defer gate.Close()
	defer open.Close()

	cmd := exec.Command(spec.Binary, Command, "enter", spec.Dir) //nolint:noctx // it outlives this command
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = "/", log, log, []*os.File{gate}
	// None of the caller's credentials, proxies or endpoints get in.
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin",
		"XDG_CACHE_HOME=" + filepath.Dir(filepath.Dir(tools.Root())), "HOME=/run",
		"GOGC=" + os.Getenv("GOGC"),
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid: true,
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWNET |
			syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC,
	}
	// Sockets opened out here are the only ways in.
	for i, port := range []int{0, spec.Port} {
		listener, err := driver.Listen(ctx, port)
		if err != nil {
			return err
		}
		file, err := listener.File()
		if err := errors.Join(err, listener.Close()); err != nil {
			return err
		}
		defer file.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, file)
		if i == 0 {
			if err := lab.WriteFile(filepath.Join(spec.Dir, "api"), []byte(listener.Addr().String())); err != nil {
				return err
			}
		}
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot make the node's namespaces: %w; "+
			"the embedded cluster needs root with all capabilities", err)
	}
	go cmd.Wait() //nolint:errcheck // its log has the reason

	// The process does nothing until the gate opens, and exits if this one dies first.
	state := State{Spec: spec, PID: cmd.Process.Pid, Born: born(cmd.Process.Pid)}
	save := func() error { return lab.WriteJSON(filepath.Join(spec.Dir, "node.json"), state) }
	if err := confine(ctx, &state, save); err != nil {
		return fmt.Errorf("cannot give the node cgroups of its own: %w", err)
	}
	_, err = open.Write([]byte{1})
	return err
}

func writeKubeconfig(spec Spec) error {
	admin, err := clientcmd.LoadFromFile(filepath.Join(spec.Dir, "data", "pki", "super-admin.conf"))
	if err != nil {
		return err
	}
	address, err := os.ReadFile(filepath.Join(spec.Dir, "api"))
	if err != nil {
		return err
	}
	current := admin.Contexts[admin.CurrentContext]
	server := admin.Clusters[current.Cluster]
	server.Server = "https://" + string(address)
	data, err := clientcmd.Write(api.Config{
		CurrentContext: spec.Context,
		Contexts:       map[string]*api.Context{spec.Context: {Cluster: spec.Context, AuthInfo: spec.Context}},
		Clusters:       map[string]*api.Cluster{spec.Context: server},
		AuthInfos:      map[string]*api.AuthInfo{spec.Context: admin.AuthInfos[current.AuthInfo]},
	})
	if err != nil {
		return err
	}
	return lab.WriteFile(spec.Kubeconfig, data)
}

// Stop ends the node and removes its cgroups. Its data stays.
func Stop(ctx context.Context, dir string) error {
	return halt(ctx, dir, syscall.SIGTERM, syscall.SIGKILL)
}

// Kill is Stop with no time to save. One pod that ignores the request to end would hold up Stop for a minute.
func Kill(ctx context.Context, dir string) error { return halt(ctx, dir, syscall.SIGKILL) }

// halt tries one signal after another.
func halt(ctx context.Context, dir string, signals ...syscall.Signal) error {
	state, _ := Running(dir)
	// The end of the first process takes every other one with it, and every mount.
	var err error
	for _, signal := range signals {
		if alive(dir) {
			_ = syscall.Kill(state.PID, signal)
		}
		err = kube.Poll(ctx, 90*time.Second, func(context.Context) error {
			if alive(dir) {
				return fmt.Errorf("the node's process %d is still running", state.PID)
			}
			return nil
		})
		if err == nil || ctx.Err() != nil {
			break
		}
	}
	if err != nil {
		return err
	}
	return kube.Poll(ctx, 30*time.Second, func(context.Context) error { return removeCgroups(state.Cgroups) })
}
