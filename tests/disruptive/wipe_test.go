//go:build disruptive

package disruptive

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/offline/node"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func (l *lab) node(t testing.TB) node.State {
	state, running := node.Running(l.path("node"))
	require.True(t, running)
	return state
}

// processes lists the members of the node's cgroups.
func (l *lab) processes(t testing.TB) []string {
	root := l.node(t).Cgroups
	if len(root) == 0 {
		_, own, _ := strings.Cut(labtest.ReadFile(t, fmt.Sprintf("/proc/%d/cgroup", l.node(t).PID)), "::")
		root = []string{filepath.Dir("/sys/fs/cgroup" + strings.TrimSpace(own))}
	}
	var pids []string
	require.NoError(t, filepath.WalkDir(root[0], func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == "cgroup.procs" {
			data, _ := os.ReadFile(path)
			pids = append(pids, strings.Fields(string(data))...)
		}
		return nil
	}))
	return pids
}

type link struct {
	Name   string `json:"ifname"`
	Peer   string `json:"link"`
	Master string `json:"master"`
	// Elsewhere is set if the other end is in another network namespace.
	Elsewhere *int `json:"link_netnsid"`
	Info      struct {
		Kind string `json:"info_kind"`
	} `json:"linkinfo"`
	Flags []string `json:"flags"`
}

func TestNothingLeadsOutOfTheLabsNetwork(t *testing.T) {
	l := commonLab(t)
	ip := func(into any, pid string, args ...string) {
		out := kit.Must(run.Output(t.Context(), "nsenter", append([]string{"--target", pid, "--net", "ip", "-json", "-details"}, args...)...))(t)
		require.NoError(t, json.Unmarshal([]byte(out), into))
	}
	first, networks := fmt.Sprint(l.node(t).PID), map[string]string{}
	for _, pid := range l.processes(t) {
		if network, err := os.Readlink("/proc/" + pid + "/ns/net"); err == nil {
			networks[network] = pid
		}
	}
	assert.NotContains(t, networks, kit.Must(os.Readlink("/proc/self/ns/net"))(t), "a process of the lab is in the machine's network")

	var links []link
	ip(&links, first, "link")
	toPods := 0
	for _, link := range links {
		switch {
		case link.Name == "lo" || link.Info.Kind == "bridge" || !slices.Contains(link.Flags, "UP"):
		case link.Elsewhere == nil:
			assert.Contains(t, []string{"node0>void0", "void0>node0"}, link.Name+">"+link.Peer)
		default:
			assert.Equal(t, "pods0", link.Master, link.Name)
			toPods++
		}
	}
	assert.Equal(t, len(networks)-1, toPods, "each link to another namespace ends in one of the lab's pods")

	var routes []struct{ Dst, Dev, Gateway string }
	ip(&routes, first, "route")
	var seen []string
	for _, route := range routes {
		seen = append(seen, strings.TrimSpace(route.Dst+" "+route.Dev+" "+route.Gateway))
	}
	assert.ElementsMatch(t, []string{"default node0 10.254.0.254", "10.254.0.0/24 node0", "10.244.0.0/24 pods0"}, seen)
}

// settings are the machine's own. Counters and the like change by themselves.
func settings() map[string]string {
	all := map[string]string{}
	for _, root := range []string{"/proc/sys", "/sys/module/nf_conntrack/parameters"} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if info, _ := os.Stat(path); err == nil && !entry.IsDir() && info.Mode()&0o200 != 0 && !strings.HasSuffix(path, "ns_last_pid") && !strings.HasSuffix(path, "stat_refresh") &&
				!strings.HasSuffix(path, "perf_event_max_sample_rate") {
				data, _ := os.ReadFile(path)
				all[path] = string(data)
			}
			return nil
		})
	}
	return all
}

var settingsBefore = settings()

func TestUpAndPreviewLeaveNoCopyOfTheKubeconfig(t *testing.T) {
	l, temp := commonLab(t), t.TempDir()
	for _, name := range []string{"preview", "up"} {
		cmd := l.command(binary, name)
		cmd.Env = append(slices.Clone(cmd.Env), "TMPDIR="+temp)
		_, _, err := kit.Run(cmd)
		require.NoError(t, err)
		assert.Empty(t, kit.Must(filepath.Glob(filepath.Join(temp, "*")))(t), name)
		assert.Empty(t, kit.Must(filepath.Glob(l.path("work", "*", "*")))(t), name)
	}
}

func TestDownLeavesNothingBehind(t *testing.T) {
	l := commonLab(t)
	state, pids, api := l.node(t), l.processes(t), strings.TrimPrefix(l.REST.Host, "https://")
	require.Greater(t, len(pids), 20)
	assert.NotContains(t, labtest.ReadFile(t, "/proc/self/mountinfo"), l.dir, "its mounts are its own")
	l.must(t, "down", "--yes")
	l.Stack = nil
	for _, pid := range pids {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
			assert.Contains(t, string(stat), ") Z ", "process %s is left", pid)
		}
	}
	for _, dir := range append(state.Cgroups, l.path()) {
		assert.NoDirExists(t, dir)
	}
	for _, address := range []string{api, fmt.Sprint("127.0.0.1:", l.port)} {
		_, err := net.Dial("tcp", address)
		assert.ErrorContains(t, err, "refused")
	}
	assert.NotRegexp(t, "kubelet|containerd/io|/run/awslab", strings.Join(slices.DeleteFunc(strings.Split(labtest.ReadFile(t, "/proc/self/mountinfo"), "\n"),
		func(line string) bool { return strings.Contains(mountsBefore, line) }), "\n"))
	assert.Equal(t, settingsBefore, settings())
}

var mountsBefore = func() string {
	data, _ := os.ReadFile("/proc/self/mountinfo")
	return string(data)
}()
