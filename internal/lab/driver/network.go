package driver

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"k8s-lab.local/awslab/internal/kube/network"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
)

// containerdUnit adds to the service that pulls a node's images.
const containerdUnit = "/etc/systemd/system/containerd.service.d/awslab.conf"

// setNetwork gives a running node the settings. They last over a restart, and replace the proxy that kind has
// copied from the environment. Containers outlive the restart of containerd.
func setNetwork(ctx context.Context, l *lab.Lab, settings network.Settings) error {
	env := settings.Env()
	unit := "[Service]\n"
	for _, name := range slices.Sorted(maps.Keys(env)) {
		unit += fmt.Sprintf("Environment=%q\n", name+"="+env[name])
	}
	const script = `set -e
write() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" > "$1"; }
write "$1" "$2"
write "$3" "$4"
systemctl daemon-reload
systemctl restart containerd`
	return run.Do(ctx, RuntimeOf(l), "exec", kindNode(l), "sh", "-c", script, "sh",
		containerdUnit, unit, path.Join(network.CADir, network.CAFile), settings.CABundle)
}

// warnOfProxy is for a shell that has a proxy, when the stack has no way out of its own.
func warnOfProxy(out *ui.Printer, needs Needs) {
	inShell := os.Getenv("HTTPS_PROXY") != "" || os.Getenv("https_proxy") != ""
	if inShell && needs.Network.Proxy == "" && needs.RegistryMirror == "" {
		out.Warn("HTTPS_PROXY reaches the kind node but not Crossplane, which fetches packages itself; " +
			"if it needs the proxy too, set awslab:network.proxy")
	}
}
