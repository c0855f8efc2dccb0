package compose_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

// world is a stand-in for Crossplane, the provider and AWS. As the real provider does, it undoes
// all that a spec leaves out in the same poll that finds it, unless the policies or initProvider say otherwise.
type world struct {
	t         *testing.T
	cfg       *config.Config
	renderer  *compose.Renderer
	composite *unstructured.Unstructured
	parts     map[string]*unstructured.Unstructured
	// aws has each resource's fields, by its part's name.
	aws    map[string]map[string]any
	result compose.Result
}

func newWorld(t *testing.T, stack, spec string) *world {
	cfg := stacks(t)[stack]
	catalog := cfg.Compose()
	catalog.StackID = "this-stack"
	renderer, err := catalog.Renderer()
	require.NoError(t, err)
	w := &world{t: t, cfg: cfg, renderer: renderer, parts: map[string]*unstructured.Unstructured{}, aws: map[string]map[string]any{}}
	w.apply(spec)
	return w
}

func (w *world) edit(spec string) {
	w.composite = render(w.t, w.cfg, object("Workload", spec)).Unstructured
}

// apply edits the Workload, and runs until nothing changes.
func (w *world) apply(spec string) {
	w.t.Helper()
	w.edit(spec)
	w.compose()
	w.settle()
}

func (w *world) settle() {
	w.t.Helper()
	for range 25 {
		w.poll()
		if !w.compose() {
			require.True(w.t, w.result.Ready, w.result.Error)
			return
		}
	}
	w.t.Fatal("the parts never settle")
}

func may(o *unstructured.Unstructured, action string) bool {
	policies, _, _ := unstructured.NestedStringSlice(o.Object, "spec", "managementPolicies")
	return slices.Contains(policies, "*") || slices.Contains(policies, action)
}

// compose runs the template once, applies what it prints, and deletes the rest.
func (w *world) compose() (changed bool) {
	w.t.Helper()
	var observed []*unstructured.Unstructured
	for _, o := range w.parts {
		observed = append(observed, o.DeepCopy())
	}
	var err error
	w.result, err = w.renderer.Step(w.composite, observed)
	require.NoError(w.t, err)
	old := w.parts
	w.parts = map[string]*unstructured.Unstructured{}
	for _, o := range w.result.Objects {
		name := o.GetAnnotations()[compose.PartAnnotation]
		o, was := o.DeepCopy(), old[name]
		w.parts[name] = o
		delete(old, name)
		o.SetUID("uid")
		o.SetGeneration(1)
		if was == nil {
			changed = true
			continue
		}
		if status, ok := was.Object["status"]; ok {
			o.Object["status"] = status
		}
		o.SetGeneration(was.GetGeneration())
		started := was.GetAnnotations()[createPending]
		if started != "" {
			annotate(o, createPending, started)
		}
		if !reflect.DeepEqual(o.Object["spec"], was.Object["spec"]) {
			o.SetGeneration(was.GetGeneration() + 1)
		}
		changed = changed || !reflect.DeepEqual(o.Object, was.Object)
	}
	for name, o := range old {
		changed = true
		if may(o, "Delete") || field(o, "spec.persistentVolumeClaimRetentionPolicy.whenDeleted") == "Delete" {
			delete(w.aws, name)
		}
	}
	return changed
}

const createPending = "crossplane.io/external-create-pending"

func annotate(o *unstructured.Unstructured, key, value string) {
	all := o.GetAnnotations()
	all[key] = value
	o.SetAnnotations(all)
}

