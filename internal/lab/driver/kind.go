package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kind "sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// kindDriver runs a one-node cluster in Docker, Podman or nerdctl.
type kindDriver struct{}

// RuntimeOf is the container runtime of a kind lab. A record without one is from when there was only Docker.
func RuntimeOf(l *lab.Lab) string { return cmp.Or(l.Runtime, "docker") }

// made is the content of kind.json, which exists once the cluster is complete.
type made struct {
	// A runtime cannot change the port or the mount of a container that exists.
	Port      int    `json:"port"`
	GitOpsDir string `json:"gitopsDir"`
	// GitOpsInode is that of the folder when the node last started.
	GitOpsInode uint64 `json:"gitopsInode,omitempty"`
	// Network is the sum of the network settings that the node has been given.
	Network string `json:"network,omitempty"`
	// Loaded has the name and digest of each image that the node has been given.
	Loaded map[string]string `json:"loaded,omitempty"`
}

// showsOldFolder reports whether the mounted folder has been replaced by another of its name.
func (m made) showsOldFolder() bool {
	now := Inode(m.GitOpsDir)
	return now != 0 && m.GitOpsInode != 0 && now != m.GitOpsInode
}

// Inode tells a folder from a later one of the same name, which a node's mount would not show.
// It is 0 if there is no such folder.
func Inode(dir string) uint64 {
	folder, err := os.Stat(dir)
	if err != nil {
		return 0
	}
	return folder.Sys().(*syscall.Stat_t).Ino
}

func readMade(l *lab.Lab) (was made, complete bool) {
	data, err := os.ReadFile(l.Path("kind.json"))
	if err != nil {
		return was, false
	}
	err = json.Unmarshal(data, &was)
	return was, err == nil
}

// Check implements Driver.
func (kindDriver) Check(ctx context.Context, l *lab.Lab, needs Needs) error {
	runtime, err := FindRuntime(ctx, RuntimeOf(l))
	if err != nil {
		return err
	}
	was, complete := readMade(l)
	if complete && (was.Port != needs.Port || (l.GitOpsDir != "" && l.GitOpsDir != was.GitOpsDir)) {
		return fmt.Errorf("a kind cluster keeps the port (%d) and --gitops-dir (%q) that it was made with; "+
			"change them back, or run `awslab down` first", was.Port, was.GitOpsDir)
	}
	for _, image := range l.Loaded {
		if image.Package != "" {
			return fmt.Errorf("--load: %s is a package, which Crossplane fetches from a registry and never from "+
				"the node; on kind, push it to a registry and set awslab:registryMirror", image.File)
		}
	}
	return CheckMemory(runtime.Name, runtime.Memory, kindMemory(needs))
}

// kindName differs between two homes, so that one never removes the other's cluster.
func kindName(l *lab.Lab) string { return fmt.Sprintf("awslab-%.3x", sha256.Sum256([]byte(l.Dir))) }

func kindNode(l *lab.Lab) string { return kindName(l) + "-control-plane" }

// Values implements Driver.
func (kindDriver) Values(l *lab.Lab, needs Needs) Values {
	v := Common(l, "kind-"+kindName(l), needs.Port)
	// A rootless runtime often refuses the privileged sidecar, which would keep LocalStack from starting.
	v.LocalStack.DockerSidecar = !l.Rootless
	return v
}

func kindConfig(l *lab.Lab, needs Needs) *v1alpha4.Cluster {
	node := v1alpha4.Node{
		Role: v1alpha4.ControlPlaneRole, Image: versions.Mirrored(needs.RegistryMirror, versions.KindNode),
		ExtraPortMappings: []v1alpha4.PortMapping{
			{ContainerPort: NodePort, HostPort: int32(needs.Port), ListenAddress: "127.0.0.1"},
		},
	}
	if l.GitOpsDir != "" {
		node.ExtraMounts = []v1alpha4.Mount{{HostPath: l.GitOpsDir, ContainerPath: GitOpsDir, Readonly: true}}
	}
	return &v1alpha4.Cluster{
		Nodes: []v1alpha4.Node{node},
		// By default the kubelet pulls one image at a time.
		KubeadmConfigPatches: []string{
			"kind: KubeletConfiguration\nserializeImagePulls: false\nmaxParallelImagePulls: 4\n",
		},
	}
}

// explain gives what a command of kind's printed in place of its arguments, which may have a proxy's password.
func explain(what string, err error) error {
	if err == nil {
		return nil
	}
	failed := kindexec.RunErrorForError(err)
	if failed == nil {
		return fmt.Errorf("cannot %s: %w", what, err)
	}
	command := strings.Join(failed.Command[:min(len(failed.Command), 2)], " ")
	return fmt.Errorf("cannot %s: %s: %w\n%s", what, command, failed.Inner, run.Tail(string(failed.Output), 20))
}

