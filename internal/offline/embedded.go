// Package offline is the embedded cluster with its stand-ins, for a Linux
// machine that has no Docker and can pull no image. Only cmd/awslab imports it.
package offline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/offline/node"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// Embedded is the driver.Driver of the embedded cluster.
type Embedded struct{}

func nodeTools(l *lab.Lab, needs driver.Needs) []tools.Tool {
	all := []tools.Tool{
		tools.Kubernetes, tools.Python, tools.Terraform, tools.Schemas,
		tools.Crossplane, tools.Functions[versions.FunctionName], tools.Etcd, tools.LocalPath,
	}
	for _, name := range builtPackages(l, needs) {
		tool, _ := tools.Package(name)
		all = append(all, tool)
	}
	for _, image := range needs.Servers {
		all = append(all, tools.Servers[image])
	}
	if !tools.HostRuntime() {
		all = append(all, tools.Runtime)
	}
	if needs.ArgoCD {
		all = append(all, tools.Redis, tools.ArgoCD)
	}
	return all
}

// missingPackages lists the Debian packages that this machine lacks.
func missingPackages(needs driver.Needs) []string {
	var missing []string
	for _, need := range [][2]string{{"ip", "iproute2"}, {"iptables", "iptables"}, {"mount", "mount"}, {"git", "git"}} {
		if !tools.Has(need[0]) && !tools.Has("/usr/sbin/"+need[0]) && (need[0] != "git" || needs.ArgoCD) {
			missing = append(missing, need[1])
		}
	}
	return missing
}

var howToGet = map[string]string{
	"go": "Go builds the cluster's tools; install it from https://go.dev/dl",
	"micromamba": "micromamba fetches Kubernetes and moto from conda-forge; install it with " +
		"`\"${SHELL}\" <(curl -L https://micro.mamba.pm/install.sh)`",
}

// Check implements driver.Driver.
func (Embedded) Check(_ context.Context, l *lab.Lab, needs driver.Needs) error {
	if runtime.GOOS != "linux" {
		return errors.New("the embedded cluster runs only on Linux; start Docker and use --cluster kind")
	}
	var problems []string
	if os.Geteuid() != 0 {
		problems = append(problems, "the embedded cluster needs root; run `sudo env \"PATH=$PATH\" awslab up`, "+
			"or start Docker and use --cluster kind")
	}
	if !tools.Has("apt-get") && (len(missingPackages(needs)) > 0 || !tools.HostRuntime()) {
		problems = append(problems, "it needs a container runtime and network tools; install them, as with "+
			"`dnf install containerd runc containernetworking-plugins iptables iproute git`")
	}
	for _, t := range append(nodeTools(l, needs), tools.PulumiKubernetes) {
		how := howToGet[t.Needs]
		if how != "" && !t.Cached() && !tools.Has(t.Needs) && !slices.Contains(problems, how) {
			problems = append(problems, how)
		}
	}
	if err := driver.CheckMemory("this machine", memory(), 1536+256*int64(len(needs.Services))); err != nil {
		problems = append(problems, err.Error())
	}
	problems = append(problems, unbuiltPackages(l, needs)...)
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, "\n"))
	}
	return nil
}

// memory is what this process may use, in MiB.
func memory() int64 {
	var kib int64
	info, _ := os.ReadFile("/proc/meminfo")
	_, _ = fmt.Sscanf(string(info), "MemTotal: %d", &kib)
	have := kib >> 10
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		var limit int64
		text, _ := os.ReadFile(file)
		_, err := fmt.Sscan(string(text), &limit)
		if err == nil {
			have = min(have, limit>>20)
		}
	}
	return have
}

func contextName(l *lab.Lab) string { return "awslab-" + l.Stack }

// Values implements driver.Driver.
func (Embedded) Values(l *lab.Lab, needs driver.Needs) driver.Values {
	v := driver.Common(l, contextName(l), needs.Port)
	v.RegistryMirror = node.Registry
	v.LocalStack.GatewayImage = images.Gateway
	v.Crossplane.Chart = tools.Crossplane.Path("cluster/charts/crossplane")
	v.GitOps.Manifests = tools.ArgoCD.Path("manifests/core-install.yaml")
	describeStandIns(&v, l, needs)
	return v
}

// Start implements driver.Driver.
func (Embedded) Start(ctx context.Context, out *ui.Printer, l *lab.Lab, needs driver.Needs) error {
	_, noData := os.Stat(l.Path("node", "data", "etcd"))
	if noData != nil && l.ClusterID != "" {
		return fmt.Errorf("the embedded cluster of stack %s is gone; run `awslab down`, then `awslab up` for a new lab",
			l.Stack)
	}
	missing := missingPackages(needs)
	if len(missing) > 0 {
		step := "install " + strings.Join(missing, " and ") + " with apt-get"
		if err := out.Step(step, func() error { return tools.Install(ctx, missing...) }); err != nil {
			return err
		}
	}
	// Pulumi is among them, since the cluster would only idle while that is built.
	if err := ensure(ctx, out, append(pulumiTools(needs.HasPulumi), nodeTools(l, needs)...)...); err != nil {
		return err
	}
	spec := node.Spec{
		Dir: l.Path("node"), Binary: l.Path("bin", "awslab"), Port: needs.Port, ArgoCD: needs.ArgoCD,
		Kubeconfig: l.Kubeconfig(), Context: contextName(l), Images: l.Images(), Tools: tools.Root(),
	}
	var applications []lab.Image
	spec.Loaded, applications = sortLoaded(l, needs)
	inode := driver.Inode(l.GitOpsDir)
	if inode != 0 && !needs.NoGitOpsDir {
		spec.GitOpsDir, spec.GitOpsInode = l.GitOpsDir, inode
	}
	var err error
	spec.Build, err = installSelf(l)
	if err != nil {
		return err
	}
	if err := link(tools.Kubernetes.Path("bin/kubectl"), l.Path("bin", "kubectl")); err != nil {
		return err
	}
	if err := link(tools.Python.Path("bin/aws"), l.Path("bin", "aws")); err != nil {
		return err
	}
	state, running := node.Running(spec.Dir)
	if running && !state.Covers(spec) {
		const step = "stop the node, whose program or settings have changed"
		if err := out.Step(step, func() error { return node.Stop(ctx, spec.Dir) }); err != nil {
			return err
		}
	}
	const step = "embedded cluster"
	progress := func(status string) { out.Waiting(step, status) }
	return out.Step(step, func() error { return node.Start(ctx, spec, applications, progress) })
}

func ensure(ctx context.Context, out *ui.Printer, all ...tools.Tool) error {
	if slices.ContainsFunc(all, func(t tools.Tool) bool { return !t.Cached() && t.Needs == "go" }) {
		out.SayOnce("The embedded cluster pulls nothing, so its tools are built from source: minutes each, once. " +
			"They are kept in " + tools.Root() + ".")
	}
	return tools.Ensure(ctx, out, all...)
}

// Running implements driver.Driver.
func (Embedded) Running(_ context.Context, l *lab.Lab) bool {
	_, running := node.Running(l.Path("node"))
	return running
}

// Stop implements driver.Driver.
func (Embedded) Stop(ctx context.Context, l *lab.Lab) error { return node.Stop(ctx, l.Path("node")) }

// Delete implements driver.Driver.
func (Embedded) Delete(ctx context.Context, l *lab.Lab) error {
	if err := node.Kill(ctx, l.Path("node")); err != nil {
		return err
	}
	return os.RemoveAll(l.Path("node"))
}
