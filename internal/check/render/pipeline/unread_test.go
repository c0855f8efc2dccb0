package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/versions"
)

func TestOnlyAPartThatNoPatchReadsNeedsNoFurtherRound(t *testing.T) {
	in := Input{
		Functions: map[string]Function{"a": {Name: versions.PatchAndTransformName}},
		Composition: object(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {pipeline: [
			{input: {resources: [{name: plain, patches: [{fromFieldPath: a}]}, {name: set, patches: [{type: PatchSet}]},
				{name: read, patches: [{type: CombineToEnvironment}]}, {name: later}, {name: secret, connectionDetails: [{name: a}]}]}},
			{input: {resources: [{name: later, patches: [{type: ToCompositeFieldPath}]}, {name: read}]}}]}}`),
	}
	assert.Equal(t, map[string]bool{"plain": true, "set": true, "read": false, "later": false, "secret": false}, unreadParts(in))
	withSet := in
	withSet.Composition = object(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {pipeline: [
		{input: {resources: [{name: plain}], patchSets: [{name: ids, patches: [{type: ToCompositeFieldPath}]}]}}]}}`)
	assert.Empty(t, unreadParts(withSet))
	in.Functions["b"] = Function{Name: versions.FunctionName}
	assert.Empty(t, unreadParts(in))
}
