package argocd

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	"sigs.k8s.io/yaml"
)

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case string:
		return lua.LString(v)
	case float64:
		return lua.LNumber(v)
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(state, item))
		}
	}
	return table
}

func TestHealth(t *testing.T) {
	const (
		bucket   = "apiVersion: s3.aws.upbound.io/v1beta2, kind: Bucket, metadata: {generation: 2}"
		workload = "apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {generation: 2}"
		provider = "apiVersion: pkg.crossplane.io/v1, kind: Provider, metadata: {generation: 2}"
		config   = "apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {generation: 2}"
		ready    = "{type: Ready, status: 'True'}, "
		synced   = "{type: Synced, status: 'True', observedGeneration: 2}, "
		parts    = "{type: PartsSynced, status: 'True'}, "
	)
	for name, c := range map[string][3]string{
		"no status":                   {bucket, "", "Progressing: not reconciled yet"},
		"being created":               {bucket, synced + "{type: Ready, status: 'False', reason: Creating}", "Progressing: Creating"},
		"both hold":                   {bucket, ready + synced, "Healthy: "},
		"a stale success":             {bucket, ready + "{type: Synced, status: 'True', observedGeneration: 1}", "Progressing: not reconciled yet"},
		"a stale failure":             {bucket, ready + "{type: Synced, status: 'False', observedGeneration: 1}", "Progressing: not reconciled yet"},
		"Ready does not hide Synced":  {bucket, ready + "{type: Synced, status: 'False', message: refused}", "Degraded: refused"},
		"a failure in the background": {bucket, ready + synced + "{type: LastAsyncOperation, status: 'False', message: denied}", "Degraded: denied"},
		"being deleted":               {bucket[:len(bucket)-1] + ", deletionTimestamp: now}", ready + synced, "Progressing: being deleted"},
		"a sound composite":           {workload, synced + ready + "{type: Responsive, status: 'True'}, {type: PartsSynced, status: 'True'}", "Healthy: "},
		"a part fails":                {workload, ready + synced + "{type: PartsSynced, status: 'False', message: outage}", "Degraded: outage"},
		"an edit during a reconcile":  {workload + ", status: {observedGeneration: 1, conditions: [" + ready + synced + parts + "]}", "", "Progressing: not reconciled yet"},
		"the edit is composed":        {workload + ", status: {observedGeneration: 2, conditions: [" + ready + synced + parts + "]}", "", "Healthy: "},
		"the edit cannot be composed": {workload + ", status: {observedGeneration: 1, conditions: [" + parts + "{type: Synced, status: 'False', message: fatal}]}", "", "Degraded: fatal"},
		"a new package":               {provider, "", "Progressing: installing"},
		"a package starts":            {provider, "{type: Installed, status: 'True'}, {type: Healthy, status: 'False', message: unavailable}", "Progressing: unavailable"},
		"a package cannot be pulled":  {provider, "{type: Healthy, status: 'True'}, {type: Installed, status: 'False', message: unknown tag}", "Degraded: unknown tag"},
		"a package runs":              {provider, "{type: Installed, status: 'True'}, {type: Healthy, status: 'True'}", "Healthy: "},
		"a config with no status":     {config, "", "Healthy: "},
		"a config cannot connect":     {config, "{type: Ready, status: 'False', message: down}", "Degraded: down"},
	} {
		if c[1] != "" {
			c[0] += ", status: {conditions: [" + c[1] + "]}"
		}
		var object any
		require.NoError(t, yaml.Unmarshal([]byte("{"+c[0]+"}"), &object))
		// Argo CD opens no more than this for a script from its settings.
		state := lua.NewState(lua.Options{SkipOpenLibs: true})
		lua.OpenBase(state)
		state.SetGlobal("obj", toLua(state, object))
		require.NoError(t, state.DoString(healthScript), name)
		result := state.Get(-1).(*lua.LTable)
		assert.Equal(t, c[2], result.RawGetString("status").String()+": "+result.RawGetString("message").String(), name)
		state.Close()
	}
}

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
