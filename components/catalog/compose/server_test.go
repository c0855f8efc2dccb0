package compose_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/testutil"
)

func rotated(database, cache int) string {
	return fmt.Sprintf("db: {engine: postgres, access: readwrite, passwordGeneration: %d}, "+
		"cache: {engine: redis, access: readwrite, passwordGeneration: %d}", database, cache)
}

func statefulSet(t *testing.T, objects []*unstructured.Unstructured) (set appsv1.StatefulSet) {
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(part(t, objects, "StatefulSet").Object, &set, true))
	return set
}

func TestTheFreeEmulatorNeedsNoPackageForDatabasesWhichHaveProdsVariables(t *testing.T) {
	for _, services := range []string{"region: us-east-1", "services: [iam, s3]"} {
		lab := testutil.Config(t, "lab", services, "registryMirror: mirror.example.com", "teams: {a: {namespaces: [shop], allowedEngines: [postgres, redis]}}")
		assert.NotContains(t, lab.Packages(), "rds")
		assert.NotContains(t, lab.Packages(), "elasticache")
		for _, name := range []string{"postgres", "redis", "PostgresInstance", "AppWorkloadDatabase", "AppWorkloadCache"} {
			here, prod := render(t, lab, cases()[name]).Objects, render(t, verifying(t), cases()[name]).Objects
			assert.NotRegexp(t, "Instance|ReplicationGroup", kinds(here))
			assert.NotContains(t, kinds(prod), "StatefulSet")
			assert.Regexp(t, "^mirror.example.com/", statefulSet(t, here).Spec.Template.Spec.Containers[0].Image)
			keys := func(objects []*unstructured.Unstructured) (all []string) {
				for _, o := range objects {
					data, _ := o.Object["data"].(map[string]any)
					if !strings.HasSuffix(o.GetName(), "-credentials") && !strings.HasSuffix(o.GetName(), "-tls") {
						delete(data, "AWS_ENDPOINT_URL")
						// ElastiCache needs no authority beyond the system's.
						if name == "redis" || name == "AppWorkloadCache" {
							delete(data, "MAIN_DATA_CACHE_CA_FILE")
							delete(data, "ca.crt")
						}
						all = slices.AppendSeq(all, maps.Keys(data))
					}
				}
				return all
			}
			assert.ElementsMatch(t, keys(prod), keys(here), name)
		}
	}
}