// poll reconciles each part once.
func (w *world) poll() {
	for name, o := range w.parts {
		if o.GetKind() == "StatefulSet" {
			w.aws[name] = map[string]any{}
			set(w.t, o, "status", fmt.Sprintf("{readyReplicas: 1, updatedReplicas: 1, observedGeneration: %d}", o.GetGeneration()))
		}
		if o.GetKind() == "Job" {
			set(w.t, o, "status", "{succeeded: 1}")
		}
		service, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
		if !managed {
			continue
		}
		wanted, _, _ := unstructured.NestedMap(o.Object, "spec", "forProvider")
		ignored, _, _ := unstructured.NestedMap(o.Object, "spec", "initProvider")
		if strings.HasSuffix(name, ".watch") {
			continue
		}
		if w.aws[name] == nil {
			annotate(o, createPending, "2027-01-01T00:00:00Z")
			w.aws[name] = map[string]any{"id": "id-of-" + name, "address": "a", "resourceId": "r", "primaryEndpointAddress": "a"}
			maps.Copy(w.aws[name], wanted)
		} else if may(o, "Update") {
			update(w.aws[name], wanted, ignored, fields.Of(service, o.GetKind()))
		}
		set(w.t, o, "status", fmt.Sprintf("{conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'True', observedGeneration: %d}]}", o.GetGeneration()))
		require.NoError(w.t, unstructured.SetNestedMap(o.Object, w.aws[name], "status", "atProvider"))
	}
}

func update(resource, wanted, ignored map[string]any, kind *fields.Field) {
	if tags, ok := wanted["tags"].(map[string]any); ok {
		others, _ := ignored["tags"].(map[string]any)
		for key, value := range resource["tags"].(map[string]any) {
			if others[key] != nil && tags[key] == nil {
				tags[key] = value
			}
		}
	}
	for name := range resource {
		f := kind.Child(name)
		if f != nil && !f.Kept && ignored[name] == nil {
			delete(resource, name)
		}
	}
	maps.Copy(resource, wanted)
}

func (w *world) tags(name string) map[string]any { return w.aws[name]["tags"].(map[string]any) }

const everything = wired + `, db: {engine: postgres, access: readwrite}, cache: {engine: redis, access: readwrite},
  stream: {engine: kinesis}, key: {engine: secret}, mode: {engine: parameter, value: a}`

func TestWhatOthersSetInAWSOutlastsPollsRepairsAndEdits(t *testing.T) {
	theirs := map[string]map[string]any{
		"incoming.main":      {"messageRetentionSeconds": int64(1209600), "delaySeconds": int64(5)},
		"carts.main":         {"deletionProtectionEnabled": true, "streamEnabled": true},
		"db.main":            {"maxAllocatedStorage": int64(100), "enabledCloudwatchLogsExports": []any{"postgresql"}},
		"stream.main":        {"shardLevelMetrics": []any{"IncomingBytes"}},
		"events.to-incoming": {"filterPolicy": `{"a":["b"]}`},
		"uploads.notify":     {"eventbridge": true},
		"role":               {"maxSessionDuration": int64(7200)},
	}
	w := newWorld(t, "aws", "resources: {"+everything+"}")
	var tagged []string
	for name, resource := range w.aws {
		maps.Copy(resource, theirs[name])
		if resource["tags"] != nil {
			assert.Subset(t, w.tags(name), map[string]any{"awslab-stack": "this-stack", "awslab-prefix": "prod"}, name)
			w.tags(name)["backup"], tagged = "daily", append(tagged, name)
		}
	}
	require.Greater(t, len(tagged), 12)
	check := func() {
		t.Helper()
		for name, values := range theirs {
			assert.Subset(t, w.aws[name], values, name)
		}
		for _, name := range tagged {
			assert.Equal(t, "daily", w.tags(name)["backup"], name)
			assert.False(t, may(w.parts[name], "Update"), "%s is at rest", name)
		}
	}
	w.settle()
	check()

	for _, name := range tagged {
		w.tags(name)["team"] = "another"
	}
	w.aws["incoming.main"]["visibilityTimeoutSeconds"], w.aws["events.to-incoming"]["rawMessageDelivery"] = int64(1), false
	w.aws["db.main"]["allocatedStorage"] = int64(21)
	w.settle()
	check()
	assert.EqualValues(t, 30, w.aws["incoming.main"]["visibilityTimeoutSeconds"])
	assert.Equal(t, true, w.aws["events.to-incoming"]["rawMessageDelivery"])
	assert.EqualValues(t, 21, w.aws["db.main"]["allocatedStorage"], "RDS has grown it")

	// The edit comes before the provider has seen the new tag.
	w.tags("uploads.main")["late"] = "yes"
	w.composite.SetLabels(nil)
	w.compose()
	assert.False(t, w.result.Ready)
	w.settle()
	check()
	assert.Equal(t, "yes", w.tags("uploads.main")["late"])
	for _, name := range tagged {
		assert.Equal(t, "retail", w.tags(name)["team"], name)
		assert.NotContains(t, w.tags(name), "cost-center", "the catalog removes a tag of its own")
	}
}

