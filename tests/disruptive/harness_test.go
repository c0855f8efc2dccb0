//go:build disruptive

package disruptive

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/testutil"
	stackconfig "k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/platform/outputs"
	"k8s-lab.local/awslab/tests/internal/kit"
)

var (
	scratch, binary string
	// common is the lab that most tests take turns on.
	common *lab
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "awslab-disruptive-"); err == nil {
		binary, err = kit.Build(scratch)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	code := m.Run()
	if common != nil {
		_, _, err = common.awslab("down", "--yes")
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.RemoveAll(scratch)
	os.Exit(code)
}

// config has a stack file's keys, with values in YAML's flow style.
type config map[string]string

// lab is a stack with a home and a project folder of its own.
type lab struct {
	*kit.Stack
	name, dir string
	port      int
	base      config
	env       []string
	// binary is the awslab command that works on the lab.
	binary string
}

func newLab(t testing.TB, name string, base config) *lab {
	t.Helper()
	free := kit.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	require.NoError(t, free.Close())
	l := &lab{name: name, dir: kit.Must(os.MkdirTemp(scratch, "lab"))(t), port: free.Addr().(*net.TCPAddr).Port, base: base}
	l.binary = binary
	// Whatever lab the caller's shell addresses stays out of reach.
	l.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "AWS") && !strings.HasPrefix(entry, "AWS_CA") || strings.HasPrefix(entry, "PULUMI_") ||
			strings.HasPrefix(entry, "KUBECONFIG=") || strings.HasPrefix(entry, "LOCALSTACK_")
	})
	l.env = append(l.env, "AWSLAB_HOME="+filepath.Join(l.dir, "home"), "AWSLAB_STACK="+name)
	l.set(t, nil)
	return l
}

// ownLab is removed when the test ends.
func ownLab(t testing.TB, base config) *lab {
	l := newLab(t, "lab", base)
	t.Cleanup(func() { l.must(t, "down", "--yes") })
	return l
}

// commonLab is up, with its usual config, when it is returned and again when the test ends.
func commonLab(t *testing.T) *lab {
	t.Helper()
	if common == nil {
		common = newLab(t, "lab", config{
			"services": "[apigateway, dynamodb, iam, s3, sqs]", "timeout": "3m", "provider": "{poll: 10s}",
			"teams": "{a: {namespaces: [team-a], allowedEngines: [s3, sqs]}, b: {namespaces: [team-b], allowedEngines: [s3, sqs, dynamodb]}}",
		})
	}
	if common.Stack == nil {
		common.up(t, nil, "--cluster", "embedded")
	}
	t.Cleanup(func() {
		if t.Failed() {
			// The next test starts afresh.
			common.Stack = nil
			common.must(t, "down", "--yes")
		}
	})
	return common
}

func (l *lab) file() string { return filepath.Join(l.dir, "Pulumi."+l.name+".yaml") }

func (l *lab) path(parts ...string) string {
	return filepath.Join(append([]string{l.dir, "home", l.name}, parts...)...)
}

// localstack is the value of that key, with more fields and more fields of its ingress.
func (l *lab) localstack(fields, ingress string) string {
	return fmt.Sprintf("{ingress: {port: %d, %s}, %s}", l.port, ingress, fields)
}

func (l *lab) set(t testing.TB, changes config) {
	t.Helper()
	values, text := maps.Clone(l.base), "config:\n"
	if values["aws"] == "" {
		values["localstack"] = l.localstack("", "")
	}
	maps.Copy(values, changes)
	for key, value := range values {
		text += "  awslab:" + key + ": " + value + "\n"
	}
	require.NoError(t, os.WriteFile(l.file(), []byte(text+"encryptionsalt: "+stackconfig.PublicSalt+"\n"), 0o600))
}

func (l *lab) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = l.dir, l.env
	return cmd
}

func (l *lab) awslab(args ...string) (stdout, stderr string, err error) {
	return kit.Run(l.command(l.binary, args...))
}

// must returns what the command prints on both streams.
func (l *lab) must(t testing.TB, args ...string) string {
	t.Helper()
	stdout, stderr, err := l.awslab(args...)
	require.NoError(t, err)
	return stdout + stderr
}