func TestAVolumeFollowsTheDeletionPolicyAndKeepsItsClaim(t *testing.T) {
	cfg := stacks(t)["lab"]
	for name, want := range map[string]string{"AppWorkloadDatabase": "Retain", "PostgresInstance": "Delete"} {
		assert.EqualValues(t, want, statefulSet(t, render(t, cfg, cases()[name]).Objects).Spec.PersistentVolumeClaimRetentionPolicy.WhenDeleted)
	}
	old := render(t, cfg, object("PostgresInstance", "version: '15'"))
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	changed := render(t, cfg, object("PostgresInstance", "storageGB: 50, deletionPolicy: Delete"))
	assert.Empty(t, statefulSet(t, changed.Objects).Spec.Template.Spec.InitContainers)
	result, err := renderer.Step(changed.Unstructured, slices.DeleteFunc(old.Objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Instance" }))
	require.NoError(t, err)
	assert.Equal(t, "Changing", result.Status["deletionPolicy"])
	set := statefulSet(t, result.Objects)
	assert.Equal(t, "20Gi", set.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
	assert.Contains(t, set.Spec.Template.Spec.InitContainers[0].Image, "postgres:15.", "only the old version can dump its data")

	long := object("Workload", "resources: {"+strings.Repeat("e", 63)+": {engine: postgres, access: readwrite}}")
	assert.LessOrEqual(t, len(statefulSet(t, render(t, cfg, long).Objects).Name), 52)
}

func TestARotationChangesOnePasswordFirstInItsSecretAndThenWhereItIsUsed(t *testing.T) {
	for _, stack := range []string{"aws", "lab"} {
		cfg := stacks(t)[stack]
		renderer, err := cfg.Compose().Renderer()
		require.NoError(t, err)
		before := render(t, cfg, object("Workload", "resources: {"+rotated(1, 1)+"}")).Objects
		after := render(t, cfg, object("Workload", "resources: {"+rotated(2, 1)+"}")).Unstructured
		// changed steps once, and names the parts that are about the password and have changed.
		changed := func() (names []string) {
			result, err := renderer.Step(after, before)
			require.NoError(t, err)
			assert.False(t, result.Ready)
			for _, o := range result.Objects {
				name := o.GetAnnotations()[compose.PartAnnotation]
				password := func(o *unstructured.Unstructured) string {
					return field(o, "data.password") + field(o, "spec.forProvider.tags.password-generation") + fmt.Sprint(unstructured.NestedMap(o.Object, "spec", "template", "metadata"))
				}
				if password(o) != password(named(t, before, name)) {
					names = append(names, name)
				}
			}
			before = result.Objects
			return names
		}
		assert.Equal(t, []string{"db.secret"}, changed())
		assert.Equal(t, map[string][]string{"aws": {"db.main"}, "lab": {"db.main", "db.server"}}[stack], changed())
		assert.Empty(t, changed())
	}
}

func TestAnEarlierSpecsReadyNeverStandsBesideTheNewGeneration(t *testing.T) {
	cfg := stacks(t)["lab"]
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	const same, more = "jobs: {engine: sqs}", "jobs: {engine: sqs}, news: {engine: sns}"
	parts := render(t, cfg, object("Workload", "resources: {"+same+"}")).Objects
	for _, o := range parts {
		set(t, o, "status.conditions", "[{type: Ready, status: 'True'}, {type: Synced, status: 'True'}]")
	}
	for name, c := range map[string]struct {
		entries, ready, want string
	}{
		"Ready has the wrong stamp":   {more, "status: 'True', observedGeneration: 8", "7"},
		"Ready has its own stamp":     {more, "status: 'True', observedGeneration: 7", "8"},
		"Ready has been put right":    {more, "status: 'False', observedGeneration: 8", "8"},
		"Ready holds for the new one": {same, "status: 'True', observedGeneration: 8", "8"},
	} {
		edited := render(t, cfg, object("Workload", "resources: {"+c.entries+"}")).Unstructured
		edited.SetGeneration(8)
		set(t, edited, "status.observedGeneration", "7")
		set(t, edited, "status.conditions", "[{type: Ready, "+c.ready+"}]")
		result, err := renderer.Step(edited, parts)
		require.NoError(t, err)
		assert.Equal(t, c.want, fmt.Sprint(result.Status["observedGeneration"]), name)
	}
}

func TestACacheTakesTheNewTokenBeforeItDropsTheOld(t *testing.T) {
	for _, c := range []struct{ was, tag, seen, want string }{
		{"SET", "1", "SET", "ROTATE"}, {"ROTATE", "2", "SET", "ROTATE"}, {"ROTATE", "2", "ROTATE", "SET"}, {"SET", "2", "ROTATE", "SET"},
	} {
		result := next(t, stacks(t)["aws"], cases()["rotated"], func(o *unstructured.Unstructured) bool {
			if o.GetKind() == "ReplicationGroup" {
				set(t, o, "spec.forProvider.authTokenUpdateStrategy", c.was)
				set(t, o, "spec.forProvider.tags.password-generation", "'"+c.tag+"'")
				// The provider writes the tag before the token, so the tag shows nothing.
				set(t, o, "status.atProvider", "{id: x, authTokenUpdateStrategy: "+c.seen+", tags: {password-generation: '2'}}")
			}
			return true
		})
		assert.Equal(t, c.want, field(part(t, result.Objects, "ReplicationGroup"), "spec.forProvider.authTokenUpdateStrategy"), c)
	}
}

func TestAPasswordGenerationCannotGoBack(t *testing.T) {
	cfg := stacks(t)["aws"]
	for _, form := range []string{object("PostgresInstance", "%s"), object("Workload", "resources: {a: {engine: redis, access: readwrite, %s}}")} {
		old := render(t, cfg, fmt.Sprintf(form, "passwordGeneration: 2")).Unstructured
		for now, refusals := range map[string]int{"": 1, "passwordGeneration: 1": 1, "passwordGeneration: 2": 0, "passwordGeneration: 3": 0} {
			edited := render(t, cfg, fmt.Sprintf(form, now))
			assert.Len(t, edited.Schema.Refusals(old, edited.Unstructured), refusals, now)
		}
	}
}

func TestNameHashIsThatOfTheTemplate(t *testing.T) {
	cfg := stacks(t)["aws"]
	hash := cfg.Compose().NameHash(compose.Entry{Region: "us-east-1", Kind: "Workload", Namespace: "shop", Name: "app", Entry: "main-data"})
	assert.Equal(t, "prod-app-main-data-"+hash, part(t, render(t, cfg, cases()["s3"]).Objects, "Bucket").GetName())
}
