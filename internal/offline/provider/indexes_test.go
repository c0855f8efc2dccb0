package provider

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestATablesAttributesAreHeldAgainstTheIndexesThatItHadAlready(t *testing.T) {
	const (
		plain    = "hash_key: id, attribute: [{name: id}]"
		withDay  = "hash_key: id, attribute: [{name: id}, {name: day}]"
		indexed  = withDay + ", global_secondary_index: [{hash_key: day, range_key: id}]"
		oneKey   = withDay + ", global_secondary_index: [{hash_key: day}]"
		decoy    = ", local_secondary_index: [{range_key: day}]"
		unused   = `all attributes must be indexed. Unused attributes: ["day"]`
		nameless = `all indexes must match a defined attribute. Unmatched indexes: [""]`
	)
	for name, c := range map[string]struct {
		spec, state string
		gone        bool
		want        string
	}{
		"no change":                      {spec: indexed, state: indexed},
		"an index on a new attribute":    {spec: indexed, state: plain, want: unused},
		"with a local index beside it":   {spec: indexed + decoy, state: plain},
		"an index is removed":            {spec: plain, state: indexed},
		"an index with one key":          {spec: oneKey, state: oneKey, want: nameless},
		"with an attribute with no name": {spec: "attribute: [{name: id}, {name: day}, {name: ''}]", state: oneKey},
		"gone":                           {spec: indexed, state: indexed, gone: true},
		"gone, and an index is removed": {spec: plain, state: indexed, gone: true,
			want: `all indexes must match a defined attribute. Unmatched indexes: ["day"]`},
	} {
		var spec, state map[string]any
		require.NoError(t, yaml.Unmarshal([]byte("{"+c.spec+"}"), &spec))
		require.NoError(t, yaml.Unmarshal([]byte("{"+c.state+"}"), &state))
		err := checkIndexes(spec, state, !c.gone)
		if c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.EqualError(t, err, c.want, name)
		}
	}
}

func TestAnEmptyListIsLostWhenTheProviderWritesTheObject(t *testing.T) {
	written, err := json.Marshal(parameters{ForProvider: specFields{"queue": []any{}, "topic": []any{"a"}}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"forProvider": {"topic": ["a"]}, "initProvider": {}}`, string(written))
}
