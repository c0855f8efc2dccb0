package platform_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/testutil"
)

func TestAnUpdateRefusesABoundaryThatIAMWouldRefuse(t *testing.T) {
	set := "{Effect: Allow, Action: 'ses:SendEmail', Resource: 'arn:" + strings.Repeat("a", 5000) + "'}"
	p, err := try(t, "prod", "kubeContext: test", testutil.AWS, "permissionSets: {mail: "+set+"}",
		"teams: {a: {namespaces: [a], permissionSets: [mail]}}")
	assert.ErrorContains(t, err, "IAM takes 6144; shorten awslab:permissionSets.mail")
	assert.Empty(t, p.resources)
}
