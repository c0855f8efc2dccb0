// Package labtest lets Go tests use a running stack:
//
//	lab := labtest.Connect(t)
//	lab.ApplyAndWait(t, "default", labtest.ReadFile(t, "bucket.yaml"))
//	_, err := s3.NewFromConfig(lab.AWS, ...).PutObject(...)
//
// Run them in a shell in which `eval "$(awslab env)"` has run.
package labtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/outputs"
)

const (
	// OutputsEnv names a file with the output of `pulumi stack output --json`.
	// Without it, that command is run.
	OutputsEnv = "AWSLAB_OUTPUTS"
	// RealAWSEnv must hold the account's id before a test may use real AWS.
	RealAWSEnv = "AWSLAB_ALLOW_REAL_AWS"
)

// Lab is a connection to a stack. It is safe for parallel tests.
type Lab struct {
	outputs.Outputs
	Kube    kubernetes.Interface
	Dynamic dynamic.Interface
	REST    *rest.Config
	// AWS leads through the Ingress. A lab's S3 clients need UsePathStyle.
	AWS aws.Config
	// Timeout bounds each wait.
	Timeout time.Duration
	// MustRest makes Delete, and so each test's cleanup, first check that the objects are AtRest.
	MustRest bool

	client *kube.Client
	mapper *restmapper.DeferredDiscoveryRESTMapper
}

var current = sync.OnceValues(func() (*Lab, error) {
	ctx := context.Background()
	data, err := readOutputs(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w\nrun `awslab up` and `eval \"$(awslab env)\"`, or set %s", err, OutputsEnv)
	}
	out, err := outputs.Decode(data)
	if err != nil {
		return nil, err
	}
	return New(ctx, out)
})

func readOutputs(ctx context.Context) ([]byte, error) {
	file := os.Getenv(OutputsEnv)
	if file != "" {
		return os.ReadFile(file)
	}
	text, err := run.Output(ctx, "pulumi", "stack", "output", "--json", "--non-interactive")
	return []byte(text), err
}

// Connect returns the stack that the shell addresses, or fails the test.
func Connect(t testing.TB) *Lab {
	t.Helper()
	lab, err := current()
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	return lab
}

// New connects to the stack that has these outputs.
func New(ctx context.Context, out outputs.Outputs) (*Lab, error) {
	l := &Lab{Outputs: out, AWS: labaws.Config(out.Endpoints.External, out.Region), Timeout: 5 * time.Minute}
	if !out.Lab && (out.AccountID == "" || os.Getenv(RealAWSEnv) != out.AccountID) {
		return nil, fmt.Errorf("this stack makes real resources in AWS; to let tests do that, set %s=%s",
			RealAWSEnv, out.AccountID)
	}
	client, err := kube.Connect(out.Kubeconfig, out.KubeContext)
	if err != nil {
		return nil, err
	}
	id, err := client.ID(ctx)
	if err != nil {
		return nil, err
	}
	if id != out.ClusterID {
		return nil, fmt.Errorf("context %q leads to cluster %s, but the stack is in cluster %s",
			out.KubeContext, id, out.ClusterID)
	}
	l.client, l.Kube, l.Dynamic, l.REST = client, client.Interface, client.Dynamic, client.Config
	l.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(client.Discovery()))
	if !out.Lab {
		l.AWS, err = awsconfig.LoadDefaultConfig(ctx, awsconfig.WithRegion(out.Region))
	}
	return l, err
}

// Name is prefix with a random ending that suits Kubernetes and AWS.
func Name(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:6]) }

// ReadFile returns a file's text, or fails the test.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	return string(data)
}

// Namespace makes a namespace that is deleted when the test ends.
func (l *Lab) Namespace(t testing.TB) string {
	t.Helper()
	name, api := Name("test"), l.Kube.CoreV1().Namespaces()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if _, err := api.Create(t.Context(), namespace, metav1.CreateOptions{}); err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	t.Cleanup(func() {
		if err := kube.IgnoreNotFound(api.Delete(context.Background(), name, metav1.DeleteOptions{})); err != nil {
			t.Error(ui.Text(err.Error()))
		}
	})
	return name
}

// Eventually waits until check returns nil, or fails the test with its last error.
func (l *Lab) Eventually(t testing.TB, check func(context.Context) error) {
	t.Helper()
	l.Within(t, l.Timeout, check)
}

// Within is Eventually with a limit of its own.
func (l *Lab) Within(t testing.TB, limit time.Duration, check func(context.Context) error) {
	t.Helper()
	// The test's own context has ended by the time of a cleanup.
	if err := kube.Poll(context.Background(), limit, check); err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
}
