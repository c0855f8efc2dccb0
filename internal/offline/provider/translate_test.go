package provider

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/offline/provider/table"
)

func TestATagOfInitProviderCountsOnlyAtCreation(t *testing.T) {
	k := &kind{fields: []table.Field{{Name: "tags", Terraform: "tags"}}}
	o := &namespaced{}
	o.Spec.InitProvider = map[string]any{"tags": map[string]any{"both": "initial", "edited": "initial", "removed": "initial"}}
	o.Spec.ForProvider = map[string]any{"tags": map[string]any{"both": "enforced"}}

	arguments, err := k.arguments(t.Context(), o, "")
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"both": "enforced", "edited": "initial", "removed": "initial"}, arguments["tags"])

	inAWS := map[string]any{"both": "drifted", "edited": "by hand", "added": "by hand"}
	followState(k.fields, o.parameters(), arguments, map[string]any{"tags": inAWS})
	assert.Equal(t, map[string]any{"both": "enforced", "edited": "by hand"}, arguments["tags"])
}

func TestAnOlderVersionOfADatabaseIsIgnored(t *testing.T) {
	for wanted, sent := range map[string]string{"15": "16.10", "16.9": "16.10", "16": "16", "16.11": "16.11", "17.1": "17.1"} {
		arguments := map[string]any{"engine_version": wanted}
		keepNewerVersion(arguments, map[string]any{"engine_version": "16.10"})
		assert.Equal(t, sent, arguments["engine_version"], wanted)
	}
}
