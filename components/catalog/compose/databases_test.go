package compose_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

func databaseWith(options string) string {
	return "resources: {db: {engine: postgres, access: readwrite, " + options + "}}"
}

// asked is a field of a part's forProvider, as text.
func asked(o *unstructured.Unstructured, name string) string {
	return fmt.Sprint(spec(o, "forProvider").(map[string]any)[name])
}

// report changes fields of the database in AWS, and lets the provider show them without writing.
func (w *world) report(fields map[string]any) {
	for name, value := range fields {
		w.aws["db.main"][name] = value
	}
	require.NoError(w.t, unstructured.SetNestedMap(w.parts["db.main"].Object, w.aws["db.main"], "status", "atProvider"))
}

// refuseUpgrades runs for a while, with an RDS that refuses each call which has another version.
func (w *world) refuseUpgrades() {
	for range 12 {
		w.compose()
		instance := w.parts["db.main"]
		if !may(instance, "Update") || asked(instance, "engineVersion") == w.aws["db.main"]["engineVersion"] {
			w.poll()
			continue
		}
		set(w.t, instance, "status.conditions",
			"[{type: Ready, status: 'True'}, {type: Synced, status: 'False', message: Cannot upgrade postgres}]")
	}
	w.compose()
}

func TestOnlyVersionsAndLimitsThatRDSHasAreAdmitted(t *testing.T) {
	for options, valid := range map[string]bool{
		"version: '18'": true, "version: '17.4'": true, "version: '15.18'": true,
		"version: '14'": false, "version: '19'": false, "version: '17.0'": false, "version: '17.'": false, "version: 17": false,
		"maxStorageGB: 22": true, "maxStorageGB: 21": false,
		"storageGB: 100, maxStorageGB: 110": true, "storageGB: 100, maxStorageGB: 109": false,
	} {
		for _, text := range []string{object("Workload", databaseWith(options)), object("PostgresInstance", options)} {
			_, result, err := check.Checker{Config: stacks(t)["aws"]}.Render(t.Context(), parsed(t, text))
			require.NoError(t, err)
			assert.Equal(t, valid, len(result.Findings) == 0, "%s: %v", options, result.Findings)
		}
	}
}

func TestARefusedUpgradeHoldsNothingUpAndCanBeTakenBack(t *testing.T) {
	w := newWorld(t, "aws", databaseWith("version: '16'"))
	before := render(t, w.cfg, object("Workload", databaseWith("version: '17.1'")))
	w.edit(databaseWith("version: '17.1'"))
	w.refuseUpgrades()
	assert.Contains(t, w.result.Error, "Cannot upgrade")

	const more = ", passwordGeneration: 1, storageGB: 30, maxStorageGB: 50, size: large"
	w.edit("deletionPolicy: Delete, " + databaseWith("version: '17.1'"+more))
	w.refuseUpgrades()
	for name, want := range map[string]any{
		"passwordWoVersion": 1, "allocatedStorage": 30, "maxAllocatedStorage": 50, "instanceClass": "db.m5.2xlarge",
		"deletionProtection": false, "engineVersion": "16",
	} {
		assert.EqualValues(t, want, w.aws["db.main"][name], name)
	}
	assert.Contains(t, w.result.Error, "Cannot upgrade", "it is tried again, and still reported")

	back := render(t, w.cfg, object("Workload", databaseWith("version: '16'")))
	assert.Empty(t, back.Schema.Refusals(before.Unstructured, back.Unstructured))
	w.apply("deletionPolicy: Delete, " + databaseWith("version: '16'"+more))
	assert.Equal(t, "Delete", w.result.Status["deletionPolicy"])
	w.apply("deletionPolicy: Delete, " + databaseWith("version: '17.4'"+more))
	assert.Equal(t, "17.4", w.aws["db.main"]["engineVersion"])
}

func TestAMinorVersionIsTheLeastThatADatabaseHas(t *testing.T) {
	for _, c := range []struct{ version, state, actual, want string }{
		{"17.4", "17.6", "17.6", "17.6"}, {"17.4", "17", "17.6", "17"}, {"17", "17.6", "17.6", "17.6"},
		{"17.10", "17", "17.9", "17.10"}, {"17.9", "17.10", "17.10", "17.10"}, {"18", "17", "17.6", "18"},
	} {
		seen := fmt.Sprintf("id: x, allocatedStorage: 20, instanceClass: db.t3.medium, deletionProtection: true, "+
			"engineVersion: '%s', engineVersionActual: '%s'", c.state, c.actual)
		text := object("Workload", databaseWith("version: '"+c.version+"'"))
		result := next(t, stacks(t)["aws"], text, seeing(t, "Instance", seen))
		assert.Empty(t, result.Error)
		assert.Equal(t, c.want, asked(part(t, result.Objects, "Instance"), "engineVersion"), c)
	}
}

