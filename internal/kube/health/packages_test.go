package health

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestARevisionIsShownByItsTag(t *testing.T) {
	const image = "registry.example.com:5000/provider-aws-s3"
	digest := "@sha256:" + strings.Repeat("a", 64)
	assert.Equal(t, "v2.6.0", tag(image+":v2.6.0"))
	assert.Equal(t, "v2.6.0", tag(image+":v2.6.0"+digest))
	assert.Equal(t, image, tag(image+digest))
}

func TestAPackageThatRunsNeedsNoRegistry(t *testing.T) {
	const offline = "cannot unpack package: cannot resolve r.example.com/p:v1 to digest: dial tcp: no such host"
	for name, c := range map[string]struct {
		wanted, message, deployment string
		state                       State
	}{
		"it runs":                   {"v1", offline, "p-1", Healthy},
		"it has no pod yet":         {"v1", offline, "other", Failed},
		"another version is wanted": {"v2", offline, "p-1", Failed},
		"the registry refuses it":   {"v1", "cannot unpack package: UNAUTHORIZED", "p-1", Failed},
	} {
		var s Snapshot
		require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, `
packages:
- metadata: {name: p}
  spec: {package: "r.example.com/p:%s"}
  status: {conditions: [{type: Installed, status: "False", message: %q}]}
revisions:
- metadata: {name: p-1, labels: {pkg.crossplane.io/package: p}}
  spec: {image: "r.example.com/p:v1", desiredState: Active}
deployments:
- metadata: {namespace: crossplane-system, name: %s}
  spec: {replicas: 1, selector: {}}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}
pods:
- metadata: {namespace: crossplane-system}
  status: {conditions: [{type: Ready, status: "True"}]}
`, c.wanted, c.message, c.deployment), &s))
		assert.Equal(t, c.state, s.Package("p").State, name)
	}
}
