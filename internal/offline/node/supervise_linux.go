package node

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// supervisor keeps the node's programs running.
type supervisor struct {
	mu       sync.Mutex
	stopping bool
	pids     map[string]int
}

// start runs a program until the node stops, and again whenever it ends.
func (s *supervisor) start(program string, args ...string) {
	name := filepath.Base(program)
	go func() {
		for {
			cmd := exec.Command(program, args...) //nolint:noctx // stop ends it
			cmd.Env = append(os.Environ(), collector(name))
			err := s.launch(name, cmd)
			if err == nil && cmd.Process == nil {
				return
			}
			if err == nil {
				err = cmd.Wait()
			}
			log.Printf("%s has ended: %v", name, err)
			s.mu.Lock()
			delete(s.pids, name)
			s.mu.Unlock()
			time.Sleep(time.Second)
		}
	}()
}

// collector trades some CPU time for memory. The API server is the busiest program, so it collects less often.
// It has no fixed limit: its live heap grows with the kinds served, and near a limit it would collect without end.
// If `awslab up` had a GOGC, that holds for all.
func collector(name string) string {
	if chosen := os.Getenv("GOGC"); chosen != "" {
		return "GOGC=" + chosen
	}
	if name == "kube-apiserver" {
		return "GOGC=70"
	}
	return "GOGC=40"
}

func (s *supervisor) launch(name string, cmd *exec.Cmd) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping {
		return nil
	}
	file, err := os.OpenFile(nodeDir+"/logs/"+name+".log", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	if err := cmd.Start(); err != nil {
		return err
	}
	s.pids[name] = cmd.Process.Pid
	return nil
}

type process struct {
	pid, parent int
	name, state string
}

func processes() []process {
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	var all []process
	for _, file := range files {
		data, err := os.ReadFile(file)
		open, end := strings.Index(string(data), "("), strings.LastIndex(string(data), ")")
		if err != nil || open < 0 {
			continue
		}
		p := process{name: string(data[open+1 : end])}
		p.pid, _ = strconv.Atoi(string(data[:open-1]))
		_, err = fmt.Sscan(string(data[end+1:]), &p.state, &p.parent)
		if err == nil {
			all = append(all, p)
		}
	}
	return all
}

// reap collects orphans, as a first process must. It gives os/exec a round to
// collect its own children first.
func reap() {
	seen := map[int]bool{}
	for range time.Tick(5 * time.Second) {
		now := map[int]bool{}
		for _, p := range processes() {
			now[p.pid] = p.parent == 1 && p.state == "Z"
			if now[p.pid] && seen[p.pid] {
				_, _ = syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil)
			}
		}
		seen = now
	}
}

// stop lets containers save their state, and etcd close its files.
func (s *supervisor) stop() {
	s.mu.Lock()
	s.stopping = true
	etcd := s.pids["etcd"]
	for name, pid := range s.pids {
		if name == "kubelet" || name == "kube-controller-manager" {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	s.mu.Unlock()

	all, containers := processes(), []int{}
	for _, shim := range all {
		for _, p := range all {
			// A sandbox only sleeps, and ignores the signal.
			if strings.HasPrefix(shim.name, "containerd-shim") && p.parent == shim.pid && p.name != "sleep" {
				containers = append(containers, p.pid)
			}
		}
	}
	// This is as long as LocalStack's pod may take to save.
	end(time.Minute, syscall.SIGTERM, containers...)
	s.mu.Lock()
	api := s.pids["kube-apiserver"]
	s.mu.Unlock()
	end(time.Second, syscall.SIGKILL, api)
	end(5*time.Second, syscall.SIGTERM, etcd)
}

func end(limit time.Duration, signal syscall.Signal, pids ...int) {
	deadline := time.Now().Add(limit)
	for _, pid := range pids {
		if pid > 0 {
			_ = syscall.Kill(pid, signal)
		}
	}
	for _, pid := range pids {
		for born(pid) != "" && time.Now().Before(deadline) {
			time.Sleep(50 * time.Millisecond)
		}
	}
}
