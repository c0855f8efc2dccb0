package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// programs makes PATH hold only Git and these shell scripts, which stand in for the real programs.
func programs(t *testing.T, scripts map[string]string) {
	dir := t.TempDir()
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(git, filepath.Join(dir, "git")))
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	t.Setenv("PATH", dir)
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
}

// running is an embedded cluster that always runs, and can do nothing else.
type running struct{ driver.Driver }

func (running) Running(context.Context, *lab.Lab) bool { return true }

func (running) Values(l *lab.Lab, needs driver.Needs) driver.Values {
	return driver.Common(l, "embedded", needs.Port)
}

// logged is awslab with its progress, on a machine that has no tool cached and may build none.
func logged(t *testing.T, line string) (stdout, stderr string, err error) {
	var out, log strings.Builder
	err = Run(t.Context(), Options{
		Args: strings.Fields(line), In: strings.NewReader(""), Out: &out, Err: &log, Embedded: running{},
		Toolchain: func(_ context.Context, _ *ui.Printer, _ *lab.Lab, _, build bool) error {
			assert.False(t, build, "it starts to build Pulumi")
			return nil
		},
	})
	return out.String(), log.String(), err
}

const dockerInfo = `case $1 in info) echo 99999999999 "[name=seccomp]";; ps) ;; *) echo "$1: cgroup v1 is refused" >&2; exit 1;; esac`

func TestAPreviewWithDockerStoppedSaysSo(t *testing.T) {
	project(t, map[string]string{"home/made/lab.json": `{"format": 1, "cluster": "kind"}`})
	programs(t, map[string]string{"docker": "echo 'Is the docker daemon running?' >&2; exit 1"})
	for _, line := range []string{"preview", "preview --stack made"} {
		_, _, err := logged(t, line)
		assert.ErrorContains(t, err, "`docker info` fails: Is the docker daemon running?", line)
	}
}

func TestKindUsesTheRuntimeThatAnswersAndShowsWhyItFailed(t *testing.T) {
	project(t, map[string]string{"Pulumi.lab.yaml": testutil.StackFile("localstack: {ingress: {port: 24566}}")})
	programs(t, map[string]string{"docker": "exit 1", "podman": `case $1 in
		info) echo 99999999999 rootless;;
		*) echo "$1: the machine is out of disk" >&2; exit 1;; esac`})
	_, log, err := logged(t, "up")
	assert.ErrorContains(t, err, "the machine is out of disk")
	assert.Contains(t, log, "podman is rootless, so functions cannot run")
	l, err := lab.Open("lab")
	require.NoError(t, err)
	assert.Equal(t, lab.Record{Format: 1, Cluster: "kind", Runtime: "podman", Rootless: true}, l.Record)
}

func TestAFlagOfARefusedUpIsNotRemembered(t *testing.T) {
	const record = `{"format": 1, "cluster": "kind"}`
	project(t, map[string]string{
		"home/lab/lab.json": record, "home/lab/kind.json": `{"port": 4566}`, "broken.tar": strings.Repeat("x", 2000),
	})
	require.NoError(t, run.Do(t.Context(), "git", "init", "infra"))
	require.NoError(t, run.Do(t.Context(), "git", "-C", "infra", "-c", "user.name=a", "-c", "user.email=a@example.com",
		"commit", "--allow-empty", "--message", "Start"))
	programs(t, map[string]string{"docker": dockerInfo})
	for line, says := range map[string]string{
		"up --gitops-dir infra": "a kind cluster keeps the port", "up --load broken.tar": "--load: cannot use broken.tar",
		"up --load absent.tar": "no such file",
	} {
		_, _, err := logged(t, line)
		assert.ErrorContains(t, err, says)
		saved, err := os.ReadFile("home/lab/lab.json")
		require.NoError(t, err)
		assert.JSONEq(t, record, string(saved), line)
		assert.NoDirExists(t, "home/.lab.load")
	}
}

