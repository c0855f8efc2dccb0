package node

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/run"
)

const cgroupRoot = "/sys/fs/cgroup"

// hierarchy is one line of /proc/self/cgroup.
type hierarchy struct {
	// controllers is empty for version 2.
	controllers string
	// mount is where it is mounted, and own the caller's cgroup in it.
	mount, own string
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hierarchies() ([]hierarchy, error) {
	data, err := os.ReadFile("/proc/self/cgroup")
	var all []hierarchy
	for line := range strings.Lines(string(data)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		h := hierarchy{controllers: fields[1], own: fields[2]}
		h.mount = filepath.Join(cgroupRoot, strings.TrimPrefix(h.controllers, "name="))
		if h.controllers == "" && !exists(filepath.Join(cgroupRoot, "cgroup.controllers")) {
			h.mount = filepath.Join(cgroupRoot, "unified")
		}
		if exists(h.mount) {
			all = append(all, h)
		}
	}
	return all, err
}

// confine moves the node's process into a new child of each of the caller's
// cgroups. It saves the state before it makes anything that Stop must remove.
func confine(ctx context.Context, s *State, save func() error) error {
	all, err := hierarchies()
	if err != nil || len(all) == 0 {
		return errors.Join(err, errors.New(cgroupRoot+" has no hierarchy"))
	}
	name, pid := fmt.Sprintf("awslab-%.4x", sha256.Sum256([]byte(s.Dir))), strconv.Itoa(s.PID)
	last := all[len(all)-1]
	if last.mount == cgroupRoot {
		// In version 2, a cgroup with processes cannot hand controllers to a child.
		offered, _ := os.ReadFile(filepath.Join(last.mount, last.own, "cgroup.subtree_control"))
		if !strings.Contains(string(offered), "memory") {
			if err := save(); err != nil {
				return err
			}
			return delegate(ctx, name+"-"+pid+".scope", pid)
		}
	}
	for _, h := range all {
		s.Cgroups = append(s.Cgroups, filepath.Join(h.mount, h.own, name))
	}
	if err := save(); err != nil {
		return err
	}
	for i, dir := range s.Cgroups {
		err := os.Mkdir(dir, 0o755)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
			// A new version 1 cpuset is empty, and takes no process.
			value, err := os.ReadFile(filepath.Join(dir, "..", file))
			if err == nil && all[i].controllers != "" {
				if err := os.WriteFile(filepath.Join(dir, file), value, 0); err != nil {
					return err
				}
			}
		}
		if err := os.WriteFile(filepath.Join(dir, "cgroup.procs"), []byte(pid), 0); err != nil {
			return err
		}
	}
	return nil
}

// delegate asks systemd for a cgroup, which it removes when the node has ended.
func delegate(ctx context.Context, scope, pid string) error {
	err := run.Do(ctx, "busctl", "call",
		"org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager",
		"StartTransientUnit", "ssa(sv)a(sa(sv))", scope, "fail", "2", "PIDs", "au", "1", pid, "Delegate", "b", "true", "0")
	if err != nil {
		return fmt.Errorf("with cgroup v2 it needs systemd, or a caller in the root cgroup: %w", err)
	}
	return kube.Poll(ctx, 10*time.Second, func(context.Context) error {
		now, _ := os.ReadFile("/proc/" + pid + "/cgroup")
		if !strings.Contains(string(now), scope) {
			return errors.New("systemd has not moved it into " + scope)
		}
		return nil
	})
}

func removeCgroups(roots []string) error {
	var dirs []string
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				dirs = append(dirs, path)
			}
			return nil
		})
	}
	for _, dir := range slices.Backward(dirs) {
		err := syscall.Rmdir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot remove cgroup %s: %w", dir, err)
		}
	}
	return nil
}

// mountCgroups shows the node its own cgroups as the roots.
func mountCgroups(m *mounts, all []hierarchy) {
	if all[len(all)-1].mount == cgroupRoot {
		m.mount("cgroup2", cgroupRoot, "cgroup2", 0, "")
		m.write(cgroupRoot+"/init/cgroup.procs", "1")
		controllers, _ := os.ReadFile(cgroupRoot + "/cgroup.controllers")
		m.write(cgroupRoot+"/cgroup.subtree_control", "+"+strings.Join(strings.Fields(string(controllers)), " +"))
		return
	}
	m.mount("tmpfs", cgroupRoot, "tmpfs", 0, "mode=755")
	for _, h := range all {
		switch {
		case h.controllers == "":
			m.mount("cgroup2", h.mount, "cgroup2", 0, "")
		case strings.HasPrefix(h.controllers, "name="):
			m.mount("cgroup", h.mount, "cgroup", 0, "none,"+h.controllers)
		default:
			m.mount("cgroup", h.mount, "cgroup", 0, h.controllers)
		}
		for controller := range strings.SplitSeq(h.controllers, ",") {
			if controller != h.controllers {
				m.check(os.Symlink(h.mount, filepath.Join(cgroupRoot, controller)))
			}
		}
	}
}
