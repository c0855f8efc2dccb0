//go:build live

package tests

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestTheProvisionerMayTouchOnlyNamesWithThePrefix(t *testing.T) {
	s := connect(t)
	if _, err := trace.Fetch(t.Context(), s.Endpoints.External, trace.Now); errors.Is(err, trace.ErrNoGateway) {
		t.Skip("the lab's cluster runs no gateway")
	}
	ours, foreign := labtest.Name(s.NamePrefix), labtest.Name("payroll")
	report := filepath.Join(t.TempDir(), "report.xml")
	out, err := awslab(t, "", "test", "--provisioner", "--junit", report, "--namespace", "default",
		file(t, kit.Resource("s3", "Bucket", ours, "")+kit.Resource("s3", "Bucket", foreign, "")))
	require.ErrorContains(t, err, "1 passed, 2 failed")
	assert.Contains(t, out, "✔ bucket.s3.aws.m.upbound.io/"+ours)
	assert.Regexp(t, "✗ bucket.s3.aws.m.upbound.io/"+foreign+".*denied s3:CreateBucket, s3:DeleteBucket", out)
	assert.Contains(t, out, `a name in AWS that starts with "`+s.NamePrefix+`-"`)
	assert.Contains(t, out, `"Resource":["arn:{partition}:s3:::`+foreign+`"]`)
	assert.Contains(t, labtest.ReadFile(t, report), "arn:{partition}:s3:::"+foreign)
}
