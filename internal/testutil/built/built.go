// Package built gives tests the real Crossplane and composition functions, where a lab has built them.
package built

import (
	"context"
	"fmt"
	"testing"

	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/offline/tools"
)

// Runner runs Crossplane and the named functions until the test ends. It skips the test unless all of them are built.
// That is decided here, because the runner asks for a program on other goroutines, where a test cannot skip.
func Runner(t testing.TB, functions ...string) *pipeline.Runner {
	t.Helper()
	needed := map[string]tools.Tool{pipeline.Crossplane: tools.Crossplane}
	for _, name := range functions {
		needed[name] = tools.Functions[name]
	}
	// The paths are taken now, since a test may go on to move the cache.
	paths := map[string]string{}
	for name, tool := range needed {
		if !tool.Cached() {
			t.Skipf("%s is not built; `awslab up --stack ci --cluster embedded` builds it", name)
		}
		paths[name] = tool.Path(tool.Name)
	}
	programs := func(_ context.Context, name string) (string, error) {
		if paths[name] == "" {
			return "", fmt.Errorf("the test did not ask for %s", name)
		}
		return paths[name], nil
	}
	runner := &pipeline.Runner{Means: pipeline.Means{Programs: programs}}
	t.Cleanup(runner.Close)
	return runner
}
