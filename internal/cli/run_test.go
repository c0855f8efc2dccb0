package cli

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunPassesVariablesStreamsAndTheExitCode(t *testing.T) {
	t.Setenv("AWS_PROFILE", "prod")
	t.Setenv("AWS_ENDPOINT_URL_S3", "https://elsewhere.example.com")
	t.Setenv("A", "from the shell")
	var out, log strings.Builder
	a := &app{Options: Options{In: strings.NewReader("typed"), Out: &out, Err: &log}}
	script := `cat; echo " $A$AWS_PROFILE$AWS_ENDPOINT_URL_S3 $0"; exit 3`
	assert.Equal(t, ExitCode(3), a.execute(t.Context(), []string{"sh", "-c", script, "a b"}, map[string]string{"A": "$(x)'"}))
	assert.Equal(t, "typed $(x)' a b\n", out.String())

	assert.NoError(t, a.execute(t.Context(), []string{"true"}, nil))
	assert.Equal(t, ExitCode(128+9), a.execute(t.Context(), []string{"sh", "-c", "kill -9 $$"}, nil))
	assert.Equal(t, ExitCode(126), a.execute(t.Context(), []string{"./run_test.go"}, nil))
	assert.Equal(t, ExitCode(127), a.execute(t.Context(), []string{"no-such-program"}, nil))
	assert.Contains(t, log.String(), "no-such-program")
}

func TestRunPassesSignalsOn(t *testing.T) {
	signals := map[string]syscall.Signal{"TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "USR1": syscall.SIGUSR1}
	if !inForeground() {
		signals["INT"] = syscall.SIGINT
	}
	for name, signal := range signals {
		started, out := io.Pipe()
		go func() {
			_, _ = bufio.NewReader(started).ReadString('\n')
			assert.NoError(t, syscall.Kill(os.Getpid(), signal))
		}()
		script := "trap 'exit 42' " + name + "; echo; for i in $(seq 300); do sleep 0.1; done"
		require.Equal(t, ExitCode(42), (&app{Options: Options{Out: out}}).execute(t.Context(), []string{"sh", "-c", script}, nil), name)
	}
}