// Start implements Driver.
func (d kindDriver) Start(ctx context.Context, out *ui.Printer, l *lab.Lab, needs Needs) error {
	clusters, err := kindProvider(RuntimeOf(l)).List()
	if err != nil {
		return explain("list kind clusters", err)
	}
	was, complete := readMade(l)
	switch {
	case !complete:
		was = made{Port: needs.Port, GitOpsDir: l.GitOpsDir}
		announce(out, l, needs)
		err = out.Step("kind cluster (the first run pulls its images)", func() error { return d.create(ctx, l, needs) })
	case !slices.Contains(clusters, kindName(l)):
		err = fmt.Errorf("kind cluster %s is gone; run `awslab down`, then `awslab up` for a new lab", kindName(l))
	case !d.Running(ctx, l):
		err = out.Step("kind cluster", func() error { return resume(ctx, l, was) })
	case was.showsOldFolder():
		err = out.Step("restart the kind node, to mount the new "+was.GitOpsDir, func() error {
			if err := d.Stop(ctx, l); err != nil {
				return err
			}
			return resume(ctx, l, was)
		})
	}
	if err != nil {
		return err
	}
	was.GitOpsInode = cmp.Or(Inode(was.GitOpsDir), was.GitOpsInode)
	if err := lab.WriteJSON(l.Path("kind.json"), was); err != nil {
		return err
	}
	if err := checkDisk(ctx, out, l, needs); err != nil {
		return err
	}
	if was.Network != needs.Network.Sum() {
		err := out.Step("give the node awslab:network", func() error { return setNetwork(ctx, l, needs.Network) })
		if err != nil {
			return err
		}
		was.Network = needs.Network.Sum()
	}
	loaded := map[string]string{}
	for _, image := range l.Loaded {
		if was.Loaded[image.Name] != image.Digest {
			err = out.Step("load "+image.Name, func() error { return load(l, image) })
			if err != nil {
				break
			}
		}
		loaded[image.Name] = image.Digest
	}
	// What was loaded before a failure is recorded too.
	was.Loaded = loaded
	return errors.Join(err, lab.WriteJSON(l.Path("kind.json"), was))
}

func (d kindDriver) create(ctx context.Context, l *lab.Lab, needs Needs) error {
	// An interrupted run may have left half a cluster.
	if err := d.Delete(ctx, l); err != nil {
		return err
	}
	if err := CheckPort(ctx, needs.Port); err != nil {
		return err
	}
	return explain("make the kind cluster", kindProvider(RuntimeOf(l)).Create(kindName(l),
		kind.CreateWithV1Alpha4Config(kindConfig(l, needs)), kind.CreateWithKubeconfigPath(l.Kubeconfig())))
}

func resume(ctx context.Context, l *lab.Lab, was made) error {
	// Without the mounted folder Podman would not start, and Docker would make it as root.
	if was.GitOpsDir != "" && Inode(was.GitOpsDir) == 0 {
		if err := os.MkdirAll(was.GitOpsDir, 0o755); err != nil {
			return fmt.Errorf("the kind node needs the folder that --gitops-dir named, even if it is empty: %w", err)
		}
	}
	if err := run.Do(ctx, RuntimeOf(l), "start", kindNode(l)); err != nil {
		return err
	}
	client, err := kube.Connect(l.Kubeconfig(), "kind-"+kindName(l))
	if err != nil {
		return err
	}
	return kube.Poll(ctx, 3*time.Minute, func(ctx context.Context) error {
		if err := client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error(); err != nil {
			return err
		}
		return ReplacePods(ctx, client, nil)
	})
}

func load(l *lab.Lab, image lab.Image) error {
	content, err := archive.Open(l.Images(), image)
	if err != nil {
		return err
	}
	tag, err := name.NewTag(image.Name)
	if err != nil {
		return err
	}
	what := "load " + image.Name + " into the node"
	nodes, err := kindProvider(RuntimeOf(l)).ListInternalNodes(kindName(l))
	if err != nil {
		return explain(what, err)
	}
	for _, node := range nodes {
		reader, writer := io.Pipe()
		go func() { writer.CloseWithError(tarball.Write(tag, content, writer)) }()
		err := nodeutils.LoadImageArchive(node, reader)
		reader.Close()
		if err != nil {
			return explain(what, err)
		}
	}
	return nil
}

// Running implements Driver.
func (kindDriver) Running(ctx context.Context, l *lab.Lab) bool {
	out, err := run.Output(ctx, RuntimeOf(l), "inspect", "--format", "{{.State.Running}}", kindNode(l))
	return err == nil && strings.TrimSpace(out) == "true"
}

// Stop implements Driver.
func (d kindDriver) Stop(ctx context.Context, l *lab.Lab) error {
	if !d.Running(ctx, l) {
		// A runtime that refuses to say may still be running the node.
		_, err := FindRuntime(ctx, RuntimeOf(l))
		broken, ok := errors.AsType[*RuntimeError](err)
		if ok && !broken.Stopped() {
			return err
		}
		return nil
	}
	// LocalStack saves its state when it is asked to stop, which a node's shutdown does not promise.
	const stopPods = `systemctl stop kubelet; crictl ps -q --name '^localstack$' | xargs -r crictl stop --timeout 60`
	if err := run.Do(ctx, RuntimeOf(l), "exec", kindNode(l), "sh", "-c", stopPods); err != nil {
		return err
	}
	return run.Do(ctx, RuntimeOf(l), "stop", kindNode(l))
}

// Delete implements Driver.
func (kindDriver) Delete(_ context.Context, l *lab.Lab) error {
	return explain("remove the kind cluster", kindProvider(RuntimeOf(l)).Delete(kindName(l), l.Kubeconfig()))
}
