package components_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
)

func TestTheCompositionsCarryTheIDOfTheStack(t *testing.T) {
	m, err := preview(t, newAPIServer(t, "one"), state{storedOwner: {"stackId": "id-of-mine"}}, cluster.Args{}, "catalog")
	require.NoError(t, err)
	composition := m.find(t, "Composition workloads.platform.io")
	delete(composition.Inputs, "metadata")
	assert.Contains(t, inputs(composition, true), "id-of-mine")
}