func TestAPartThatIsToldOfEveryOtherFieldPassesTheRealCRDs(t *testing.T) {
	schemas, err := schema.FromFolder(testutil.Provider(t, "crds"))
	require.NoError(t, err)
	var sample func(f *fields.Field) any
	sample = func(f *fields.Field) any {
		block := map[string]any{"onlyInStatus": "a"}
		for name, child := range f.Children {
			block[name] = sample(child)
		}
		return map[fields.Type]any{
			fields.String: "a", fields.Number: int64(1), fields.Bool: true, fields.Map: map[string]any{"a": "b"}, fields.List: []any{"a"},
			fields.Set: []any{"a"}, fields.Block: block, fields.Blocks: []any{block}, fields.BlockSet: []any{block},
		}[f.Type]
	}
	w := newWorld(t, "pod-identity", "resources: {"+everything+"}")
	for name, o := range w.parts {
		service, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
		if managed {
			for child, f := range fields.Of(service, o.GetKind()).Children {
				if w.aws[name][child] == nil && !f.Kept && !f.Replaces && !f.Is(fields.Secret) {
					require.NoError(t, unstructured.SetNestedField(o.Object, sample(f), "status", "atProvider", child))
				}
			}
			set(t, o, "status.atProvider.tags", "{theirs: a}")
		}
	}
	w.compose()
	told := 0
	for _, o := range w.result.Objects {
		initial, _, _ := unstructured.NestedMap(o.Object, "spec", "initProvider")
		if initial != nil {
			told++
			result, err := check.Checker{Config: w.cfg, Schemas: schemas}.Check(t.Context(), parsed(t, asYAML(t, []*unstructured.Unstructured{o})))
			require.NoError(t, err)
			for _, finding := range result.Findings {
				assert.NotContains(t, finding.Error(), "unknown field", o.GetKind())
			}
		}
	}
	assert.Greater(t, told, 12)
}

func TestOneEditThatRetainsAndDropsKeepsTheData(t *testing.T) {
	for _, stack := range []string{"lab", "aws"} {
		kept := newWorld(t, stack, "resources: {"+everything+"}")
		kept.apply("resources: {}")
		require.Subset(t, slices.Collect(maps.Keys(kept.aws)), []string{"uploads.main", "incoming.dead", "carts.main", "db.main", "events.key"})
		require.NotContains(t, kept.aws, "uploads.notify")

		w := newWorld(t, stack, "deletionPolicy: Delete, resources: {"+everything+"}")
		w.edit("resources: {}")
		w.compose()
		assert.Equal(t, "Changing", w.result.Status["deletionPolicy"], "the Workload cannot be deleted yet")
		w.settle()
		assert.ElementsMatch(t, slices.Collect(maps.Keys(kept.aws)), slices.Collect(maps.Keys(w.aws)), stack)
		assert.ElementsMatch(t, slices.Collect(maps.Keys(kept.parts)), slices.Collect(maps.Keys(w.parts)), stack)
	}

	w := newWorld(t, "aws", "deletionPolicy: Delete, resources: {a: {engine: sqs, deadLetter: {}}, b: {engine: s3}}")
	w.apply("deletionPolicy: Delete, resources: {a: {engine: sqs, deadLetter: {}}}")
	assert.NotContains(t, w.aws, "b.main")
	w.apply("resources: {a: {engine: sqs}}")
	assert.Contains(t, w.aws, "a.dead")
}

