package labtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/platform/outputs"
)

func TestRealAWSNeedsAnOptInForThatAccount(t *testing.T) {
	for _, value := range []string{"", "1", "112345678901"} {
		t.Setenv(labtest.RealAWSEnv, value)
		_, err := labtest.New(t.Context(), outputs.Outputs{AccountID: "012345678901"})
		assert.ErrorContains(t, err, "set AWSLAB_ALLOW_REAL_AWS=012345678901")
	}
}
