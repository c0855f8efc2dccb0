//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func quickstart() string { return filepath.Join(testutil.Root(), "examples", "quickstart") }

// BenchmarkVerdict sets `awslab test` beside what a user would do without it: first with no lab, then on a whole one.
func BenchmarkVerdict(b *testing.B) {
	// Neither way may gain from the Terraform processes that the step before it has left running.
	const idle = 35 * time.Second
	l := ownLab(b, config{})
	// This fills the cache of tools.
	l.must(b, "up", "--cluster", "embedded")
	l.must(b, "down", "--yes")

	fromNothing := timed(b, "s/no-lab-test", func() { l.must(b, "test", "--cluster", "embedded", quickstart()) })
	l.must(b, "down", "--yes")
	up := timed(b, "s/up", func() { l.must(b, "up", "--cluster", "embedded") })
	time.Sleep(idle)
	byHand := timed(b, "s/kubectl", func() {
		const script = `kubectl apply -f "$0" && kubectl wait --for=condition=Ready --timeout=5m -f "$0" && ` +
			`kubectl delete -f "$0"`
		kit.Must(l.shell("sh", "-c", script, quickstart()))(b)
	})
	time.Sleep(idle)
	ours := timed(b, "s/test", func() { l.must(b, "test", quickstart()) })
	b.ReportMetric(ours/byHand, "test/kubectl")
	b.ReportMetric(fromNothing/(up+byHand), "no-lab-test/up+kubectl")
}

func TestALabThatATestStartsGrowsWhenMoreIsNeeded(t *testing.T) {
	l := ownLab(t, config{})
	require.Contains(t, l.must(t, "test", "--cluster", "embedded", quickstart()), "only what a test needed")
	l.connect(t)
	require.Equal(t, []string{"apigateway", "dynamodb", "iam", "lambda", "s3"}, l.Services)
	require.True(t, l.report(t).Healthy)

	topic := filepath.Join(l.dir, "topic.yaml")
	require.NoError(t, os.WriteFile(topic, []byte(kit.Resource("sns", "Topic", "news", "")), 0o600))
	l.must(t, "validate", topic)
	require.NotContains(t, l.must(t, "preview"), "no changes")
	require.Contains(t, l.must(t, "test", topic), "installs the rest")
	require.NotContains(t, l.must(t, "test", "--dry-run", topic), "only what a test needed")
	require.Contains(t, l.must(t, "up"), "no changes")
}
