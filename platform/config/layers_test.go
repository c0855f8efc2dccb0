package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
)

func TestALayerNamesItsEmulatorBeforeItIsLoaded(t *testing.T) {
	layer := func(entries ...string) config.Layer {
		return config.Parse("Pulumi.lab.yaml", []byte(testutil.StackFile(entries...)))
	}
	assert.Equal(t, versions.LocalStackImage, layer().EmulatorImage())
	assert.Equal(t, "mine:1", layer("localstack: {image: 'mine:1'}", "region: nowhere").EmulatorImage())
	assert.Empty(t, layer(testutil.AWS).EmulatorImage())

	kept := layer()
	kept.Getenv = func(string) string { return "" }
	kept.Stored = map[string]string{config.StoredAuthToken: "token"}
	assert.Equal(t, versions.LocalStackImageFor(true), kept.EmulatorImage())
}
