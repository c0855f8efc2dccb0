//go:build live

package tests

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestProviderAuthorsExamplesValidateBecomeReadyAndDelete(t *testing.T) {
	s := connect(t)
	files := kit.Must(filepath.Glob(filepath.Join(testutil.Provider(t, "examples"), "*.yaml")))(t)
	require.NotEmpty(t, files)
	s.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: upbound-system}}")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			manifest := testutil.Prepare(labtest.ReadFile(t, file), labtest.Name("x"))
			out, err := awslab(t, manifest, "validate", "--crds", testutil.Provider(t, "crds"), "-")
			// This example's queue has no policy, so on AWS it would get no message.
			refused := filepath.Base(file) == "sns-v1beta1-topicsubscription.yaml"
			require.Equal(t, refused, err != nil, "%s: %v", out, err)
			s.Delete(t, s.ApplyAndWait(t, "", manifest)...)
		})
	}
}
