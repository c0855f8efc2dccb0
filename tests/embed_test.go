//go:build live

package tests

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/tests/internal/kit"
)

// The shared lab belongs to another stack, so here the guards must refuse.
// A disruptive test installs the same program in an empty cluster.
func TestAProgramThatMakesItsClusterIsPreviewedAndThenGuarded(t *testing.T) {
	s := connect(t)
	shell := func(args ...string) *exec.Cmd { return exec.CommandContext(t.Context(), args[0], args[1:]...) }
	for _, ownProvider := range []string{"false", "true"} {
		t.Run("ownProvider="+ownProvider, func(t *testing.T) {
			// With no chart to install, a guard that failed to refuse could do no harm.
			config := map[string]string{"ownProvider": ownProvider, "chart": t.TempDir()}
			e := kit.NewEmbedding(t, shell, s.Kubeconfig, s.KubeContext, config)

			plan := kit.Must(e.Pulumi("preview"))(t)
			assert.Regexp(t, `helm.sh/v3:Release +crossplane +create`, plan)
			assert.Regexp(t, `ConfigMap +crossplane-system/awslab-guard +create`, plan)

			_, err := e.Pulumi("up", "--yes", "--skip-preview")
			require.Error(t, err)
			// The example's volume is smaller than the lab's, so either guard may be the first to refuse.
			assert.Regexp(t, "already exists and does not belong to this stack|a volume cannot shrink", err.Error())
			stored := kit.State(t, kit.Must(e.Pulumi("stack", "export"))(t))
			require.NotEmpty(t, stored)
			for _, r := range stored {
				assert.NotRegexp(t, "^kubernetes:", r.Type, "%s was created", r.URN)
			}
		})
	}
}
