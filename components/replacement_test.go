package components_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/replacement"
)

func TestANewStackRefusesReplacementsAndAnInstalledOneOnlyWarns(t *testing.T) {
	const binding = "ValidatingAdmissionPolicyBinding awslab-replacements"
	// Each update has the state that the one before left.
	update := func(m *engineMocks, mode replacement.Mode) *engineMocks {
		next := &engineMocks{preview: true, state: map[string]map[string]any{}}
		for _, r := range m.objects() {
			next.state[r.TypeToken+"::"+r.Name] = map[string]any{}
		}
		require.NoError(t, next.run(onCluster(newAPIServer(t, "a").args(), func(ctx *pulumi.Context, c *cluster.Cluster) error {
			if _, err := constructors()["awsprovider"](ctx, "provider", c); err != nil || mode == "none" {
				return err
			}
			return errOf(replacement.New(ctx, "replacements", replacement.Args{Cluster: c, Mode: mode}))
		})))
		return next
	}
	fresh := update(&engineMocks{}, "")
	assert.Contains(t, inputs(fresh.find(t, binding), false), `["Deny"]`)
	assert.Contains(t, update(fresh, "").refs(), binding)
	assert.NotContains(t, update(fresh, replacement.Warn).refs(), binding)

	upgraded := update(update(&engineMocks{}, "none"), "")
	assert.Contains(t, inputs(upgraded.find(t, binding+"-warn"), false), `["Warn"]`)
	assert.NotContains(t, update(upgraded, "").refs(), binding)
	assert.Contains(t, update(upgraded, replacement.Refuse).refs(), binding)
}
