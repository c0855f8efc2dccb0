//go:build disruptive

package disruptive

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/tests/internal/kit"
)

var small = config{"services": "[iam, s3]", "timeout": "3m"}

func TestFirstInstallWorksOnThreeFreshClusters(t *testing.T) {
	for i := range 3 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			l := ownLab(t, small)
			assert.Regexp(t, `create +ProviderConfig default`, l.must(t, "preview", "--cluster", "embedded"))
			assert.NoDirExists(t, l.path(), "a preview makes nothing")
			l.must(t, "up", "--cluster", "embedded")
			manifest := filepath.Join(l.dir, "bucket.yaml")
			require.NoError(t, os.WriteFile(manifest, []byte(kit.Resource("s3", "Bucket", "first", "")+kit.Workload("first", "Delete", "files: {engine: s3}")), 0o600))
			kit.Must(l.shell("kubectl", "apply", "--filename", manifest))(t)
			kit.Must(l.shell("kubectl", "wait", "--for=condition=Ready", "--timeout=4m", "--filename", manifest))(t)
		})
	}
}

// pulumiProcesses lists the running Pulumi commands and plugins of a lab, which have its folder in their environment.
func (l *lab) pulumiProcesses() (commands []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		program, _ := os.Readlink(process + "/exe")
		if !strings.HasPrefix(filepath.Base(program), "pulumi") {
			continue
		}
		if env, _ := os.ReadFile(process + "/environ"); strings.Contains(string(env), l.dir) {
			commands = append(commands, program)
		}
	}
	return commands
}

func TestUpRefusesASecondAndGoesOnAfterCtrlCAndKill(t *testing.T) {
	l := ownLab(t, small)
	for _, c := range []struct {
		after  string
		signal syscall.Signal
	}{{"✔ embedded cluster", syscall.SIGKILL}, {"✔ Traefik", syscall.SIGINT}, {"✔ Crossplane", syscall.SIGKILL}} {
		cmd := l.command(binary, "up", "--cluster", "embedded")
		lines := bufio.NewScanner(kit.Must(cmd.StderrPipe())(t))
		require.NoError(t, cmd.Start())
		for lines.Scan() && !strings.HasPrefix(lines.Text(), c.after) {
			t.Log(lines.Text())
		}
		_, _, err := l.awslab("up")
		require.ErrorContains(t, err, "another awslab command is changing stack lab")
		if c.after != "✔ embedded cluster" {
			require.NotEmpty(t, l.pulumiProcesses())
		}
		require.NoError(t, cmd.Process.Signal(c.signal))
		require.Error(t, cmd.Wait())
		require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Empty(t, l.pulumiProcesses()) }, time.Minute, time.Second)
	}
	l.up(t, nil)
	assert.Contains(t, l.up(t, nil), "no changes")
	l.ApplyAndWait(t, "default", kit.Resource("s3", "Bucket", "after", ""))
}

func TestUnboundClaimStopsUpAndIsDiagnosed(t *testing.T) {
	l := ownLab(t, config{"services": "[s3]", "timeout": "3m"})
	l.set(t, config{"localstack": l.localstack("persistence: {storageClass: absent}", "")})
	_, log, err := l.awslab("up", "--cluster", "embedded")
	require.Error(t, err)
	assert.Contains(t, log, `storageclass.storage.k8s.io "absent" not found`)
	assert.NotContains(t, log, "awslab:timeout")
	assert.EqualValues(t, "unbound-claim", l.report(t).Faults()[0].Code)
	l.up(t, config{"localstack": l.localstack("persistence: {storageClass: local-path}", "")})
}

func TestBarePulumiSeesTheSameStackAndTakesValuesAsMeant(t *testing.T) {
	l := commonLab(t)
	kit.Must(l.pulumi("preview", "--expect-no-changes"))(t)
	for value, says := range map[[2]string]string{
		{"regoin", "x"}:                                           `did you mean "region"`,
		{"provider", "{plol: 1m}"}:                                `did you mean "poll"`,
		{"aws", "{accountId: 012345678901}"}:                      `is not in quotes; write it as "012345678901"`,
		{"localstack", "{image: 4.10}"}:                           "put the value in quotes",
		{"localstack", "{image: 'localstack/localstack:latest'}"}: "starts only with an auth token",
	} {
		l.set(t, config{value[0]: value[1]})
		_, err := l.pulumi("preview")
		assert.ErrorContains(t, err, says)
	}
	for key, c := range map[string][2]string{
		"aws.accountId": {"012345678901", "aws.roleArn: is missing"}, "crossplane.version": {"4.10", `"4.10" is not a full version`}, "localstack.debug": {"maybe", "is not a switch"},
	} {
		l.set(t, nil)
		kit.Must(l.pulumi("config", "set", "--path", "awslab:"+key, c[0]))(t)
		_, err := l.pulumi("preview")
		assert.ErrorContains(t, err, c[1])
		assert.NotContains(t, err.Error(), "aws.accountId:")
	}

	const token = "ls-a-token-that-must-stay-hidden"
	l.set(t, nil)
	kit.Must(l.pulumi("config", "set", "--secret", "--path", "awslab:localstack.authToken", token))(t)
	_, bare := l.pulumi("preview", "--diff")
	_, _, own := l.awslab("preview")
	for _, err := range []error{bare, own} {
		require.ErrorContains(t, err, "export the new one as LOCALSTACK_AUTH_TOKEN")
		assert.NotContains(t, err.Error(), token)
	}

	for _, on := range []string{"True", "yes"} {
		l.set(t, nil)
		kit.Must(l.pulumi("config", "set", "--path", "awslab:localstack.debug", on))(t)
		kit.Must(l.pulumi("config", "set", "other:key", "left alone"))(t)
		kit.Must(l.pulumi("up", "--yes", "--skip-preview"))(t)
		deployment := kit.Must(l.Kube.AppsV1().Deployments("localstack").Get(t.Context(), "localstack", metav1.GetOptions{}))(t)
		assert.Equal(t, "1", deployment.Spec.Template.Spec.Containers[0].Env[0].Value)
	}
	assert.Contains(t, l.must(t, "up"), "no changes")
	l.up(t, nil)
}

