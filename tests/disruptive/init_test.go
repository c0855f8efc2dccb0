//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/tests/internal/kit"
)

// othersRepository has provider configs of its own, looks an object up, and composes through provider-kubernetes.
const othersRepository = `
{apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: production}, spec: {credentials: {source: IRSA}}}
---
{apiVersion: kubernetes.crossplane.io/v1alpha1, kind: ProviderConfig, metadata: {name: default}, spec: {credentials: {source: InjectedIdentity}}}
---
{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: plain, namespace: shop},
  spec: {forProvider: {region: eu-west-1, name: plain}, providerConfigRef: {kind: ProviderConfig, name: team}}}
---
{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: site}, data: {region: eu-west-1}}
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: inboxes.example.org}
spec:
  group: example.org
  scope: Cluster
  names: {kind: Inbox, plural: inboxes}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: inboxes}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Inbox}
  pipeline:
  - step: site
    functionRef: {name: function-extra-resources}
    input:
      apiVersion: extra-resources.fn.crossplane.io/v1beta1
      kind: Input
      spec:
        extraResources:
        - {apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, into: site, type: Reference, ref: {name: site}}
  - step: parts
    functionRef: {name: crossplane-contrib-function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $region := (index .context "apiextensions.crossplane.io/extra-resources" "site" 0).data.region }}
          apiVersion: sqs.aws.upbound.io/v1beta1
          kind: Queue
          metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: queue}}
          spec:
            forProvider: {region: {{ $region }}, name: inbox}
            providerConfigRef: {name: production}
          ---
          apiVersion: kubernetes.crossplane.io/v1alpha2
          kind: Object
          metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: settings}}
          spec:
            forProvider:
              manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: inbox, namespace: default}, data: {region: {{ $region }}}}
  - {step: ready, functionRef: {name: function-auto-ready}}
---
{apiVersion: example.org/v1, kind: Inbox, metadata: {name: orders}, spec: {}}
`

const othersExpectations = `
object: {kind: Inbox, metadata: {name: orders}}
parts:
- {kind: Queue, spec: {forProvider: {region: eu-west-1}}}
- {kind: Object, status: {atProvider: {manifest: {data: {region: eu-west-1}}}}}
`

func TestInitAndTestAreAllThatAnothersRepositoryNeeds(t *testing.T) {
	l := ownLab(t, config{})
	require.NoError(t, os.Remove(l.file()))
	require.NoError(t, os.WriteFile(filepath.Join(l.dir, "all.yaml"), []byte(othersRepository), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(l.dir, "all.expect.yaml"), []byte(othersExpectations), 0o600))
	paths := []string{"all.yaml", "all.expect.yaml"}
	l.must(t, append([]string{"init"}, paths...)...)

	// The lab of whoever runs this may have the default port.
	written := string(kit.Must(os.ReadFile(l.file()))(t))
	written = strings.Replace(written, "config:\n", "config:\n  awslab:localstack: "+l.localstack("", "")+"\n", 1)
	require.NoError(t, os.WriteFile(l.file(), []byte(written), 0o600))

	log := l.must(t, append([]string{"test", "--cluster", "embedded"}, paths...)...)
	assert.Contains(t, log, "is not running, so this starts it")
	assert.Contains(t, log, "check what is expected")
	assert.True(t, l.report(t).Healthy)
}
