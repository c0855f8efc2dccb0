package awsapi_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/testutil"
)

func TestEveryListedKindHasARealCRDOfItsPlural(t *testing.T) {
	for _, kind := range awsapi.Kinds() {
		gvr := kind.GVR(true)
		_, err := os.Stat(filepath.Join(testutil.Provider(t, "crds"), gvr.Group+"_"+gvr.Resource+".yaml"))
		assert.NoError(t, err)
	}
}

func TestEveryServiceHasActivationsAndAnEndpoint(t *testing.T) {
	assert.Equal(t, []string{"*.athena.aws.upbound.io", "*.athena.aws.m.upbound.io"}, awsapi.Activations("athena"))
	assert.Contains(t, awsapi.Activations("kms"), "aliases.kms.aws.m.upbound.io")
	assert.Subset(t, awsapi.EndpointKeys([]string{"cloudwatchevents", "vpc", "route53"}), []string{"events", "ec2", "route53resolver", "sts"})
	assert.NotContains(t, awsapi.EmulatorNeeds([]string{"ec2"}), "organizations", "few kinds call it, and the free LocalStack lacks it")
}
