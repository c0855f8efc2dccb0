package platform_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/platform"
	"k8s-lab.local/awslab/platform/config"
)

func TestAComponentsErrorNamesTheStacksKey(t *testing.T) {
	for says, entry := range map[string]string{
		"awslab:planOnly is for previews":       "planOnly: true",
		"set awslab:gitops.manifests to a copy": "gitops: {manifests: testdata/missing.yaml}",
	} {
		_, err := try(t, "lab", "kubeContext: test", entry)
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), "Args")
	}
}

func TestEveryArgumentThatAnErrorNamesHasAKey(t *testing.T) {
	source, err := os.ReadFile("../components/arg/arg.go")
	require.NoError(t, err)
	names := regexp.MustCompile(`Name = "(.*)"`).FindAllStringSubmatch(string(source), -1)
	assert.Len(t, platform.StackKeys, len(names))
	for _, name := range names {
		key := platform.StackKeys[arg.Name(name[1])]
		exists := slices.ContainsFunc(config.Settings(), func(s config.Setting) bool {
			return strings.HasPrefix("awslab:"+s.Key+".", key+".")
		})
		assert.True(t, exists, "%s is set by %q, which is no key", name[1], key)
	}
}