// shell runs a command as a user would after `awslab env`, in the project's folder.
func (l *lab) shell(args ...string) (string, error) {
	out, _, err := kit.Run(l.inShell(args...))
	return out, err
}

func (l *lab) inShell(args ...string) *exec.Cmd {
	script := `exports=$("$0" env) && eval "$exports" && cd "$1" && shift && exec "$@"`
	return l.command("sh", append([]string{"-c", script, l.binary, testutil.Root()}, args...)...)
}

// clusterValue reads one of the config values that describe the lab's cluster.
func (l *lab) clusterValue(t testing.TB, key string) string {
	t.Helper()
	_, rest, found := strings.Cut(labtest.ReadFile(t, l.path("cluster.yaml")), key+":")
	require.True(t, found, key)
	return strings.Fields(rest)[0]
}

func (l *lab) pulumi(args ...string) (string, error) {
	return l.shell(append(append([]string{"pulumi"}, args...), "--non-interactive", "--config-file", l.file())...)
}

// connect reads the outputs.
func (l *lab) connect(t testing.TB) {
	t.Helper()
	out := kit.Must(outputs.Decode([]byte(kit.Must(l.shell("pulumi", "stack", "output", "--json"))(t))))(t)
	l.Stack = kit.New(kit.Must(labtest.New(context.Background(), out))(t))
}

func (l *lab) up(t testing.TB, changes config, flags ...string) string {
	t.Helper()
	l.set(t, changes)
	log := l.must(t, append([]string{"up"}, flags...)...)
	l.connect(t)
	return log
}

func (l *lab) failingUp(t testing.TB, changes config) string {
	t.Helper()
	l.set(t, changes)
	_, stderr, err := l.awslab("up")
	require.Error(t, err, stderr)
	return stderr
}

// apply makes objects that are not deleted at the test's end, since it removes them itself.
func (l *lab) apply(t testing.TB, namespace, manifest string) []*labtest.Object {
	t.Helper()
	cmd := l.command(l.path("bin", "kubectl"), "--kubeconfig", l.Kubeconfig, "--context", l.KubeContext, "apply", "--namespace", namespace, "--filename", "-")
	cmd.Stdin = strings.NewReader(manifest)
	_, _, err := kit.Run(cmd)
	require.NoError(t, err)
	return kit.Must(l.Objects(namespace, manifest))(t)
}

func (l *lab) report(t testing.TB) health.Report {
	t.Helper()
	var report health.Report
	stdout, _, err := l.awslab("status", "--json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &report), err)
	require.Equal(t, report.Healthy, err == nil, "the exit code follows the health")
	return report
}

func (l *lab) waitHealthy(t testing.TB) {
	t.Helper()
	l.Eventually(t, func(context.Context) error {
		_, _, err := l.awslab("status")
		return err
	})
}

// deletePods returns when the pods have gone.
func (l *lab) deletePods(t testing.TB, namespace, selector string, grace ...int64) {
	t.Helper()
	api := l.Kube.CoreV1().Pods(namespace)
	pods := kit.Must(api.List(context.Background(), metav1.ListOptions{LabelSelector: selector}))(t).Items
	require.NotEmpty(t, pods)
	options := metav1.DeleteOptions{}
	if len(grace) > 0 {
		options.GracePeriodSeconds = &grace[0]
	}
	require.NoError(t, api.DeleteCollection(context.Background(), options, metav1.ListOptions{LabelSelector: selector}))
	for _, pod := range pods {
		l.Eventually(t, func(ctx context.Context) error {
			_, err := api.Get(ctx, pod.Name, metav1.GetOptions{})
			return kit.Want("whether "+pod.Name+" has gone", err != nil, true)
		})
	}
}

func (l *lab) scaleLocalStack(t *testing.T, replicas int) {
	t.Helper()
	kit.Patch(t, l.Ref(t, "apps/v1", "Deployment", "localstack", "localstack"), fmt.Sprintf(`{"spec": {"replicas": %d}}`, replicas))
}

func namespace(name string) string {
	return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}\n"
}
