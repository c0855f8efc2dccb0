package emulator_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/offline/emulator"
	"k8s-lab.local/awslab/internal/offline/tools"
)

// server is a running emulator with the bucket "files". Its client checks the checksum of all that it reads.
type server struct {
	*s3.Client
	// config makes clients that never repeat a call.
	config   aws.Config
	cmd      *exec.Cmd
	url, dir string
	log      string
}

func python(t testing.TB, dir string, args ...string) *exec.Cmd {
	if !tools.Python.Cached() {
		t.Skip("moto is not cached; `awslab up --cluster embedded` fetches it")
	}
	cmd := exec.CommandContext(t.Context(), tools.Python.Path("bin/python3"), append([]string{"-B"}, args...)...)
	cmd.Env = []string{
		"GATEWAY_HOST=127.0.0.1", "LOCALSTACK_HOST=lab", "PERSIST_BASE_DIR=" + dir, "SHUTDOWN_TIMEOUT=55",
		"AWS_EC2_METADATA_DISABLED=true", "PATH=/bin", "TMPDIR=" + t.TempDir(),
	}
	return cmd
}

func start(t testing.TB, dir string, env ...string) server {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	s := server{cmd: python(t, dir, "-m", emulator.Module), url: "http://" + free.Addr().String(), dir: dir}
	s.cmd.Env = append(s.cmd.Env, fmt.Sprint("GATEWAY_PORT=", free.Addr().(*net.TCPAddr).Port))
	s.cmd.Env = append(s.cmd.Env, env...)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	s.cmd.Stderr, s.log = log, log.Name()
	s.config = labaws.Config(s.url, "us-east-1")
	s.config.RetryMaxAttempts = 1
	s.Client = s3.NewFromConfig(s.config, func(o *s3.Options) { o.UsePathStyle = true })
	require.NoError(t, s.cmd.Start())
	err = kube.Poll(t.Context(), 2*time.Minute, func(ctx context.Context) error {
		_, err := s.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("files")})
		return err
	})
	complaints := string(must(os.ReadFile(s.log))(t))
	require.NoError(t, err, complaints)
	require.Empty(t, complaints, "each step of the journal has the answer that it had")
	return s
}

func (s server) stop(t testing.TB) {
	require.NoError(t, s.cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(t, s.cmd.Wait(), string(must(os.ReadFile(s.log))(t)))
}

func (s server) kill(t testing.TB) {
	require.NoError(t, s.cmd.Process.Kill())
	require.ErrorContains(t, s.cmd.Wait(), "killed")
}

// megabytes reads a figure of the server's memory.
func (s server) megabytes(t testing.TB, field string) float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid)))(t)
	kib := must(strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64))(t)
	return kib * 1024 / 1e6
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "timed out waiting until "+what)
	}
}
