package cli

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/config"
)

const manifestsToStartFrom = `
{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: a}, spec: {forProvider: {region: eu-west-1},
  providerConfigRef: {kind: ClusterProviderConfig, name: dev}}}
---
{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: prod}, spec: {credentials: {source: IRSA}}}
---
{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: a, namespace: shop}, spec: {resources: {files: {engine: s3}}}}
---
{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: kcl}, spec: {package: xpkg.example/team/function-kcl:v1}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: a}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Site}
  pipeline:
  - step: parts
    functionRef: {name: kcl}
    input:
      apiVersion: krm.kcl.dev/v1alpha1
      kind: KCLInput
      source: |
        items = [{
          apiVersion = "s3.aws.m.upbound.io/v1beta1"
          kind = "BucketInventory"
        }, {apiVersion = "kubernetes.crossplane.io/v1alpha2", kind = "Object"}]
  - {step: ready, functionRef: {name: crossplane-contrib-function-auto-ready}}
`

func TestInitWritesAStackFileThatFitsAndOverwritesNothing(t *testing.T) {
	project(t, map[string]string{"apps/all.yaml": manifestsToStartFrom})
	_, err := awslab(t, "init")
	require.NoError(t, err)
	written, err := os.ReadFile("Pulumi.lab.yaml")
	require.NoError(t, err)
	assert.YAMLEq(t, `config:
  awslab:region: eu-west-1
  awslab:services: [s3, sqs]
  awslab:provider: {activate: [bucketinventories.s3.aws.m.upbound.io]}
  awslab:providerConfigs: [dev, prod]
  awslab:functions: [{name: crossplane-contrib-function-auto-ready}, {name: kcl, package: "xpkg.example/team/function-kcl:v1"}]
  awslab:providers: [provider-kubernetes]
  awslab:catalog: {enabled: true, engines: [s3]}
  awslab:teams: {shop: {namespaces: [shop], allowedEngines: [s3]}}
encryptionsalt: `+config.PublicSalt, string(written))
	_, err = awslab(t, "validate Pulumi.lab.yaml")
	require.NoError(t, err)

	write(t, "Pulumi.lab.yaml", "# mine\n")
	out, err := awslab(t, "init apps")
	require.NoError(t, err)
	assert.Equal(t, string(written), out)
	kept, err := os.ReadFile("Pulumi.lab.yaml")
	require.NoError(t, err)
	assert.Equal(t, "# mine\n", string(kept))
}
