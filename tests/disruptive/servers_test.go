//go:build disruptive

package disruptive

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/tests/internal/kit"
)

// The lab has no package for RDS or ElastiCache, as with the free LocalStack image.
func TestRowsSurviveAStopAndResetRemovesRetainedVolumes(t *testing.T) {
	l := commonLab(t)
	workload := l.apply(t, "default", kit.Workload("data", "Retain", kit.Servers))[0]
	assert.Contains(t, l.must(t, "status", "--watch", "--timeout", "3m"), "✔ workload.platform.io/data")
	env := l.Env(t, "default", "data")
	kit.Must(kit.Query(t.Context(), env, "postgres", env["DB_DB_PASSWORD"], "CREATE TABLE kept AS SELECT 'a row' AS a; SELECT 1"))(t)
	assert.Equal(t, ":1", kit.Must(kit.Ask(t.Context(), env, env["CACHE_CACHE_PASSWORD"], "INCR visits"))(t))

	l.must(t, "stop")
	l.up(t, nil)
	l.must(t, "status", "--watch", "--timeout", "3m")
	again := l.Env(t, "default", "data")
	assert.Equal(t, "a row", kit.Must(kit.Query(t.Context(), again, "postgres", env["DB_DB_PASSWORD"], "SELECT a FROM kept"))(t))
	assert.Equal(t, ":2", kit.Must(kit.Ask(t.Context(), again, env["CACHE_CACHE_PASSWORD"], "INCR visits"))(t))

	workload = l.Ref(t, workload.GetAPIVersion(), "Workload", "default", "data")
	l.Delete(t, workload)
	assert.Equal(t, 2, strings.Count(l.must(t, "status", "--retained"), "to Workload default/data"))
	trial := l.command(l.binary, "test", "-")
	trial.Stdin = strings.NewReader(kit.Workload("data", "Delete", kit.Servers))
	_, _, err := kit.Run(trial)
	assert.ErrorContains(t, err, "would adopt the retained volume")
	l.must(t, "reset", "--yes")
	assert.Empty(t, kit.Must(l.Kube.CoreV1().PersistentVolumeClaims("default").List(t.Context(), metav1.ListOptions{}))(t).Items)
}

func TestATeamUsesAnothersBucketOnlyWhileItIsGranted(t *testing.T) {
	l := commonLab(t)
	l.apply(t, "default", namespace("team-a")+namespace("team-b"))
	owner := func(grants string) string {
		return kit.Workload("owner", "Delete", "files: {engine: s3, grants: ["+grants+"]}")
	}
	objects := l.apply(t, "team-a", owner("{workload: user}"))
	user := l.apply(t, "team-b", kit.Workload("user", "Delete", "")+"  uses: {theirs: {workload: owner, namespace: team-a, resource: files}}\n")[0]
	refused := func() {
		l.Eventually(t, kit.Fails(user, "PartsSynced", "add {workload: user, namespace: team-b, access: read}"))
		l.Eventually(t, func(context.Context) error {
			policies := kit.Must(l.shell("aws", "iam", "list-role-policies", "--output", "text", "--role-name", kit.Find(t, l.Parts(t, user), "Role").GetName()))(t)
			return kit.Want("the role's policies", strings.TrimSpace(policies), "")
		})
	}
	l.Wait(t, objects...)
	refused()
	_, _, err := l.awslab("run", "user", "-n", "team-b", "--", "true")
	assert.ErrorContains(t, err, "has not granted")

	l.apply(t, "team-a", owner("{workload: user, namespace: team-b}"))
	l.Wait(t, user)
	assert.Equal(t, l.Variables(t, objects[0])["FILES_BUCKET_NAME"], l.Variables(t, user)["THEIRS_BUCKET_NAME"])
	l.Delete(t, objects...)
	refused()
	l.Delete(t, user)
}
