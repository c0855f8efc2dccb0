//go:build live

package tests

import (
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

var scratch string

func TestMain(m *testing.M) {
	// The tests mostly wait, so the number of cores is no guide.
	if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.parallel") }) {
		_ = flag.Set("test.parallel", "16")
	}
	scratch, _ = os.MkdirTemp("", "awslab-live-")
	defer os.RemoveAll(scratch)
	m.Run()
}

// alone connects for a test that runs before the parallel ones start.
func alone(t *testing.T) *kit.Stack {
	t.Helper()
	lab := *labtest.Connect(t)
	// Each test thereby asserts, as it deletes its resources, that they have come to rest.
	lab.MustRest = true
	// Sixteen tests share the lab, and a bucket's lifecycle part alone takes a minute.
	lab.Timeout = 10 * time.Minute
	if !lab.Lab {
		t.Fatal("the live suite is for labs")
	}
	return kit.New(&lab)
}

// connect is for a parallel test. It should use the namespace default if it can, since deleting one lists every kind.
func connect(t *testing.T) *kit.Stack {
	t.Helper()
	t.Parallel()
	return alone(t)
}

func poll(t *testing.T, s *kit.Stack) time.Duration { return kit.Must(time.ParseDuration(s.Poll))(t) }

func needFunctions(t *testing.T, s *kit.Stack) {
	t.Helper()
	if !s.Capabilities.LambdaInvocation {
		t.Skip("capabilities.lambdaInvocation is false")
	}
}

var binary = sync.OnceValues(func() (string, error) { return kit.Build(scratch) })

func awslab(t *testing.T, stdin string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), kit.Must(binary())(t), args...)
	cmd.Dir, cmd.Stdin = testutil.Root(), strings.NewReader(stdin)
	out, _, err := kit.Run(cmd)
	return out, err
}

func aws(t *testing.T, s *kit.Stack, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "aws", append([]string{"--endpoint-url", s.Endpoints.External, "--region", s.Region}, args...)...)
	cmd.Env = append(os.Environ(), "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true")
	out, _, err := kit.Run(cmd)
	return kit.Must(out, err)(t)
}
