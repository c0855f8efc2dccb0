package argocd

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestUsagesAreHiddenAndOtherExclusionsStay(t *testing.T) {
	const ours = `{"apiGroups":["*"],"kinds":["ProviderConfigUsage"]}`
	for list, want := range map[string]string{
		"": ours, "# why\n- kinds: [Lease]": `{"kinds":["Lease"]},` + ours, "  - kinds: [Lease]\n": `{"kinds":["Lease"]},` + ours, `[{"kinds": ["Lease"]}]`: `{"kinds":["Lease"]},` + ours,
	} {
		longer, err := hideUsages(list)
		require.NoError(t, err)
		var parsed json.RawMessage
		require.NoError(t, yaml.Unmarshal([]byte(longer), &parsed))
		assert.JSONEq(t, "["+want+"]", string(parsed), list)
		again, err := hideUsages(longer)
		require.NoError(t, err)
		assert.Equal(t, longer, again)
	}
}