func TestATopicsKeyIsRetainedWithItFoundAgainAndDeletedOnceItIsNotNeeded(t *testing.T) {
	const notified, plain = "resources: {a: {engine: s3, notify: [{to: t}]}, t: {engine: sns}}", "resources: {a: {engine: s3}, t: {engine: sns}}"
	w := newWorld(t, "aws", notified)
	assert.Equal(t, "id-of-t.key", w.aws["t.main"]["kmsMasterKeyId"])
	w.apply("resources: {}")
	assert.Contains(t, w.aws, "t.key")
	w.apply(notified)
	assert.Equal(t, "id-of-t.key", w.parts["t.key"].GetAnnotations()[awsapi.ExternalName])

	w.edit(plain)
	for w.compose() {
		assert.True(t, w.aws["t.key"] != nil || w.aws["t.main"]["kmsMasterKeyId"] == "alias/aws/sns", "the topic lets go first")
		w.poll()
	}
	assert.NotContains(t, w.aws, "t.key")

	w.apply(notified)
	w.apply("resources: {}")
	w.apply(plain)
	assert.NotContains(t, w.aws, "t.key")
}

func TestADeletedSecretCanBeRecoveredOutsideALab(t *testing.T) {
	for stack, days := range map[string]int{"lab": 0, "aws": 30} {
		secret := named(t, render(t, stacks(t)[stack], cases()["secret"]).Objects, "main-data.main")
		assert.EqualValues(t, days, spec(secret, "forProvider").(map[string]any)["recoveryWindowInDays"])
	}
	result := next(t, stacks(t)["aws"], cases()["secret"], func(o *unstructured.Unstructured) bool {
		set(t, o, "status", "{conditions: [{type: Synced, status: 'False', message: a secret with this name is already scheduled for deletion}]}")
		return true
	})
	assert.Contains(t, result.Error, "aws secretsmanager restore-secret --region us-east-1 --secret-id prod-app-main-data-")
}

func TestAPasswordIsSentAgainUntilTheStatusShowsThatAWSHasIt(t *testing.T) {
	const servers = "resources: {db: {engine: postgres, access: readwrite}, cache: {engine: redis, access: readwrite}}"
	w := newWorld(t, "aws", servers)
	assert.Nil(t, w.aws["db.main"]["passwordWoVersion"], "a new database has its password from the start")
	assert.Nil(t, w.aws["cache.main"]["authTokenUpdateStrategy"])

	// steps runs until all is Ready, and lists what the provider has sent.
	steps := func() (sent []string) {
		last := map[string]any{}
		for i := 0; w.compose() || !w.result.Ready; i++ {
			require.Less(t, i, 25)
			for name, lever := range map[string]string{"db.main": "passwordWoVersion", "cache.main": "authTokenUpdateStrategy"} {
				last[name] = w.aws[name][lever]
			}
			ready := w.result.Ready
			w.poll()
			for name, lever := range map[string]string{"db.main": "passwordWoVersion", "cache.main": "authTokenUpdateStrategy"} {
				now := w.aws[name][lever]
				if now != last[name] {
					assert.False(t, ready, "it is Ready before the password works")
					sent = append(sent, fmt.Sprint(now))
				}
			}
		}
		slices.Sort(sent)
		return sent
	}
	w.apply("resources: {}")
	w.edit(servers)
	assert.Equal(t, []string{"1", "ROTATE", "SET"}, steps(), "adopted")
	w.edit(strings.ReplaceAll(servers, "readwrite", "readwrite, passwordGeneration: 1"))
	assert.Equal(t, []string{"2", "ROTATE", "SET"}, steps(), "rotated")
}

func TestAnInterruptedCreateIsResumedUntilTheProviderTriesAgain(t *testing.T) {
	const failed = "crossplane.io/external-create-failed"
	w := newWorld(t, "lab", "resources: {a: {engine: s3}}")
	assert.NotContains(t, w.parts["a.main"].GetAnnotations(), failed)
	set(t, w.parts["a.main"], "status", "{conditions: [{type: Synced, status: 'False', message: cannot determine creation result}]}")
	w.compose()
	assert.Empty(t, w.result.Error)
	assert.False(t, w.result.Ready)
	w.settle()
	annotations := w.parts["a.main"].GetAnnotations()
	assert.Equal(t, annotations[createPending], annotations[failed], "the provider has found the bucket, and would stop again without it")

	annotate(w.parts["a.main"], createPending, "2027-01-02T00:00:00Z")
	w.compose()
	assert.NotContains(t, w.parts["a.main"].GetAnnotations(), failed)
}
