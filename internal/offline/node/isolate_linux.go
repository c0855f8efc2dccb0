package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/run"
)

// Paths inside the node. They are the same for every lab, and short enough for sockets.
const (
	home    = "/run/awslab"
	nodeDir = home + "/node"
	self    = home + "/bin/awslab"
	etc     = home + "/etc"
	// loadedDir has the images of `up --load`.
	loadedDir = home + "/images"
	pki       = nodeDir + "/data/pki"
)

// The kubelet writes these host-wide settings unless it finds them so.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory": "1", "vm/panic_on_oom": "0", "kernel/panic": "10", "kernel/panic_on_oops": "1",
	"kernel/keys/root_maxkeys": "1000000", "kernel/keys/root_maxbytes": "25000000",
}

// enter waits until the process is in its cgroups, makes them the roots of a
// cgroup namespace, and starts again so that every thread is in it.
func enter(dir string) error {
	n, _ := os.NewFile(fdGate, "gate").Read(make([]byte, 1))
	if n != 1 {
		return errors.New("the command that started the node has ended")
	}
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWCGROUP); err != nil {
		return fmt.Errorf("cannot make a cgroup namespace: %w", err)
	}
	return syscall.Exec(os.Args[0], []string{os.Args[0], Command, "run", dir}, os.Environ())
}

// mounts does nothing after its first error.
type mounts struct{ err error }

func (m *mounts) check(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *mounts) mount(source, target, kind string, flags uintptr, data string) {
	if m.err == nil && !exists(target) {
		m.check(os.MkdirAll(target, 0o755))
	}
	if m.err != nil {
		return
	}
	if err := syscall.Mount(source, target, kind, flags, data); err != nil {
		m.err = fmt.Errorf("cannot mount %s: %w", target, err)
	}
}

func (m *mounts) bind(source, target string) { m.mount(source, target, "", syscall.MS_BIND, "") }

func (m *mounts) readOnly(source, target string) {
	m.bind(source, target)
	m.mount("", target, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
}

func (m *mounts) write(file, text string) {
	if m.err == nil {
		m.err = os.MkdirAll(filepath.Dir(file), 0o755)
	}
	if m.err == nil {
		m.err = os.WriteFile(file, []byte(text), 0o644)
	}
}

// hold returns a path to a folder that still works once a mount has covered it.
func (m *mounts) hold(dir string) string {
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		m.check(fmt.Errorf("cannot open %s: %w", dir, err))
	}
	return fmt.Sprintf("/proc/self/fd/%d", fd)
}

// isolate keeps everything that the node's programs do away from the machine.
func isolate(spec Spec) error {
	all, err := hierarchies()
	m := &mounts{err}
	m.mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, "")
	m.mount("proc", "/proc", "proc", 0, "")
	m.mount("sysfs", "/sys", "sysfs", 0, "")
	mountCgroups(m, all)
	for _, dir := range []string{"/sys/module", "/proc/sys/kernel", "/proc/sys/vm", "/proc/sys/fs"} {
		m.readOnly(dir, dir)
	}

	data, cache, bin, git := m.hold(spec.Dir), m.hold(tools.Root()), m.hold(filepath.Dir(spec.Binary)), ""
	if spec.GitOpsDir != "" {
		git = m.hold(spec.GitOpsDir)
	}
	loaded := m.hold(spec.Images)
	m.mount("tmpfs", "/run", "tmpfs", 0, "mode=755")
	m.readOnly(loaded, loadedDir)
	m.bind(data, nodeDir)
	m.readOnly(bin, filepath.Dir(self))
	m.check(os.Setenv("XDG_CACHE_HOME", home+"/cache"))
	m.readOnly(cache, tools.Root())
	for _, dir := range []string{"lib", "log"} {
		m.check(os.MkdirAll(nodeDir+"/scratch/"+dir, 0o755))
		m.bind(nodeDir+"/scratch/"+dir, "/var/"+dir)
	}
	if git != "" {
		m.readOnly(git, driver.GitOpsDir)
	}
	for name, value := range kubeletSysctls {
		m.write(home+"/sysctl/"+name, value+"\n")
		m.bind(home+"/sysctl/"+name, "/proc/sys/"+name)
	}
	m.mount("", "/", "", syscall.MS_REC|syscall.MS_SHARED, "")
	m.check(syscall.Sethostname([]byte(hostname)))
	return m.err
}

// seal gives the node an address and a default route that leads nowhere: both
// ends of the link stay inside. Service addresses need some route to be translated.
func seal(ctx context.Context) error {
	for _, args := range []string{
		"link set lo up", "link add node0 type veth peer name void0",
		"address add " + Address + "/24 dev node0", "link set node0 up", "link set void0 up",
		"route add default via 10.254.0.254",
	} {
		if err := run.Do(ctx, "ip", strings.Fields(args)...); err != nil {
			return err
		}
	}
	// These belong to the network namespace.
	for _, name := range []string{"ipv4/ip_forward", "bridge/bridge-nf-call-iptables"} {
		if err := os.WriteFile("/proc/sys/net/"+name, []byte("1"), 0); err != nil {
			return fmt.Errorf("%w; run `modprobe br_netfilter`", err)
		}
	}
	return nil
}
