package inuse

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestARevisionIsListedOnceEachOfItsObjectsHasAKind(t *testing.T) {
	const whole = "{kind: ManagedResourceDefinition, name: a}"
	for refs, want := range map[string]bool{"": false, whole: true, whole + ", {kind: '', name: b}": false} {
		var r Revision
		require.NoError(t, yaml.Unmarshal([]byte("status: {objectRefs: ["+refs+"]}"), &r))
		assert.Equal(t, want, r.Listed(), refs)
	}
}
