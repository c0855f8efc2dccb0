package hostrun

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/ui"
)

func TestRunPassesVariablesStreamsAndTheExitCode(t *testing.T) {
	t.Setenv("AWS_PROFILE", "prod")
	t.Setenv("AWS_ENDPOINT_URL_S3", "https://elsewhere.example.com")
	t.Setenv("A", "from the shell")
	var out, log strings.Builder
	run := func(variables map[string]string, args ...string) error {
		return execute(t.Context(), Program{Args: args, In: strings.NewReader("typed"), Out: &out, Err: &log}, variables)
	}
	script := `cat; echo " $A$AWS_PROFILE$AWS_ENDPOINT_URL_S3 $0"; exit 3`
	assert.Equal(t, ExitCode(3), run(map[string]string{"A": "$(x)'"}, "sh", "-c", script, "a b"))
	assert.Equal(t, "typed $(x)' a b\n", out.String())

	assert.NoError(t, run(nil, "true"))
	assert.Equal(t, ExitCode(128+9), run(nil, "sh", "-c", "kill -9 $$"))
	assert.Equal(t, ExitCode(126), run(nil, "./run_test.go"))
	assert.Equal(t, ExitCode(127), run(nil, "no-such-program"))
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
		program := Program{Args: []string{"sh", "-c", script}, Out: out}
		require.Equal(t, ExitCode(42), execute(t.Context(), program, nil), name)
	}
}

func TestTheProgramsOwnOutputIsNotEscaped(t *testing.T) {
	const text = "a\x1b[2J\r\n::warning::b"
	var out, log strings.Builder
	args := []string{"sh", "-c", `printf %s "$0"; printf %s "$0" >&2`, text}
	require.NoError(t, execute(t.Context(), Program{Args: args, Out: ui.NewWriter(&out), Err: ui.NewWriter(&log)}, nil))
	assert.Equal(t, text, out.String())
	assert.Equal(t, text, log.String())
}
