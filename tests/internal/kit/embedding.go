package kit

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/testutil"
)

// Shell makes a command that runs as it would after `awslab env`.
type Shell func(args ...string) *exec.Cmd

// Embedding is a stack of examples/embed, with its own project folder and Pulumi backend.
type Embedding struct {
	Kubeconfig *api.Config
	dir        string
	shell      Shell
}

// NewEmbedding makes a stack whose stand-in for a cluster resource returns a context of a kubeconfig file.
func NewEmbedding(t testing.TB, shell Shell, kubeconfig, context string, config map[string]string) *Embedding {
	t.Helper()
	e := &Embedding{dir: t.TempDir(), shell: shell}
	project := "name: embed\nruntime: go\nmain: " + strconv.Quote(filepath.Join(testutil.Root(), "examples", "embed"))
	require.NoError(t, os.WriteFile(filepath.Join(e.dir, "Pulumi.yaml"), []byte(project), 0o600))
	Must(e.Pulumi("stack", "init", "test"))(t)
	for key, value := range config {
		Must(e.Pulumi("config", "set", key, value))(t)
	}

	raw := Must(clientcmd.LoadFromFile(kubeconfig))(t)
	require.NoError(t, clientcmd.ResolveLocalPaths(raw))
	raw.CurrentContext = context
	e.Kubeconfig = raw
	e.StoreKubeconfig(t)
	return e
}

// StoreKubeconfig makes the stand-in for a cluster resource return Kubeconfig.
func (e *Embedding) StoreKubeconfig(t testing.TB) {
	t.Helper()
	set := e.command("config", "set", "--secret", "kubeconfig")
	set.Stdin = bytes.NewReader(Must(clientcmd.Write(*e.Kubeconfig))(t))
	_, _, err := Run(set)
	require.NoError(t, err)
}

func (e *Embedding) command(args ...string) *exec.Cmd {
	return e.shell(slices.Concat([]string{
		"env", "-u", "PULUMI_CONFIG_PASSPHRASE_FILE", "PULUMI_CONFIG_PASSPHRASE=test", "PULUMI_STACK=test",
		"PULUMI_BACKEND_URL=file://" + e.dir, "TMPDIR=" + e.dir, "pulumi", "--cwd", e.dir, "--non-interactive",
	}, args)...)
}

// Pulumi runs a Pulumi command on the stack.
func (e *Embedding) Pulumi(args ...string) (string, error) {
	out, _, err := Run(e.command(args...))
	return out, err
}

// Stored is a resource in a stack's state.
type Stored struct {
	URN, Type, ID string
	Outputs       struct{ Metadata struct{ UID string } }
}

// State decodes the output of `pulumi stack export`.
func State(t testing.TB, export string) []Stored {
	t.Helper()
	var state struct{ Deployment struct{ Resources []Stored } }
	require.NoError(t, json.Unmarshal([]byte(export), &state))
	return state.Deployment.Resources
}