// existingLab is a lab on a fake cluster that has the IngressClass nginx, and signs users in as EKS does.
func existingLab(t *testing.T, entries ...string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if !strings.HasSuffix(r.URL.Path, "/kube-system") && !strings.HasSuffix(r.URL.Path, "/nginx") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"metadata": {"uid": "one"}}`)
	}))
	t.Cleanup(server.Close)
	project(t, map[string]string{
		"Pulumi.lab.yaml":   testutil.StackFile(append(entries, "kubeContext: eks")...),
		"home/lab/lab.json": `{"format": 1, "cluster": "existing"}`,
		"kubeconfig": `{apiVersion: v1, kind: Config, contexts: [{name: eks, context: {cluster: eks, user: me}}],
  clusters: [{name: eks, cluster: {server: "` + server.URL + `"}}],
  users: [{name: me, user: {exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: aws, args: [eks, get-token]}}}]}`,
	})
	t.Setenv("KUBECONFIG", "kubeconfig")
	programs(t, map[string]string{"aws": "echo aws-cli/2.9.19 Python/3.11"})
}

func TestEnvAddressesTheLabsOwnIngress(t *testing.T) {
	for ingress, want := range map[string]string{
		"className: nginx": "=http://localstack.k8s-lab.local\n",
		"className: nginx, url: 'https://a.example/'": "=https://a.example\n",
		"className: ours, port: 4567":                 "=http://localhost:4567\n",
		"className: ours":                             "localhost:4566 leads to lab other, not to stack lab",
	} {
		t.Run(ingress, func(t *testing.T) {
			existingLab(t, "localstack: {ingress: {"+ingress+"}}")
			require.NoError(t, lab.WriteFile("home/other/lab.json", []byte(`{"format": 1, "cluster": "embedded"}`)))
			require.NoError(t, lab.WriteFile("home/other/cluster.yaml", []byte(testutil.StackFile("localstack: {ingress: {port: 4566}}"))))
			out, _, err := logged(t, "env")
			assert.Contains(t, fmt.Sprint(out, err), want)
		})
	}
}

func TestEnvKeepsAnEKSSignInOutOfTheLabAndWarnsOfAnOldCLI(t *testing.T) {
	existingLab(t)
	t.Setenv("AWS_PROFILE", "work")
	for range 2 {
		_, log, err := logged(t, "env")
		require.NoError(t, err)
		assert.Contains(t, log, "aws 2.9.19 ignores AWS_ENDPOINT_URL")
		written, err := clientcmd.LoadFromFile("home/lab/kubeconfig")
		require.NoError(t, err)
		assert.Regexp(t, `\{AWS_ACCESS_KEY_ID \}.*\{AWS_ENDPOINT_URL \}.*\{AWS_PROFILE work\}`, fmt.Sprint(written.AuthInfos["me"].Exec.Env))
		// The second time, it runs in the shell that the first has changed.
		t.Setenv("AWS_PROFILE", "")
		t.Setenv("AWS_ACCESS_KEY_ID", labaws.Key)
	}
}

func TestAnOldPulumiIsRefused(t *testing.T) {
	existingLab(t)
	programs(t, map[string]string{"pulumi": "echo v3.216.0"})
	_, _, err := logged(t, "preview")
	assert.ErrorContains(t, err, "is version 3.216.0, and awslab needs 3.217.0 or later")
}

func TestTheProjectsConfigCountsUnlessTheStackSetsTheKey(t *testing.T) {
	project(t, map[string]string{
		"Pulumi.yaml": "name: awslab\nruntime: go\nstackConfigDir: stacks\nconfig:\n  region: eu-west-1\n" +
			"  awslab:namePrefix: {type: string, default: shared}\n  aws:profile: theirs\n",
		"stacks/Pulumi.lab.yaml": "", "stacks/Pulumi.own.yaml": testutil.StackFile("namePrefix: own"),
		"app.yaml": "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: app}}",
	})
	for stack, prefix := range map[string]string{"lab": "shared", "own": "own"} {
		out, err := awslab(t, "render app.yaml --stack "+stack)
		require.NoError(t, err)
		assert.Contains(t, out, "AWS_REGION: eu-west-1")
		assert.Contains(t, out, "role/"+prefix+"-app-")
	}
	require.NoError(t, os.WriteFile("Pulumi.yaml", []byte("name: awslab\nconfig:\n  awslab:regoin: x\n"), 0o600))
	_, err := awslab(t, "render app.yaml")
	assert.ErrorContains(t, err, `Pulumi.yaml:3: awslab:regoin: unknown key; did you mean "region"?`)
}

func TestUpAndValidateRefuseASecretUnderThePublicPassphrase(t *testing.T) {
	project(t, map[string]string{"Pulumi.lab.yaml": testutil.StackFile("localstack: {authToken: {secure: 'v1:a:b'}}") +
		"\nencryptionsalt: " + config.PublicSalt})
	const says = "revoke it where it was issued, remove it from the file, and export the new one as LOCALSTACK_AUTH_TOKEN"
	out, err := awslab(t, "validate Pulumi.lab.yaml")
	require.Error(t, err)
	assert.Contains(t, out, says)
	_, err = awslab(t, "up --cluster existing")
	assert.ErrorContains(t, err, says)
}
