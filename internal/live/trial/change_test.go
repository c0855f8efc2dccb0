package trial

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/check/plan"
)

func TestWhatTheLabDidIsComparedWithThePlan(t *testing.T) {
	type lab = map[awsResource]member
	queue := func(uid string, delay int, policies ...string) (m member) {
		m.UID, m.Spec.ForProvider, m.Spec.ManagementPolicies = types.UID(uid), map[string]any{"delaySeconds": delay}, policies
		return m
	}
	a := awsResource{"sqs Queue", "us-east-1", "a"}
	for name, c := range map[string]struct {
		before, after lab
		// right has the plans that agree with it, where "" is that with no change.
		right []plan.Action
	}{
		"nothing":        {lab{a: queue("1", 0)}, lab{a: queue("1", 0)}, []plan.Action{""}},
		"made":           {nil, lab{a: queue("1", 0)}, []plan.Action{plan.Create}},
		"edited":         {lab{a: queue("1", 0)}, lab{a: queue("1", 5)}, []plan.Action{plan.Update}},
		"deleted":        {lab{a: queue("1", 0)}, nil, []plan.Action{plan.Delete}},
		"retained":       {lab{a: queue("1", 0, "Observe", "Create")}, nil, []plan.Action{plan.Retain}},
		"another object": {lab{a: queue("1", 0)}, lab{a: queue("2", 0)}, []plan.Action{"", plan.Update}},
	} {
		var agreeing []plan.Action
		for _, action := range []plan.Action{"", plan.Create, plan.Update, plan.Delete, plan.Retain} {
			p := &plan.Plan{}
			if action != "" {
				p.Changes = []*plan.Change{{Action: action, APIVersion: "sqs.aws.m.upbound.io/v1beta1", Kind: "Queue"}}
			}
			if len(surprises(p, c.before, c.after)) == 0 {
				agreeing = append(agreeing, action)
			}
		}
		assert.Equal(t, c.right, agreeing, name)
	}
}