// stub is an API server that has only kube-system, and counts its requests.
func stub(t *testing.T) (*api.Cluster, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "kube-system", "uid": "another-cluster"}}`)
	}))
	t.Cleanup(server.Close)
	return &api.Cluster{Server: server.URL}, &requests
}

// emptyCluster starts a cluster and installs nothing.
func emptyCluster(t testing.TB, l *lab) *kube.Client {
	l.set(t, config{"planOnly": "true"})
	_, _, err := l.awslab("up", "--cluster", "embedded")
	require.ErrorContains(t, err, "planOnly is for previews")
	l.set(t, nil)
	return kit.Must(kube.Connect(l.path("kubeconfig"), "awslab-lab"))(t)
}

func TestExistingClusterIsUsedByNameAndKeepsWhatWasThere(t *testing.T) {
	host := ownLab(t, small)
	client := emptyCluster(t, host)
	// It has an ingress class whose controller does not run, and a namespace that we would make.
	before := filepath.Join(host.dir, "before.yaml")
	require.NoError(t, os.WriteFile(before, []byte(namespace("localstack")+`---
{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs, namespace: localstack}}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}, spec: {controller: k8s.io/ingress-nginx}}`), 0o600))
	kit.Must(host.shell("kubectl", "apply", "--filename", before))(t)

	kubeconfig := kit.Must(clientcmd.LoadFromFile(host.path("kubeconfig")))(t)
	var requests *atomic.Int32
	kubeconfig.Clusters["other"], requests = stub(t)
	kubeconfig.Clusters["third"], _ = stub(t)
	kubeconfig.Contexts = map[string]*api.Context{"lab": kubeconfig.Contexts["awslab-lab"], "other": {Cluster: "other"}, "third": {Cluster: "third"}}
	kubeconfig.CurrentContext = "other"
	l := newLab(t, "lab", config{
		"kubeContext": "lab", "services": "[s3]", "timeout": "3m", "registryMirror": host.clusterValue(t, "registryMirror"),
		"crossplane": "{chart: " + host.clusterValue(t, "chart") + "}",
		// The mirror has a stand-in under the tag of LocalStack, and so not its digest.
		"standIns": "[LocalStack]",
	})
	require.NoError(t, clientcmd.WriteToFile(*kubeconfig, filepath.Join(l.dir, "kubeconfig")))
	l.env = append(l.env, "KUBECONFIG="+filepath.Join(l.dir, "kubeconfig"))
	l.installPlugin(t)
	usual := config{"localstack": "{ingress: {className: nginx}}"}

	l.set(t, usual)
	log := l.must(t, "up")
	assert.Contains(t, log, "context lab")
	assert.Contains(t, log, "port-forward -n localstack service/localstack 4566")
	route := kit.Must(client.NetworkingV1().Ingresses("localstack").Get(t.Context(), "localstack", metav1.GetOptions{}))(t)
	assert.Equal(t, "0", route.Annotations["nginx.ingress.kubernetes.io/proxy-body-size"])
	assert.Len(t, route.Spec.Rules, 1, "localhost is only for our own Traefik")
	assert.EqualValues(t, "Bound", kit.Must(client.CoreV1().PersistentVolumeClaims("localstack").Get(t.Context(), "localstack-data", metav1.GetOptions{}))(t).Status.Phase)
	assert.Contains(t, l.must(t, "status"), "context lab")
	require.NoError(t, os.WriteFile(filepath.Join(l.dir, "bucket.yaml"), []byte(kit.Resource("s3", "Bucket", "alive", "")), 0o600))
	kit.Must(l.shell(host.path("bin", "kubectl"), "apply", "--filename", filepath.Join(l.dir, "bucket.yaml")))(t)

	for kubeContext, says := range map[string]string{"lba": `no context "lba"`, "third": "awslab:confirmCluster"} {
		assert.Contains(t, l.failingUp(t, config{"kubeContext": kubeContext}), says)
		moved := filepath.Join(l.dir, "moved.yaml")
		require.NoError(t, os.Rename(l.file(), moved))
		l.set(t, usual)
		_, err := l.shell("pulumi", "preview", "--non-interactive", "--config-file", moved)
		assert.ErrorContains(t, err, says)
	}
	l.set(t, usual)
	assert.Contains(t, l.must(t, "down", "--yes"), "context lab")
	assert.Zero(t, requests.Load(), "the current context got a request")
	kit.Must(host.shell("kubectl", "get", "--filename", before))(t)
	_, err := client.CoreV1().Namespaces().Get(context.Background(), "crossplane-system", metav1.GetOptions{})
	assert.ErrorContains(t, err, "not found")
}
