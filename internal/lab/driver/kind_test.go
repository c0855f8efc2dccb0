package driver

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/platform/config"
)

func TestKindPublishesTraefikOnLoopbackAndTurnsTheSidecarOn(t *testing.T) {
	l, needs := &lab.Lab{Stack: "lab", Dir: "/home/a/lab", Record: lab.Record{GitOpsDir: "/src/infra"}}, Needs{Port: 4567}
	data, err := kindDriver{}.Values(l, needs).File()
	require.NoError(t, err)
	cfg, err := config.Load("lab", config.Layer{}, config.Parse("cluster.yaml", data))
	require.NoError(t, err)

	node := kindConfig(l, needs).Nodes[0]
	assert.Equal(t, []v1alpha4.PortMapping{{ContainerPort: int32(cfg.LocalStack.Ingress.NodePort), HostPort: 4567, ListenAddress: "127.0.0.1"}}, node.ExtraPortMappings)
	assert.Equal(t, []v1alpha4.Mount{{HostPath: "/src/infra", ContainerPath: cfg.GitOps.NodePath, Readonly: true}}, node.ExtraMounts)
	assert.Equal(t, "http://localhost:4567", cfg.Outputs().Endpoints.External)
	assert.True(t, cfg.Outputs().Capabilities.LambdaInvocation)
	assert.False(t, cfg.Outputs().Capabilities.Serves("dynamodb", "GlobalTable"))
	assert.Empty(t, cfg.StandIns)
	assert.Regexp(t, `:v1\.34\.\d+@sha256:`, node.Image)
	assert.Contains(t, kindConfig(l, needs).KubeadmConfigPatches[0], "serializeImagePulls: false")
	assert.NotEqual(t, kindName(l), kindName(&lab.Lab{Stack: "lab", Dir: "/home/b/lab"}))
}

func TestANodeIsRestartedOnlyForAFolderThatWasReplaced(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "infra")
	require.NoError(t, os.Mkdir(dir, 0o700))
	was := made{GitOpsDir: dir, GitOpsInode: Inode(dir)}
	assert.False(t, was.showsOldFolder())
	require.NoError(t, os.Rename(dir, dir+".old"))
	assert.False(t, was.showsOldFolder())
	require.NoError(t, os.Mkdir(dir, 0o700))
	assert.True(t, was.showsOldFolder())
}
