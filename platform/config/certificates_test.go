package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"

	"k8s-lab.local/awslab/internal/testutil"
)

func TestOnlyWholeCertificatesAreGivenToTeams(t *testing.T) {
	bundle, key, err := cert.GenerateSelfSignedCertKey("rds.example.com", nil, nil)
	require.NoError(t, err)
	aws := func(text string) string {
		return strings.Replace(testutil.AWS, "clusterName", fmt.Sprintf("rdsCertificates: %q, clusterName", text), 1)
	}
	catalog := testutil.Config(t, "prod", aws(string(bundle))).Compose()
	assert.Equal(t, strings.TrimSpace(string(bundle)), catalog.Authorities["rds"])

	for text, want := range map[string]string{
		"us-east-1-bundle.pem":             "is not a list of whole PEM certificates",
		string(bundle[:len(bundle)-40]):    "is not a list of whole PEM certificates",
		string(bundle) + string(key):       "something other than a certificate in its block 3",
		strings.Repeat(string(bundle), 30): "is longer than 32 KiB",
	} {
		found := problems(t, "config:\n  awslab:"+aws(text)).Error()
		assert.Contains(t, found, want)
		assert.Contains(t, found, "awslab:aws.rdsCertificates")
		assert.NotContains(t, found, "-----")
	}
}
