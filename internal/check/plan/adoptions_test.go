package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/testutil"
)

// running is a cluster in which the catalog's own templates compose one Workload.
type running struct {
	t        *testing.T
	checker  check.Checker
	workload *unstructured.Unstructured
	parts    []*unstructured.Unstructured
	// has is what AWS has for the main part besides what that asks for. With gone, AWS has nothing for it.
	has  map[string]any
	gone bool
}

func start(t *testing.T, text string, has map[string]any) *running {
	r := &running{t: t, checker: check.Checker{Config: testutil.Config(t, "lab")}, has: has}
	r.apply(text)
	return r
}

func (r *running) apply(text string) {
	documents, _ := input.Parse("a.yaml", []byte(text))
	trees, result, err := r.checker.Render(r.t.Context(), &input.Input{Documents: documents})
	require.NoError(r.t, err)
	require.Zero(r.t, result.Failed, result.Findings)
	r.workload = trees[0].Unstructured
	r.workload.SetUID("app")
	templates, err := r.checker.Config.Compose().Renderer()
	require.NoError(r.t, err)
	for range 7 {
		step, err := templates.Step(r.workload, r.parts)
		require.NoError(r.t, err)
		r.parts = step.Objects
		for _, part := range r.parts {
			part.SetOwnerReferences([]metav1.OwnerReference{{UID: "app", Controller: new(true)}})
			r.reconcile(part)
		}
	}
}

func (r *running) reconcile(part *unstructured.Unstructured) {
	seen, managed, _ := unstructured.NestedMap(part.Object, "spec", "forProvider")
	if !managed {
		return
	}
	seen["id"] = "id"
	synced := map[string]any{"type": "Synced", "status": "True"}
	if _, role := render.EntryOf(part); role == "main" || role == "watch" {
		for field, value := range r.has {
			seen[field] = runtime.DeepCopyJSONValue(value)
		}
		if r.gone {
			synced["status"], synced["message"] = "False", "observe failed: external resource does not exist"
		}
	}
	part.Object["status"] = map[string]any{
		"atProvider": seen, "conditions": []any{map[string]any{"type": "Ready", "status": "True"}, synced},
	}
}

func (r *running) plan(text string) *plan.Plan {
	cluster, checker := plan.NewCluster(append(r.parts, r.workload)), r.checker
	checker.Live = cluster.Composite
	head, result := read(r.t, checker, text)
	require.Zero(r.t, result.Failed, result.Findings)
	base, _ := cluster.Side(head, plan.Scope{})
	p := plan.Compare(base, head)
	assert.Empty(r.t, p.Warnings)
	return p
}

func TestAgainstAClusterAnAdoptionListsWhatWouldGo(t *testing.T) {
	app := func(name, options string) string {
		return workload("app", "Retain", name+": {engine: s3, existing: acme-up"+options+"}")
	}
	const theirs = `{"Statement":[{"Effect":"Deny","Sid":"Theirs"}]}`
	cluster := start(t, app("up", ""), map[string]any{"policy": theirs})

	p := cluster.plan(app("up", ""))
	assert.Equal(t, "adopt Bucket", actions(p))
	assert.Regexp(t, `(?s)would replace its policy: .*Theirs.*until the entry has replace: \[policy\]`, p.Text())
	assert.Contains(t, p.Changes[0].Replaces["policy"], "Theirs")

	accepted := app("up", ", replace: [policy]")
	p = cluster.plan(accepted)
	assert.Regexp(t, `(?s)replace lets go of its policy: .*Theirs.*adopt BucketPolicy`, p.Text())
	assert.Zero(t, p.Count(plan.Create), p.Text())

	cluster.apply(accepted)
	assert.Empty(t, actions(cluster.plan(accepted)))
	assert.Equal(t, "move Bucket", actions(cluster.plan(app("files", ", replace: [policy]"))))
}

func TestAResourceThatIsGoneIsNeitherUnchangedNorCreated(t *testing.T) {
	app := func(options string) string {
		return workload("app", "Delete", "f: {engine: s3, whenGone: "+options+"}")
	}
	cluster := start(t, app("Report"), nil)
	assert.Empty(t, actions(cluster.plan(app("Report"))), "what only a cluster adds is no change")

	cluster.gone = true
	cluster.apply(app("Report"))
	p := cluster.plan(app("Report"))
	assert.Equal(t, "gone Bucket", actions(p))
	assert.Regexp(t, "(?s)docs/restoring.md.*1 gone", p.Text())
	assert.Regexp(t, `(?s)\+ create Bucket.*makes it again, EMPTY`, cluster.plan(app("StartEmpty")).Text())
	assert.NotContains(t, cluster.plan(workload("app", "Delete", "")).Text(), "ITS DATA")
}

func TestAMoveLooksAtAWorkloadThatOnlyTheClusterHas(t *testing.T) {
	taker := workload("next", "Retain", "f: {engine: s3, movedFrom: {resource: f, workload: app}}")
	p := start(t, workload("app", "Retain", "f: {engine: s3}"), nil).plan(taker)
	assert.Equal(t, "create Role, create RolePolicy, move Bucket", actions(p))
	assert.Contains(t, p.Text(), "waits until it is removed there")

	p = start(t, workload("app", "Delete", "f: {engine: s3}"), nil).plan(taker)
	assert.Regexp(t, `(?s)! refused Bucket.*WOULD DELETE THE DATA`, p.Text())
}
