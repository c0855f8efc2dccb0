package trial

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check/plan"
)

func TestAResourceThatAChangeHandsOverIsStillTheTrialsOwn(t *testing.T) {
	const retains = "managementPolicies: [Observe, Create, Update]"
	for policy, removers := range map[string]int{retains: 1, "": 0} {
		inLab(t, func(t *testing.T, l *lab) {
			next := l.parse(bucket("new", policy))
			meta.SetExternalName(next[0], "old")
			move := &plan.Change{Action: plan.Move, APIVersion: "s3.aws.m.upbound.io/v1beta1", Kind: "Bucket"}
			l.trial.Change = &Change{Documents: next, Render: l.render, Plan: &plan.Plan{Changes: []*plan.Change{move}}}
			cases, err := l.run(t.Context(), bucket("old", retains))
			require.NoError(t, err, cases)
			assert.Empty(t, l.aws)
			assert.Empty(t, l.left())
			assert.NotContains(t, cases["old"].Detail, "retained")
			assert.Equal(t, removers, strings.Count(strings.Join(l.Writes, "\n"), "create Bucket awslab-remove-"))
		})
	}
}

func TestAMoveMayMakeWhatALabLacksAndMayLoseNothing(t *testing.T) {
	type lab = map[awsResource]member
	a, b := awsResource{"s3 Bucket", "us-east-1", "a"}, awsResource{"s3 Bucket", "us-east-1", "b"}
	for _, action := range []plan.Action{plan.Move, plan.Adopt} {
		p := &plan.Plan{Changes: []*plan.Change{{Action: action, APIVersion: "s3.aws.m.upbound.io/v1beta1", Kind: "Bucket"}}}
		assert.Empty(t, surprises(p, lab{a: {}}, lab{a: {}}))
		assert.Empty(t, surprises(p, nil, lab{a: {}}))
		assert.Equal(t, []string{"delete s3 Bucket: 0 in the plan, 1 in the lab"}, surprises(p, lab{a: {}}, lab{b: {}}))
		assert.Equal(t, []string{"create s3 Bucket: 0 in the plan, 2 in the lab"}, surprises(p, nil, lab{a: {}, b: {}}))
	}
}
