package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/testutil"
)

const databaseTeam = "teams: {a: {namespaces: [default], allowedEngines: [postgres], adoptable: [acme]}}"

func postgres(options string) string {
	return workload("app", "Retain", "db: {engine: postgres, access: readwrite, "+options+"}")
}

func TestWithoutAClusterOnlyALowerMajorVersionIsRefused(t *testing.T) {
	lab, aws := comparer(t), comparer(t, "kubeContext: a", databaseTeam, testutil.AWS)
	for stack, compare := range map[string]func(before, after string) *plan.Plan{"lab": lab, "aws": aws} {
		for _, c := range []struct {
			before, after string
			refused       int
		}{
			{"version: '17'", "version: '16'", 1}, {"version: '17.4'", "", 1}, {"", "version: '18.1'", 0},
			{"version: '17.10'", "version: '17.4'", 0},
		} {
			p := compare(postgres(c.before), postgres(c.after))
			assert.Equal(t, c.refused, p.Count(plan.Refused), "%s %v: %s", stack, c, p.Text())
			if c.refused > 0 {
				assert.Contains(t, p.Text(), "takes back an upgrade")
			}
		}
	}
	p := aws(postgres("existing: acme"), postgres("existing: acme, version: '15'"))
	assert.Zero(t, p.Count(plan.Refused), "it may have version 14")
}

func TestAgainstAClusterAVersionGoesBackOnlyIfTheDatabaseNeverHadIt(t *testing.T) {
	for actual, refused := range map[string]int{"16.8": 0, "17.4": 1} {
		cluster := &running{
			t: t, checker: check.Checker{Config: testutil.Config(t, "prod", testutil.AWS, databaseTeam)},
			has: map[string]any{
				"engineVersion": actual, "engineVersionActual": actual, "address": "a", "resourceId": "r",
			},
		}
		cluster.apply(postgres("version: '17.4'"))
		p := cluster.plan(postgres("version: '16'"))
		assert.Equal(t, refused, p.Count(plan.Refused), p.Text())
	}

	for started, refused := range map[int64]int{0: 0, 1: 1} {
		cluster := start(t, postgres("version: '17.4'"), nil)
		for _, part := range cluster.parts {
			if part.GetKind() == "StatefulSet" {
				status := map[string]any{"readyReplicas": started, "updatedReplicas": int64(1)}
				require.NoError(t, unstructured.SetNestedMap(part.Object, status, "status"))
			}
		}
		cluster.apply(postgres("version: '17.4'"))
		p := cluster.plan(postgres("version: '16'"))
		assert.Equal(t, refused, p.Count(plan.Refused), p.Text())
	}
}
