package cli

import (
	"bytes"
	"os"
	"path/filepath"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/input/baseline"
)

// editedEngines returns the built-in engines that a change to awslab's own repository edits, before and after.
// One that either side lacks, or cannot read, stays as this program has it.
func editedEngines(project string, old *baseline.Baseline) (before, after []engine.Engine) {
	for _, name := range engine.Names() {
		path := filepath.Join(project, "components", "catalog", "engine", name+".yaml")
		was, _ := os.ReadFile(old.Locate(path))
		now, _ := os.ReadFile(path)
		if was == nil || now == nil || bytes.Equal(was, now) {
			continue
		}
		a, oldErr := engine.Parse(name, was)
		b, newErr := engine.Parse(name, now)
		if oldErr == nil && newErr == nil {
			before, after = append(before, a), append(after, b)
		}
	}
	return before, after
}
