package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kind "sigs.k8s.io/kind/pkg/cluster"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
)

// KindDriver runs a one-node cluster in Docker.
type KindDriver struct{}

// DockerMemory returns the engine's memory in MiB, or an error if none answers.
func DockerMemory(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	out, err := run.Output(ctx, "docker", "info", "--format", "{{.MemTotal}}")
	bytes, _ := strconv.ParseInt(strings.TrimSpace(out), 10, 64)
	if err != nil || bytes == 0 {
		return 0, errors.New("no Docker engine answers; install or start Docker, or choose another --cluster")
	}
	return bytes >> 20, nil
}

// Check implements Driver.
func (KindDriver) Check(ctx context.Context, needs Needs) error {
	have, err := DockerMemory(ctx)
	if err != nil {
		return err
	}
	// What the pods request, with the family, and room for the control plane.
	return CheckMemory("Docker", have, 2048+384*int64(needs.Services+1))
}

// kindName differs between two homes, so that one never removes the other's cluster.
func kindName(l *lab.Lab) string { return fmt.Sprintf("awslab-%.3x", sha256.Sum256([]byte(l.Dir))) }

func kindNode(l *lab.Lab) string { return kindName(l) + "-control-plane" }

func kindProvider() *kind.Provider { return kind.NewProvider(kind.ProviderWithDocker()) }

// Values implements Driver.
func (KindDriver) Values(l *lab.Lab, port int) Values {
	v := Common(l, "kind-"+kindName(l), port)
	v.LocalStack.DockerSidecar = true
	return v
}

func kindConfig(l *lab.Lab, needs Needs) *v1alpha4.Cluster {
	node := v1alpha4.Node{
		Role:              v1alpha4.ControlPlaneRole,
		ExtraPortMappings: []v1alpha4.PortMapping{{ContainerPort: NodePort, HostPort: int32(needs.Port), ListenAddress: "127.0.0.1"}},
	}
	if l.GitOpsDir != "" {
		node.ExtraMounts = []v1alpha4.Mount{{HostPath: l.GitOpsDir, ContainerPath: GitOpsDir, Readonly: true}}
	}
	return &v1alpha4.Cluster{Nodes: []v1alpha4.Node{node}}
}

// fixed is what Docker cannot change in a container that exists.
type fixed struct {
	Port      int    `json:"port"`
	GitOpsDir string `json:"gitopsDir"`
}

// Start implements Driver.
func (d KindDriver) Start(ctx context.Context, out *ui.Printer, l *lab.Lab, needs Needs) error {
	clusters, err := kindProvider().List()
	if err != nil {
		return fmt.Errorf("cannot list kind clusters: %w", err)
	}
	var was fixed
	data, err := os.ReadFile(l.Path("kind.json"))
	complete := err == nil && json.Unmarshal(data, &was) == nil
	switch {
	case complete && !slices.Contains(clusters, kindName(l)):
		return fmt.Errorf("kind cluster %s is gone; run `awslab down`, then `awslab up` for a new lab", kindName(l))
	case complete && (was.Port != needs.Port || (l.GitOpsDir != "" && l.GitOpsDir != was.GitOpsDir)):
		return errors.New("a kind cluster keeps the port and --gitops-dir that it was made with; change them back, or run `awslab down` first")
	case complete && d.Running(ctx, l):
		return nil
	case complete:
		return out.Step("kind cluster", func() error { return resume(ctx, l) })
	}
	return out.Step("kind cluster (the first run pulls its images)", func() error {
		// An interrupted run may have left half a cluster.
		if err := d.Delete(ctx, l); err != nil {
			return err
		}
		listener, err := Listen(ctx, needs.Port)
		if err != nil {
			return err
		}
		listener.Close()
		err = kindProvider().Create(kindName(l), kind.CreateWithV1Alpha4Config(kindConfig(l, needs)), kind.CreateWithKubeconfigPath(l.Kubeconfig()))
		if err != nil {
			return fmt.Errorf("cannot make the kind cluster: %w", err)
		}
		return lab.WriteJSON(l.Path("kind.json"), fixed{needs.Port, l.GitOpsDir})
	})
}

func resume(ctx context.Context, l *lab.Lab) error {
	if err := run.Do(ctx, "docker", "start", kindNode(l)); err != nil {
		return err
	}
	client, err := kube.Connect(l.Kubeconfig(), "kind-"+kindName(l))
	if err != nil {
		return err
	}
	return kube.Poll(ctx, 3*time.Minute, func(ctx context.Context) error {
		return client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

// Running implements Driver.
func (KindDriver) Running(ctx context.Context, l *lab.Lab) bool {
	out, err := run.Output(ctx, "docker", "inspect", "--format", "{{.State.Running}}", kindNode(l))
	return err == nil && strings.TrimSpace(out) == "true"
}

// Stop implements Driver.
func (d KindDriver) Stop(ctx context.Context, l *lab.Lab) error {
	if !d.Running(ctx, l) {
		return nil
	}
	// LocalStack saves its state when it is asked to stop, which a node's shutdown does not promise.
	const stopPods = `systemctl stop kubelet; crictl ps -q --name '^localstack$' | xargs -r crictl stop --timeout 60`
	if err := run.Do(ctx, "docker", "exec", kindNode(l), "sh", "-c", stopPods); err != nil {
		return err
	}
	return run.Do(ctx, "docker", "stop", kindNode(l))
}

// Delete implements Driver.
func (KindDriver) Delete(_ context.Context, l *lab.Lab) error {
	return kindProvider().Delete(kindName(l), l.Kubeconfig())
}
