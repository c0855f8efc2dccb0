//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestAProgramGetsItsClusterAndInstallsTheComponentsInOneUpdate(t *testing.T) {
	for _, ownProvider := range []string{"false", "true"} {
		t.Run("ownProvider="+ownProvider, func(t *testing.T) {
			host := ownLab(t, small)
			emptyCluster(t, host)
			e := kit.NewEmbedding(t, host.inShell, host.path("kubeconfig"), "awslab-lab", map[string]string{
				"ownProvider": ownProvider,
				"mirror":      host.clusterValue(t, "registryMirror"), "chart": host.clusterValue(t, "chart"),
			})
			// This previews first, while the kubeconfig is unknown.
			log := kit.Must(e.Pulumi("up", "--yes"))(t)
			assert.Contains(t, log, "http://localstack.localstack.svc")

			bucket := filepath.Join(host.dir, "bucket.yaml")
			require.NoError(t, os.WriteFile(bucket, []byte(kit.Resource("s3", "Bucket", "embedded", "")), 0o600))
			kit.Must(host.shell("kubectl", "apply", "--filename", bucket))(t)
			kit.Must(host.shell("kubectl", "wait", "--for=condition=Ready", "--timeout=2m", "--filename", bucket))(t)
			kit.Must(e.Pulumi("up", "--yes", "--expect-no-changes"))(t)

			// The cluster's entry in the kubeconfig changes, as it does with a new address or CA.
			for _, entry := range e.Kubeconfig.Clusters {
				entry.DisableCompression = true
			}
			e.StoreKubeconfig(t)
			// Pulumi replaces a provider of the program's own, which has applied nothing.
			log = kit.Must(e.Pulumi("up", "--yes"))(t) + log
			assert.NotRegexp(t, `(?m) kubernetes:.* (replace|delete)`, log)
			kit.Must(host.shell("kubectl", "wait", "--for=condition=Ready", "--timeout=0", "--filename", bucket))(t)

			kubeconfig := labtest.ReadFile(t, host.path("kubeconfig"))
			require.Contains(t, kubeconfig, "client-key")
			assert.NotContains(t, log+kit.Must(e.Pulumi("stack", "export"))(t), "client-key")

			_, err := e.Pulumi("destroy", "--yes", "--skip-preview")
			require.ErrorContains(t, err, "AWS resources are still in use")
		})
	}
}
