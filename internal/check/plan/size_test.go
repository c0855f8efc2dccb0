package plan_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

func TestASideWhosePartsAreTooManyIsRefused(t *testing.T) {
	text := mr("sqs/Queue", "q", "") + workload("a", "Retain", "b: {engine: s3}")
	documents, _ := input.Parse("a.yaml", []byte(text))
	checker := check.Checker{Config: testutil.Config(t, "lab"), Options: render.Options{MaxValues: 10}}
	_, _, err := checker.Side(t.Context(), &input.Input{Documents: documents})
	require.ErrorContains(t, err, "Workload default/a (a.yaml:9): the parts of the objects up to this one have more than 10 values")
}

// It reports the memory that two sides and their plan hold, when each is just under the limit on values.
func BenchmarkPlanAtTheLimit(b *testing.B) {
	const tags, valuesOfAQueue = 45, 111
	side := func(value string) string {
		var fields, text strings.Builder
		for i := range tags {
			fmt.Fprintf(&fields, "k%d: %s, ", i, value)
		}
		for i := range yamlsafe.MaxTotalValues / valuesOfAQueue {
			text.WriteString(mr("sqs/Queue", fmt.Sprint("q", i), "tags: {"+fields.String()+"}"))
		}
		return text.String()
	}
	before, after := side("a"), side("b")
	for b.Loop() {
		p := compare(b, before, after)
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc>>20), "MiB")
		require.NotEmpty(b, p.Changes)
	}
}
