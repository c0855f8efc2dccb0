package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/testutil"
)

func TestMistakesInTheNetworkAndTheEmulatorsVariables(t *testing.T) {
	for entry, want := range map[string]string{
		"network: {proxy: 'proxy.example.com:3128'}":          "network.proxy: \"proxy.example.com:3128\" is not the URL of a proxy",
		"network: {proxy: 'http://example.com/proxy.pac'}":    "is not the URL of a proxy",
		"network: {proxy: 'http://me:hidden/@example.com'}":   "has a user or a password",
		"network: {proxy: 'http://127.0.0.1:3128'}":           "would lead each pod to itself",
		"network: {noProxy: ['a.example.com b.example.com']}": "network.noProxy[0]",
		"network: {caBundle: company.pem}":                    "network.caBundle: is not a list of whole PEM certificates",
		"localstack: {env: {'LS LOG': trace}}":                "is not a variable's name",
		"localstack: {env: {LOCALSTACK_AUTH_TOKEN: hidden}}":  "would be stored as plain text",
		"localstack: {image: 'floci/floci:1.7.0'}":            "write floci/floci:1.7.0-compat",
	} {
		found := problems(t, testutil.StackFile(entry)).Error()
		assert.Contains(t, found, want)
		assert.NotContains(t, found, "hidden")
	}
	cfg := testutil.Config(t, "lab", "network: {proxy: 'http://[fd00::1]:3128/', noProxy: '.example.com, 100.64.0.0/10'}")
	assert.Equal(t, []string{".example.com", "100.64.0.0/10"}, cfg.Network.NoProxy)
}