func TestAVolumeThatRDSHasGrownKeepsItsSize(t *testing.T) {
	w := newWorld(t, "aws", databaseWith("maxStorageGB: 100"))
	w.report(map[string]any{"allocatedStorage": int64(95)})
	w.apply(databaseWith("maxStorageGB: 100"))
	assert.EqualValues(t, 95, w.aws["db.main"]["allocatedStorage"])

	for options, says := range map[string]string{"maxStorageGB: 104": "raise maxStorageGB", "": "set storageGB to 95"} {
		w.edit(databaseWith(options))
		for range 3 {
			w.compose()
			assert.Contains(t, w.result.Error, says)
			w.poll()
		}
		assert.EqualValues(t, 100, w.aws["db.main"]["maxAllocatedStorage"])
	}
	w.apply(databaseWith("storageGB: 95"))
	assert.Nil(t, w.aws["db.main"]["maxAllocatedStorage"])
}

func TestALabsServerGoesBackOnlyFromAVersionThatNeverStarted(t *testing.T) {
	w := newWorld(t, "lab", "resources: {}")
	w.cfg = testutil.Config(t, "lab", "teams: {a: {namespaces: [shop], allowedEngines: [postgres]}}")
	var err error
	w.renderer, err = w.cfg.Compose().Renderer()
	require.NoError(t, err)
	// ask edits the version, and lists the images of a pod that does not start.
	ask := func(version string) (images string) {
		w.edit(databaseWith("version: '" + version + "'"))
		w.compose()
		set(t, w.parts["db.server"], "status", "{}")
		w.compose()
		pod := statefulSet(t, w.result.Objects).Spec.Template.Spec
		for _, container := range append(pod.InitContainers, pod.Containers...) {
			images += container.Image[len("docker.io/library/postgres"):][:3]
		}
		return images
	}
	w.apply(databaseWith("version: '15'"))
	assert.Equal(t, ":15:18", ask("18"))
	assert.Equal(t, ":15", ask("15"))
	assert.Equal(t, ":15:16", ask("16"))
	assert.Equal(t, ":15:16:17", ask("17.4"))
	assert.Empty(t, w.result.Error)
	w.settle()

	assert.Equal(t, ":15:16:17", ask("16"))
	assert.Contains(t, w.result.Error, `set version to "17"`)
	w.poll()
	w.compose()
	assert.False(t, w.result.Ready)
	w.apply(databaseWith("version: '17'"))
}

func TestANewCacheIsMadeWithItsGenerationsToken(t *testing.T) {
	cache := func(generation int) string {
		return fmt.Sprintf("resources: {cache: {engine: redis, access: readwrite, passwordGeneration: %d}}", generation)
	}
	w := newWorld(t, "aws", cache(3))
	assert.Nil(t, w.aws["cache.main"]["authTokenUpdateStrategy"])
	w.apply(cache(4))
	assert.Equal(t, "SET", w.aws["cache.main"]["authTokenUpdateStrategy"])

	// Here the generation is raised while ElastiCache still makes the cache.
	w = newWorld(t, "aws", cache(3))
	set(t, w.parts["cache.main"], "status", "{}")
	w.edit(cache(4))
	w.compose()
	w.compose()
	w.settle()
	assert.Equal(t, "SET", w.aws["cache.main"]["authTokenUpdateStrategy"])
}

func TestACachesSnapshotIsNoFault(t *testing.T) {
	const waiting = "observe failed: failed to observe the resource: [{0 waiting for ElastiCache Replication Group " +
		"(arn:aws:elasticache:us-east-1:123456789012:replicationgroup:%s) create: %s  []}]"
	for cause, well := range map[string]bool{"context deadline exceeded": true, "unexpected state create-failed": false} {
		w := newWorld(t, "aws", "resources: {cache: {engine: redis, access: readwrite}}")
		cache := w.parts["cache.main"]
		set(t, cache, "status.conditions", fmt.Sprintf("[{type: Ready, status: 'True'}, {type: Synced, status: 'False', message: %q}]",
			fmt.Sprintf(waiting, cache.GetName(), cause)))
		w.compose()
		assert.Equal(t, well, w.result.Ready, cause)
		assert.Equal(t, well, w.result.Error == "", cause)
	}
}
