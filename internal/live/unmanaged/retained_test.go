package unmanaged

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/testutil"
)

func TestRetainedReadsRealAWSOnlyAsTheStacksAccount(t *testing.T) {
	account := "012345678901"
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<R><GetCallerIdentityResult><Account>%s</Account></GetCallerIdentityResult></R>", account)
	}))
	defer sts.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": sts.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": "absent", "AWS_SHARED_CREDENTIALS_FILE": "absent", "AWS_PROFILE": "", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
	} {
		t.Setenv(name, value)
	}
	prod := &live.Stack{Name: "prod", Config: testutil.Config(t, "prod", testutil.AWS)}
	_, err := awsReader(t.Context(), prod)
	require.NoError(t, err)
	account = "999999999999"
	_, err = awsReader(t.Context(), prod)
	assert.ErrorContains(t, err, "999999999999")
}
